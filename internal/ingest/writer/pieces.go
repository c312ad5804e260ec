package writer

import (
	"maps"
	"slices"

	"divergent/internal/db"
	"divergent/internal/ingest/block"
	"divergent/internal/store"
)

// pieceUses is the pieces that each trace's new blocks need.
type pieceUses map[int64]map[block.PieceID]block.Piece

func (p *pieceUses) add(trace int64, pieces map[block.PieceID]block.Piece) {
	if len(pieces) == 0 {
		return
	}
	if *p == nil {
		*p = pieceUses{}
	}
	if (*p)[trace] == nil {
		(*p)[trace] = map[block.PieceID]block.Piece{}
	}
	maps.Copy((*p)[trace], pieces)
}

// save stores the uses, and the pieces, that are new. A deletion
// needs the traces lock to itself, and so can't take a piece meanwhile.
func (p pieceUses) save(tx *store.Tx) {
	if len(p) == 0 {
		return
	}
	for trace, pieces := range p {
		askWhichAreMissing(tx, pieces, `SELECT piece FROM piece_uses WHERE project = ? AND trace = ? AND piece IN (?)`,
			tx.Project, trace)
	}
	tx.Wait()
	needed := map[block.PieceID]block.Piece{}
	var uses []any
	for trace, pieces := range p {
		for id, piece := range pieces {
			uses = append(uses, tx.Project, trace, id[:], int64(len(piece.Plain)))
			needed[id] = piece
		}
	}
	if len(needed) == 0 {
		return
	}
	tx.Insert("piece_uses", []string{"project", "trace", "piece", "bytes"}, uses)

	stored := `SELECT piece FROM pieces WHERE project = ? AND piece IN (?)`
	if tx.OnCluster() { // where only a write waits for a deletion that a crashed worker has yet to finish
		stored = `UPDATE pieces SET data = data WHERE project = ? AND piece IN (?) RETURNING piece`
	}
	tx.LockArrivals() // or two writers could both find a piece missing
	askWhichAreMissing(tx, needed, stored, tx.Project)
	tx.Wait()
	var rows []any
	for id, piece := range needed {
		rows = append(rows, tx.Project, id[:], piece.Data())
	}
	tx.InsertToFit("pieces", []string{"project", "piece", "data"}, rows)
}

// askWhichAreMissing takes out of some pieces, by the next tx.Wait, those that a query gives.
func askWhichAreMissing(tx *store.Tx, pieces map[block.PieceID]block.Piece, query string, args ...any) {
	for ids := range slices.Chunk(slices.Collect(maps.Keys(pieces)), db.MaxList) {
		tx.Ask(query, append(args, block.InPieces(ids)), func(row db.Row) error {
			var id []byte
			err := row.Scan(&id)
			delete(pieces, block.PieceIDOf(id))
			return err
		})
	}
}
