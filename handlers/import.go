package handlers

import (
	"bytes"
	"io"
	"slices"

	"divergent/internal/domain"
	"divergent/internal/importer"
	"divergent/internal/importer/records"
	"divergent/views/imports"
)

// ImportPage asks for a file. The browser keeps it from then on, so any server can take each step.
func (v *Visit) ImportPage() error {
	if err := v.caller.Scopes.Require(domain.ToWrite); err != nil {
		return err
	}
	return v.render(imports.Page())
}

// maxHeadBytes is the most of a file's start that the script sends to be looked at.
const maxHeadBytes = 16 << 20

// PreviewImport shows how the start of a file will read, and stores nothing.
func (v *Visit) PreviewImport() error {
	if err := v.caller.Scopes.Require(domain.ToWrite); err != nil {
		return err
	}
	sent, err := v.upload()
	if err != nil {
		return err
	}
	head, err := io.ReadAll(io.LimitReader(sent.file, maxHeadBytes))
	if err != nil {
		return errUploadBroken()
	}
	draft := imports.Draft{Name: sent.name, Zone: v.zone(), IsCut: sent.fields.Has("is_cut")}
	look := func(mapping records.Mapping) importer.Preview {
		options := importer.Options{Name: draft.Name, Mapping: mapping, IsCut: draft.IsCut}
		return importer.Look(v.ctx, bytes.NewReader(head), options)
	}
	chosen := imports.MappingIn(sent.fields, v.zone())
	draft.Preview = look(chosen.OfFile())
	draft.Mapping.HasNoHeader = chosen.HasNoHeader
	draft.Mapping.Encoding = chosen.Encoding
	draft.Mapping.Zone = chosen.Zone
	// The browser remembers choices by the file's name, and another file may have that name now.
	if chosen.IsComplete && imports.IsFormFor(sent.fields, draft.Fields) {
		offered := draft.Fields
		draft.Preview = look(chosen)
		draft.Layout = records.Layout{Fields: offered, Mapping: chosen}
	}
	return v.render(imports.Workspace(draft))
}

// Import stores a file as it arrives.
func (v *Visit) Import() error {
	if err := v.caller.Scopes.Require(domain.ToWrite); err != nil {
		return err
	}
	sent, err := v.upload()
	if err != nil {
		return err
	}
	options := importer.Options{Name: sent.name, Mapping: imports.MappingIn(sent.fields, v.zone())}
	result, err := importer.Run(v.ctx, v.api, sent.file, options)
	sent.skipRest()
	if err != nil {
		return err
	}
	outcome := imports.Outcome{Result: result, Name: sent.name, Kind: domain.TraceQueue}
	if result.Sessions > 0 {
		outcome.Kind = domain.SessionQueue
	}
	all, err := v.api.Queues(v.ctx)
	if err != nil {
		return err
	}
	outcome.HasQueues = slices.ContainsFunc(all.Queues, func(queue domain.Queue) bool {
		return queue.Kind == outcome.Kind && !queue.Archived
	})
	return v.render(imports.Done(outcome))
}
