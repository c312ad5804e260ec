package server

import (
	"divergent/internal/access"
	"divergent/internal/api"
	"divergent/internal/audit"
	"divergent/internal/audit/archive"
	"divergent/internal/audit/snapshots"
	"divergent/internal/queues"
	"divergent/internal/sample"
	"divergent/internal/scores"
	"divergent/internal/scores/history"
	"divergent/internal/scores/notes"
	"divergent/internal/store"
	"divergent/internal/traces"
	"divergent/internal/traces/expiry"
	"divergent/internal/traces/sessions"
)

// API is the one table of REST routes, which every feature adds to.
func API(data *store.Store, guard *access.Guard) *api.API {
	rest := api.New(guard)
	guard.Routes(rest)
	traces.Service{Store: data, ScoresOf: scores.ByTraceID}.Routes(rest)
	expiry.Service{Store: data}.Routes(rest)
	scores.Service{Store: data}.Routes(rest)
	notes.Service{Store: data, RenameInQueues: queues.RenameMode}.Routes(rest)
	sessions.Service{Store: data}.Routes(rest)
	history.Service{Store: data}.Routes(rest)
	queues.Service{Store: data}.Routes(rest)
	audit.Service{Store: data}.Routes(rest)
	archive.Service{Store: data}.Routes(rest)
	snapshots.Service{Store: data}.Routes(rest)
	sample.Service{Store: data}.Routes(rest)
	return rest
}
