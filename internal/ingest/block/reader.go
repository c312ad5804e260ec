package block

import (
	"fmt"
	"slices"

	"divergent/internal/db"
)

// Source gives what one trace's blocks build on, as it is stored.
type Source interface {
	FirstBlocks(count int) [][]byte
	Pieces(ids []PieceID) map[PieceID][]byte
}

// Reader reads one trace's blocks, in any order.
type Reader struct {
	Source Source
	first  [][]byte // uncompressed
}

// Decode unpacks one of the trace's blocks.
func (r *Reader) Decode(data []byte) ([]Record, error) {
	count := baseCount(data)
	if err := r.readFirst(count); err != nil {
		return nil, err
	}
	plain, err := decompress(data, r.first[:count])
	if err != nil {
		return nil, err
	}
	return unpack(plain)
}

func (r *Reader) readFirst(count int) error {
	if count <= len(r.first) {
		return nil
	}
	stored := r.Source.FirstBlocks(count)
	if len(stored) < count {
		return fmt.Errorf("%w: one that it builds on is missing", ErrDamaged)
	}
	for _, data := range stored[len(r.first):] {
		plain, err := decompress(data, r.first[:min(baseCount(data), len(r.first))])
		if err != nil {
			return err
		}
		r.first = append(r.first, plain)
	}
	return nil
}

// Whole is all the bytes of a record that Decode gave.
func (r *Reader) Whole(record Record) ([]byte, error) {
	if record.parts == nil {
		return record.Data, nil
	}
	var ids []PieceID
	for _, part := range record.parts {
		if part.bytes == nil {
			ids = append(ids, part.piece)
		}
	}
	stored := r.Source.Pieces(ids)
	var stretches [][]byte
	for _, part := range record.parts {
		stretch := part.bytes
		if stretch == nil {
			data, found := stored[part.piece]
			if !found {
				return nil, fmt.Errorf("%w: a piece that it shares is missing", ErrDamaged)
			}
			var err error
			if stretch, err = decompress(data, nil); err != nil {
				return nil, err
			}
		}
		stretches = append(stretches, stretch)
	}
	return slices.Concat(append(stretches, record.Data)...), nil
}

// EachWhole visits all the records of a block, with all their bytes.
func (r *Reader) EachWhole(data []byte, visit func(Record)) error {
	records, err := r.Decode(data)
	for _, record := range records {
		if record.Data, err = r.Whole(record); err != nil {
			return err
		}
		record.parts = nil
		visit(record)
	}
	return err
}

// InDatabase is the Source of a trace that is read as it is needed.
type InDatabase struct {
	Tx             db.Querier
	Project, Trace int64
}

// FirstBlocks is as in Source.
func (d InDatabase) FirstBlocks(count int) [][]byte {
	return db.Column[[]byte](d.Tx, `SELECT data FROM span_blocks WHERE project = ? AND trace = ? ORDER BY block LIMIT ?`,
		d.Project, d.Trace, count)
}

// Pieces is as in Source.
func (d InDatabase) Pieces(ids []PieceID) map[PieceID][]byte {
	stored := map[PieceID][]byte{}
	for some := range slices.Chunk(ids, db.MaxList) {
		query := `SELECT piece, data FROM pieces WHERE project = ? AND piece IN (?)`
		d.Tx.Each(query, db.Args(d.Project, InPieces(some)), func(row db.Row) error {
			var id, data []byte
			err := row.Scan(&id, &data)
			stored[PieceIDOf(id)] = data
			return err
		})
	}
	return stored
}

// PieceIDOf reads an id as it is stored.
func PieceIDOf(stored []byte) (id PieceID) {
	copy(id[:], stored)
	return id
}

// InPieces is db.In for pieces' ids.
func InPieces(ids []PieceID) any {
	values := make([][]byte, len(ids))
	for i := range ids {
		values[i] = ids[i][:]
	}
	return db.In(values)
}
