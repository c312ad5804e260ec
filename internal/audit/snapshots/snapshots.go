package snapshots

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

const selectSnapshots = `SELECT snapshots.id, snapshots.name, trace_filter, items, sha256, removed, original_sha256,
	snapshots.created_at, k.id, k.name, k.kind FROM snapshots JOIN authors k ON k.id = author WHERE project = ? `

// isWhole leaves out a snapshot that is being made or deleted.
const isWhole = `AND original_sha256 <> '' `

func scanSnapshot(row db.Row) (snapshot domain.Snapshot, _ error) {
	var filter string
	var created int64
	err := row.Scan(&snapshot.ID, &snapshot.Name, &filter, &snapshot.Items, &snapshot.SHA256, &snapshot.Removed,
		&snapshot.OriginalSHA256, &created, &snapshot.Author.ID, &snapshot.Author.Name, &snapshot.Author.Kind)
	if err != nil {
		return snapshot, err
	}
	snapshot.CreatedAt = store.TimeOf(created)
	return snapshot, store.FromJSON(filter, &snapshot.Filter)
}

func find(tx *store.Tx, id, condition string) (domain.Snapshot, error) {
	snapshot, found := db.One(tx, scanSnapshot, selectSnapshots+condition+`AND snapshots.id = ?`, tx.Project,
		domain.Label(id))
	if !found {
		return snapshot, domain.Errorf(domain.NotFound, "there is no snapshot with this id")
	}
	return snapshot, nil
}

// List lists the project's snapshots, newest first.
func (s Service) List(ctx context.Context, caller domain.Caller) (domain.Snapshots, error) {
	all, err := store.Read(ctx, s.Store, caller, func(tx *store.Tx) ([]domain.Snapshot, error) {
		return db.All(tx, scanSnapshot, selectSnapshots+isWhole+`ORDER BY snapshots.id DESC`, tx.Project), nil
	})
	for i := range all {
		if err == nil && all[i].SHA256 == "" {
			all[i], err = s.withHash(ctx, caller, all[i].ID, isWhole)
		}
	}
	return domain.Snapshots{Snapshots: all}, err
}

// Get gets a snapshot.
func (s Service) Get(ctx context.Context, caller domain.Caller, id string) (domain.Snapshot, error) {
	return s.withHash(ctx, caller, id, isWhole)
}

// withHash loads a snapshot, and works out its hash if it has none. Deleting a trace leaves that for later,
// since it would otherwise hold up every other write while it read whole snapshots.
func (s Service) withHash(ctx context.Context, caller domain.Caller, id, condition string) (domain.Snapshot, error) {
	for {
		snapshot, err := store.Read(ctx, s.Store, caller, func(tx *store.Tx) (domain.Snapshot, error) {
			return find(tx, id, condition)
		})
		if err != nil || snapshot.SHA256 != "" {
			return snapshot, err
		}
		if err := s.storeHash(ctx, caller, snapshot); err != nil && !domain.HasCode(err, domain.Conflict) {
			return snapshot, err
		}
	}
}

func (s Service) storeHash(ctx context.Context, caller domain.Caller, snapshot domain.Snapshot) error {
	hash := sha256.New()
	if err := s.writeLines(ctx, caller, snapshot, hash); err != nil {
		return err
	}
	sum := hex.EncodeToString(hash.Sum(nil))
	_, err := store.Write(ctx, s.Store, caller, store.LockReviewsInBulk, func(tx *store.Tx) (int64, error) {
		return tx.Affected(`UPDATE snapshots SET sha256 = ? WHERE project = ? AND id = ? AND removed = ?`,
			sum, tx.Project, snapshot.ID, snapshot.Removed), nil
	})
	return err
}

// linesAtOnce is few, since a line may be megabytes long.
const linesAtOnce = 20

// writeLines reads a few lines, ends its transaction, and only then writes them. It fails if one is taken out meanwhile.
func (s Service) writeLines(ctx context.Context, caller domain.Caller, snapshot domain.Snapshot, to io.Writer) error {
	var position int64
	scanLine := func(row db.Row) (line []byte, err error) {
		err = row.Scan(&position, &line)
		return line, err
	}
	for {
		lines, err := store.Read(ctx, s.Store, caller, func(tx *store.Tx) ([][]byte, error) {
			now, err := find(tx, snapshot.ID, "")
			if err != nil || now.Removed != snapshot.Removed || now.OriginalSHA256 != snapshot.OriginalSHA256 {
				return nil, domain.Errorf(domain.Conflict, "the snapshot changed while it was being read")
			}
			return db.All(tx, scanLine, `SELECT position, line FROM snapshot_lines
				WHERE project = ? AND snapshot = ? AND position > ? ORDER BY position LIMIT ?`,
				tx.Project, snapshot.ID, position, linesAtOnce), nil
		})
		if err != nil || len(lines) == 0 {
			return err
		}
		for _, line := range lines {
			if _, err := to.Write(line); err != nil {
				return err
			}
		}
	}
}
