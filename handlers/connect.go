package handlers

import (
	"divergent/views/settings"
)

// Connect says how to send traces from an app.
func (v *Visit) Connect() error {
	sample, err := v.api.SampleStatus(v.ctx)
	if err != nil {
		return err
	}
	return v.render(settings.Connect(sample))
}

// Tools says how to use the CLI, and how to connect an agent by MCP.
func (v *Visit) Tools() error { return v.render(settings.Tools()) }
