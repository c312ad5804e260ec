package sample

import (
	"time"

	"divergent/internal/domain"
)

// useTools has the model ask for the step's tools, and runs them side by side. It gives the model call's span.
func (p *player) useTools(st step) span {
	request := say(domain.RoleAssistant, st.Think, st.Say)
	request.FinishReason = "tool_call"
	asked := make([]part, len(st.Calls))
	for i, call := range st.Calls {
		asked[i] = part{
			Type:      domain.PartToolCall,
			ID:        p.noise.id("call_"),
			Name:      call.Tool,
			Arguments: jsonText(p.fill(string(call.Args))),
		}
	}
	request.Parts = append(request.Parts, asked...)
	decision := p.callModel(request)

	began, finished := p.clock, p.clock
	for i, call := range st.Calls {
		p.clock = began
		if call.Retried != "" {
			p.failTool(asked[i], p.app.Failures[call.Retried])
			p.pass(200*time.Millisecond, 400*time.Millisecond) // backing off
		}
		response := call.Result
		if call.Error != "" {
			p.failTool(asked[i], p.app.Failures[call.Error])
			response = jsonText(toJSON(map[string]string{"error": p.app.Failures[call.Error].String()}))
		} else {
			p.runTool(asked[i], response)
		}
		p.messages = append(p.messages, message{
			Role: domain.RoleTool, Parts: []part{{Type: domain.PartToolResponse, ID: asked[i].ID, Response: response}},
		})
		finished = max(finished, p.clock)
	}
	p.clock = finished
	return decision
}

func (p *player) startTool(call part) span {
	s := p.start(p.root, "execute_tool "+call.Name, internalSpan)
	describeTool(s, call, p.app.Tools[call.Name])
	return s
}

func (p *player) runTool(call part, result jsonText) {
	s := p.startTool(call)
	if via := p.app.Tools[call.Name].Via; via != "" {
		request := p.start(s, via, clientSpan)
		request.set("server.address", "backend.example")
		p.pass(40*time.Millisecond, 600*time.Millisecond)
		p.end(request)
	}
	p.pass(time.Millisecond, 12*time.Millisecond)
	s.set("gen_ai.tool.call.result", result)
	p.end(s)
}

func (p *player) failTool(call part, cause failure) {
	s := p.startTool(call)
	p.clock += cause.duration()
	p.fail(s, cause)
}
