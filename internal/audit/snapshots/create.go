package snapshots

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"divergent/internal/audit"
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// A snapshot is stored in short transactions, of up to so many lines or bytes.
const (
	batchLines = 100
	batchBytes = 2 << 20
)

// abandonedAfter is when a snapshot that still isn't whole is taken to have been cut short by a crash.
const abandonedAfter = 24 * time.Hour

// Create freezes the traces that a filter keeps. Nobody sees the snapshot until it is whole.
func (s Service) Create(
	ctx context.Context,
	caller domain.Caller,
	request domain.NewSnapshot,
) (domain.Snapshot, error) {
	if err := caller.Scopes.Require(domain.ToAudit); err != nil {
		return domain.Snapshot{}, err
	}
	id, err := s.begin(ctx, caller, request)
	if err != nil {
		return domain.Snapshot{}, err
	}
	snapshot, err := s.fill(ctx, caller, id, request.Filter)
	if err != nil {
		return snapshot, errors.Join(err, s.discard(ctx, caller, id))
	}
	return snapshot, nil
}

func (s Service) begin(ctx context.Context, caller domain.Caller, request domain.NewSnapshot) (id string, _ error) {
	name, err := domain.CleanName("name", request.Name)
	if err != nil {
		return "", err
	}
	abandoned, err := store.Read(ctx, s.Store, caller, func(tx *store.Tx) ([]string, error) {
		ids := db.Column[string](tx,
			`SELECT id FROM snapshots WHERE project = ? AND original_sha256 = '' AND created_at < ?`, tx.Project,
			tx.Now-abandonedAfter.Microseconds())
		return ids, checkSize(tx, request.Filter)
	})
	if err != nil {
		return "", err
	}
	for _, id := range abandoned {
		if err := s.discard(ctx, caller, id); err != nil {
			return "", err
		}
	}
	return store.Write(ctx, s.Store, caller, store.LockReviews, func(tx *store.Tx) (string, error) {
		names := db.Column[string](tx, `SELECT name FROM snapshots WHERE project = ? `+isWhole, tx.Project)
		if slices.ContainsFunc(names, func(taken string) bool { return strings.EqualFold(taken, name) }) {
			return "", domain.Errorf(domain.Conflict, "another snapshot has this name; add a date or a number")
		}
		id := domain.NewID("snapshot")
		tx.Exec(`INSERT INTO snapshots (project, id, name, author, created_at, trace_filter) VALUES (?, ?, ?, ?, ?, ?)`,
			tx.Project, id, name, caller.Author.ID, tx.Now, tx.ToJSON(request.Filter))
		return id, nil
	})
}

func checkSize(tx *store.Tx, filter domain.Filter) error {
	if err := domain.CheckLengths(filter); err != nil {
		return err
	}
	selected, err := traces.Select(tx, filter)
	if err != nil {
		return err
	}
	kept := len(traces.Keys(tx, selected, traces.OldestFirst, domain.MaxSnapshotTraces+1))
	if kept == 0 {
		return domain.Invalid("filter", "keeps no traces, so there is nothing to freeze")
	}
	if kept > domain.MaxSnapshotTraces {
		return domain.Invalid("filter", "keeps more than %d traces, the most that a snapshot holds; narrow it",
			domain.MaxSnapshotTraces)
	}
	return nil
}

func (s Service) fill(
	ctx context.Context,
	caller domain.Caller,
	id string,
	filter domain.Filter,
) (domain.Snapshot, error) {
	filler := &filler{Service: s, caller: caller, id: id}
	take := func(row *domain.ExportRow) error { return filler.add(ctx, row) }
	query := domain.ExportQuery{AuditScope: filter.Scope(""), NoSpans: true}
	if err := (audit.Service{Store: s.Store}).Export(ctx, caller, query, take); err != nil {
		return domain.Snapshot{}, err
	}
	if err := filler.flush(ctx); err != nil {
		return domain.Snapshot{}, err
	}
	hashed, err := s.withHash(ctx, caller, id, "")
	if err != nil {
		return hashed, err
	}
	hashed.OriginalSHA256 = hashed.SHA256
	return store.Write(ctx, s.Store, caller, store.LockReviews, func(tx *store.Tx) (domain.Snapshot, error) {
		tx.Exec(`UPDATE snapshots SET original_sha256 = ? WHERE project = ? AND id = ?`, hashed.SHA256, tx.Project, id)
		return hashed, nil
	})
}

// filler gathers a snapshot's lines, and stores them a batch at a time.
type filler struct {
	Service
	caller              domain.Caller
	id                  string
	batch               []line
	lines               int64
	bytes, batchedBytes int
}

type line struct {
	position int64
	json     []byte
	sources  []string // the ids of the traces whose content it has
}

func (f *filler) add(ctx context.Context, row *domain.ExportRow) error {
	var encoded bytes.Buffer
	if err := json.MarshalWrite(&encoded, row, domain.JSONOutput, json.Deterministic(true)); err != nil {
		return err
	}
	encoded.WriteByte('\n')
	f.lines++
	f.bytes += encoded.Len()
	f.batchedBytes += encoded.Len()
	f.batch = append(f.batch, line{f.lines, encoded.Bytes(), sourcesOf(row)})
	if f.bytes > domain.MaxSnapshotBytes {
		return domain.Invalid("filter", "keeps more than 1 GiB of content, the most that a snapshot holds; narrow it")
	}
	if len(f.batch) < batchLines && f.batchedBytes < batchBytes {
		return nil
	}
	return f.flush(ctx)
}

func (f *filler) flush(ctx context.Context) error {
	batch := f.batch
	f.batch, f.batchedBytes = nil, 0
	_, err := store.Write(ctx, f.Store, f.caller, store.LockReviewsInBulk, func(tx *store.Tx) (added int, _ error) {
		for _, each := range batch {
			if hasGone(tx, each.sources) {
				continue
			}
			tx.Exec(`INSERT INTO snapshot_lines (project, snapshot, position, line) VALUES (?, ?, ?, ?)`,
				tx.Project, f.id, each.position, each.json)
			for _, traceID := range each.sources {
				tx.Exec(`INSERT INTO snapshot_sources (project, snapshot, position, trace_id) VALUES (?, ?, ?, ?)`,
					tx.Project, f.id, each.position, traceID)
			}
			added++
		}
		tx.Exec(`UPDATE snapshots SET items = items + ? WHERE project = ? AND id = ?`, added, tx.Project, f.id)
		return added, nil
	})
	return err
}

// hasGone reports whether any of some traces has been deleted since it was read. Its content must not come back.
func hasGone(tx *store.Tx, traceIDs []string) bool {
	for _, id := range traceIDs {
		if _, err := traces.Find(tx, id); err != nil {
			return true
		}
	}
	return false
}
