package rollup

import (
	"encoding/binary"
	"errors"
	"slices"
)

// Outline is the rows of the spans in one block, packed into one value. A small trace keeps
// its rows this way, which takes a third of the room and time that a table does.
type Outline struct {
	Sum  uint32 // of the block's content
	Rows []Row
}

// Encode gives the stored form: Sum in 4 bytes; then for each row its id, parent, name and model; and, as varints,
// its start less that of the row before, its duration, class and tokens. An id or a text is a varint n: the
// nth distinct one so far or, if 0, a new one that follows, as 8 bytes or as a varint length and the text.
func (o Outline) Encode() []byte {
	encoded := binary.BigEndian.AppendUint32(make([]byte, 0, 64*len(o.Rows)), o.Sum)
	ids, texts := []SpanID{0}, []string{""}
	previousStart := int64(0)
	for i := range o.Rows {
		row := &o.Rows[i]
		for _, id := range [...]SpanID{row.ID, row.Parent} {
			known := slices.Index(ids, id) + 1
			encoded = binary.AppendVarint(encoded, int64(known))
			if known == 0 {
				ids = append(ids, id)
				encoded = binary.BigEndian.AppendUint64(encoded, uint64(id))
			}
		}
		for _, text := range [...]string{row.Name, row.Model} {
			known := slices.Index(texts, text) + 1
			encoded = binary.AppendVarint(encoded, int64(known))
			if known == 0 {
				texts = append(texts, text)
				encoded = append(binary.AppendVarint(encoded, int64(len(text))), text...)
			}
		}
		numbers := [...]int64{
			row.Start - previousStart,
			row.End - row.Start,
			row.Class(),
			row.Usage.Input,
			row.Usage.Output,
		}
		for _, number := range numbers {
			encoded = binary.AppendVarint(encoded, number)
		}
		previousStart = row.Start
	}
	return encoded
}

// ErrDamagedOutline says that stored bytes aren't an outline.
var ErrDamagedOutline = errors.New("a stored outline of spans is damaged")

// DecodeOutline undoes Encode.
func DecodeOutline(encoded []byte) (outline Outline, _ error) {
	r := outlineReader{rest: string(encoded), ids: []SpanID{0}, texts: []string{""}}
	outline.Sum = uint32(r.fixed(4))
	for start := int64(0); r.rest != ""; {
		row := Row{ID: r.id(), Parent: r.id(), Name: r.text(), Model: r.text()}
		start += r.number()
		row.Start, row.End = start, start+r.number()
		class := r.number()
		row.Usage = Usage{Input: r.number(), Output: r.number()}
		if r.isDamaged || class < 0 || class >= int64(len(kinds)*len(statuses)) {
			return Outline{}, ErrDamagedOutline
		}
		row.SetClass(class)
		outline.Rows = append(outline.Rows, row)
	}
	if len(outline.Rows) == 0 {
		return Outline{}, ErrDamagedOutline
	}
	return outline, nil
}

type outlineReader struct {
	rest      string
	ids       []SpanID
	texts     []string
	isDamaged bool
}

func (r *outlineReader) take(size int64) (taken string) {
	if size < 0 || size > int64(len(r.rest)) {
		r.isDamaged = true
		return ""
	}
	taken, r.rest = r.rest[:size], r.rest[size:]
	return taken
}

func (r *outlineReader) fixed(size int64) (value uint64) {
	for _, next := range []byte(r.take(size)) {
		value = value<<8 | uint64(next)
	}
	return value
}

func (r *outlineReader) number() int64 {
	value, size := binary.Varint([]byte(r.rest[:min(len(r.rest), binary.MaxVarintLen64)]))
	r.isDamaged = r.isDamaged || size == 0
	r.take(int64(size))
	return value
}

func (r *outlineReader) id() SpanID {
	return knownOrNew(r, &r.ids, func() SpanID { return SpanID(r.fixed(8)) })
}

func (r *outlineReader) text() string {
	return knownOrNew(r, &r.texts, func() string { return r.take(r.number()) })
}

func knownOrNew[T any](r *outlineReader, known *[]T, readNew func() T) (value T) {
	switch place := r.number(); {
	case place == 0:
		value = readNew()
		*known = append(*known, value)
	case place > 0 && place <= int64(len(*known)):
		value = (*known)[place-1]
	default:
		r.isDamaged = true
	}
	return value
}
