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

// save stores the uses, and the pieces, that are new. The traces lock keeps a deletion from taking a piece meanwhile.
func (p pieceUses) save(tx *store.Tx) {
	needed := map[block.PieceID]block.Piece{}
	var uses []any
	for trace, pieces := range p {
		leaveMissing(tx, pieces, `piece_uses WHERE project = ? AND trace = ?`, tx.Project, trace)
		for id, piece := range pieces {
			uses = append(uses, tx.Project, trace, id[:], int64(len(piece.Plain)))
			needed[id] = piece
		}
	}
	tx.Insert("piece_uses", []string{"project", "trace", "piece", "bytes"}, uses)

	leaveMissing(tx, needed, `pieces WHERE project = ?`, tx.Project)
	var rows []any
	for id, piece := range needed {
		rows = append(rows, tx.Project, id[:], piece.Data())
	}
	tx.InsertToFit("pieces", []string{"project", "piece", "data"}, rows)
}

// leaveMissing takes out of some pieces those that have a row.
func leaveMissing(tx *store.Tx, pieces map[block.PieceID]block.Piece, tableAndCondition string, args ...any) {
	for ids := range slices.Chunk(slices.Collect(maps.Keys(pieces)), db.MaxList) {
		query := `SELECT piece FROM ` + tableAndCondition + ` AND piece IN (?)`
		for _, id := range db.Column[[]byte](tx, query, append(args, block.InPieces(ids))...) {
			delete(pieces, block.PieceIDOf(id))
		}
	}
}
