package postings

// Table numbers distinct hashes in the order that they first come. Ingest puts every word through one,
// and being hashes already, they go through a bare open-addressed table three times faster than through a map.
type Table struct {
	hashes []uint64
	slots  []int32 // a hash's number plus one, or 0
}

const (
	firstSlots = 1 << 12
	keptSlots  = 1 << 15 // Reset lets go of a larger table, which would be slow to clear
)

// Add returns a hash's number, and whether it is new.
func (t *Table) Add(hash uint64) (number int, isNew bool) {
	if 2*len(t.hashes) >= len(t.slots) {
		t.grow()
	}
	slot := t.slotFor(hash)
	if *slot != 0 {
		return int(*slot) - 1, false
	}
	t.hashes = append(t.hashes, hash)
	*slot = int32(len(t.hashes))
	return len(t.hashes) - 1, true
}

// Reset empties the table.
func (t *Table) Reset() {
	if len(t.slots) > keptSlots {
		*t = Table{}
	}
	t.hashes = t.hashes[:0]
	clear(t.slots)
}

func (t *Table) slotFor(hash uint64) *int32 {
	const odd = 0x9e3779b97f4a7c15
	last := len(t.slots) - 1
	at := int((hash^hash>>32)*odd>>32) & last
	for t.slots[at] != 0 && t.hashes[t.slots[at]-1] != hash {
		at = (at + 1) & last
	}
	return &t.slots[at]
}

func (t *Table) grow() {
	t.slots = make([]int32, max(4*len(t.slots), firstSlots))
	for number, hash := range t.hashes {
		*t.slotFor(hash) = int32(number + 1)
	}
}
