// Package notes keeps what authors write about traces in their own words, and the failure modes that they sort it into.
package notes

import (
	"context"

	"divergent/internal/api"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// Service is the feature's API. Each method owns its transaction.
type Service struct {
	Store *store.Store
	// RenameInQueues follows a mode's new name. Package queues does that, and imports this one.
	RenameInQueues func(tx *store.Tx, from, into string)
}

// InNote is the {trace} and {id} in a path.
type InNote struct {
	api.InTrace
	api.InID
}

// Routes adds the feature's calls to the API.
func (s Service) Routes(a *api.API) {
	s.noteRoutes(a)
	s.modeRoutes(a)
}

func (s Service) noteRoutes(a *api.API) {
	type newNote struct {
		api.InTrace
		Body domain.NewNote
	}
	api.HandleUpsert(a, api.Route{
		ID: "add_note", Pattern: "POST /api/traces/{trace}/notes", Needs: domain.ToScore.OrAnnotator(),
		Summary: "Add a note or a reply",
	}, func(ctx context.Context, caller domain.Caller, in *newNote) (domain.Note, bool, error) {
		return s.AddNote(ctx, caller, in.Trace, in.Body)
	})

	type seenFrom struct {
		api.InTrace
		domain.Viewpoint
	}
	api.Handle(a, api.Route{
		ID: "get_notes", Pattern: "GET /api/traces/{trace}/notes", Needs: domain.ToReadTraces.OrAnnotator(),
		Summary: "List a trace's notes, oldest first",
	}, func(ctx context.Context, caller domain.Caller, in *seenFrom) (domain.Notes, error) {
		return s.TraceNotes(ctx, caller, in.Trace, in.Viewpoint)
	})

	type changedNote struct {
		InNote
		Body domain.NoteChange
	}
	api.Handle(a, api.Route{
		ID: "update_note", Pattern: "PATCH /api/traces/{trace}/notes/{id}", Needs: domain.ToScore.OrAnnotator(),
		Summary: "Change a note; of another author's only the modes, with traces:write",
	}, func(ctx context.Context, caller domain.Caller, in *changedNote) (domain.Note, error) {
		return s.UpdateNote(ctx, caller, in.Trace, in.ID, in.Body)
	})
	api.Handle(a, api.Route{
		ID: "delete_note", Pattern: "DELETE /api/traces/{trace}/notes/{id}", Needs: domain.ToScore.OrAnnotator(),
		Summary: "Delete a note; another author's needs traces:write",
	}, func(ctx context.Context, caller domain.Caller, in *InNote) (domain.Deleted, error) {
		return s.DeleteNote(ctx, caller, in.Trace, in.ID)
	})
	api.Handle(a, api.Route{
		ID: "list_notes", Pattern: "GET /api/notes", Needs: domain.ToReadTraces,
		Summary: "List notes across traces, newest first",
	}, api.WithQuery(s.Notes))
	api.Handle(a, api.Route{
		ID: "get_notes_of_traces", Pattern: "GET /api/notes/threads", Needs: domain.ToReadTraces.OrAnnotator(),
		Summary: "List all the notes of several traces",
	}, api.WithQuery(s.NotesOfTraces))
	api.Handle(a, api.Route{
		ID: "list_replies", Pattern: "GET /api/notes/replies", Needs: domain.ToReadTraces.OrAnnotator(),
		Summary: "List others' replies in the caller's threads, newest first",
	}, api.WithQuery(s.Replies))
}

func (s Service) modeRoutes(a *api.API) {
	api.Handle(a, api.Route{
		ID: "list_modes", Pattern: "GET /api/modes", Needs: domain.ToReadTraces,
		Summary: "Count the failure modes, commonest first",
	}, api.WithQuery(s.Modes))
	api.Handle(a, api.Route{
		ID: "list_mode_names", Pattern: "GET /api/modes/names", Needs: domain.ToReadTraces.OrAnnotator(),
		Summary: "List the modes' names, for completion",
	}, api.WithQuery(s.ModeNames))
	api.HandleUpsert(a, api.Route{
		ID: "describe_mode", Pattern: "PUT /api/modes", Needs: domain.ToWrite,
		Summary: "Say what a mode means",
	}, func(ctx context.Context, caller domain.Caller, in *api.InBody[domain.ModeDescription]) (domain.Mode, bool, error) {
		return s.DescribeMode(ctx, caller, in.Body)
	})
	api.Handle(a, api.Route{
		ID: "merge_modes", Pattern: "POST /api/modes/merge", Needs: domain.ToWrite,
		Summary: "Rename a mode, or merge it into another",
	}, func(ctx context.Context, caller domain.Caller, in *api.InBody[domain.ModeMerge]) (domain.Mode, error) {
		return s.MergeModes(ctx, caller, in.Body)
	})

	type oneMode struct {
		Name string `query:"name" doc:"A mode's name."`
	}
	api.Handle(a, api.Route{
		ID: "delete_mode", Pattern: "DELETE /api/modes", Needs: domain.ToAdminister,
		Summary: "Take a mode off every note; a note that said nothing else goes",
	}, func(ctx context.Context, caller domain.Caller, in *oneMode) (domain.Deleted, error) {
		return s.DeleteMode(ctx, caller, in.Name)
	})
}
