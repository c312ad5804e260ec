package block

import (
	"crypto/sha256"
	"math/rand/v2"
	"sync"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"
)

// A piece is a stretch of a large span that is stored once for its project, however often it is sent: an image, a
// long history, a tool catalogue. Spans are cut where their own bytes say, so the same stretch is found at any offset.

// PieceID is the start of a piece's SHA-256.
type PieceID [16]byte

// Piece is a piece that a block needs.
type Piece struct {
	Plain []byte
	data  []byte // nil if it is likely to be stored already
}

// Data is the piece as it is stored.
func (p Piece) Data() []byte {
	if p.data != nil {
		return p.data
	}
	return Compress(p.Plain, Base{})
}

// part is a stretch of a record: its bytes, or else the piece that has them.
type part struct {
	bytes []byte
	piece PieceID
}

// minSharedBytes is the smallest span that is cut. Smaller ones gain enough from their block.
const minSharedBytes = 16 << 10

// cutBits give stretches of about 32 kB and 2 kB. A long one that is new is tried again as short ones.
var cutBits = [...]int{15, 11}

// Sightings remembers the stretches that were seen lately. Only one that comes again becomes a piece,
// so content that is sent once stays in its block, where it compresses best. Forgetting costs only room.
type Sightings struct {
	once   sync.Once
	hashes []atomic.Uint64 // the lowest bit is set once the stretch has been made a piece
}

// see reports how often a stretch has come before: 0, 1, or 2 for more.
func (s *Sightings) see(hash uint64) int {
	const slots = 1 << 17
	s.once.Do(func() { s.hashes = make([]atomic.Uint64, slots) })
	slot := &s.hashes[(hash>>1)%slots]
	last := slot.Load()
	if last|1 != hash|1 {
		slot.Store(hash &^ 1)
		return 0
	}
	slot.Store(hash | 1)
	return 1 + int(last&1)
}

// Cutter finds the pieces in some spans of one project.
type Cutter struct {
	Project int64
	Seen    *Sightings
	Pieces  map[PieceID]Piece // all that it has put in place of bytes
}

// cut gives the parts of a record up to its last piece, and the bytes after that.
func (c *Cutter) cut(record []byte) (parts []part, rest []byte) {
	if c == nil || len(record) < minSharedBytes {
		return nil, record
	}
	done := 0
	c.eachRepeat(record, 0, 0, func(start, end int, id PieceID) {
		if start > done {
			parts = append(parts, part{bytes: record[done:start]})
		}
		parts = append(parts, part{piece: id})
		done = end
	})
	return parts, record[done:]
}

// eachRepeat visits the stretches of record, from start on, that have been seen before.
func (c *Cutter) eachRepeat(record []byte, start, level int, visit func(start, end int, id PieceID)) {
	const minPieceBytes = 256
	for start < len(record) {
		end := start + cutPoint(record[start:], cutBits[level])
		stretch := record[start:end]
		switch before := c.Seen.see(xxhash.Sum64(stretch) + 2*uint64(c.Project)); {
		case before > 0 && len(stretch) >= minPieceBytes:
			visit(start, end, c.keep(stretch, before))
		case level+1 < len(cutBits):
			c.eachRepeat(record[:end], start, level+1, visit)
		}
		start = end
	}
}

func (c *Cutter) keep(stretch []byte, timesBefore int) PieceID {
	sum := sha256.Sum256(stretch)
	id := PieceID(sum[:len(PieceID{})])
	if _, known := c.Pieces[id]; known {
		return id
	}
	piece := Piece{Plain: stretch}
	if timesBefore == 1 {
		piece.data = piece.Data() // now, rather than under the database's lock
	}
	if c.Pieces == nil {
		c.Pieces = map[PieceID]Piece{}
	}
	c.Pieces[id] = piece
	return id
}

// gears drive a rolling hash of the last 64 bytes.
var gears = func() (numbers [256]uint64) {
	random := rand.NewPCG(1, 1)
	for i := range numbers {
		numbers[i] = random.Uint64()
	}
	return numbers
}()

// cutPoint is the length of the stretch that data starts with, about 1<<bits. It ends
// at the first hash that is low enough or, so that none runs long, at the lowest.
func cutPoint(data []byte, bits int) int {
	shortest, longest := 1<<(bits-2), 1<<(bits+1)
	lowEnough := uint64(1) << (64 - bits)
	var hash uint64
	lowest, lowestAt := ^hash, longest
	for at := shortest; at < min(len(data), longest); at++ {
		hash = hash<<1 + gears[data[at]]
		if hash >= lowest {
			continue
		}
		if hash < lowEnough {
			return at
		}
		lowest, lowestAt = hash, at
	}
	if len(data) <= longest {
		return len(data)
	}
	return lowestAt
}
