package postings

// Table numbers distinct hashes in the order that they first come. Ingest puts every word through
// one, and being hashes already, they go through a bare open-addressed table faster than through a map.
type Table struct {
	slots []slot
	count int
}

type slot struct {
	hash   uint64
	number int32 // plus one, or 0 if the slot is empty
}

const (
	firstSlots = 1 << 6
	keptSlots  = 1 << 14 // Reset lets go of a larger table, which would be slow to clear
)

// Add returns a hash's number, and whether it is new.
func (t *Table) Add(hash uint64) (number int, isNew bool) {
	if 2*t.count >= len(t.slots) {
		t.grow()
	}
	found := t.slotFor(hash)
	if found.number != 0 {
		return int(found.number) - 1, false
	}
	t.count++
	*found = slot{hash, int32(t.count)}
	return t.count - 1, true
}

// Reset empties the table.
func (t *Table) Reset() {
	if len(t.slots) > keptSlots {
		t.slots = nil
	}
	t.count = 0
	clear(t.slots)
}

func (t *Table) slotFor(hash uint64) *slot {
	const odd = 0x9e3779b97f4a7c15
	last := len(t.slots) - 1
	for at := int((hash ^ hash>>32) * odd >> 32); ; at++ {
		if found := &t.slots[at&last]; found.hash == hash || found.number == 0 {
			return found
		}
	}
}

func (t *Table) grow() {
	old := t.slots
	t.slots = make([]slot, max(4*len(old), firstSlots))
	for _, each := range old {
		if each.number != 0 {
			*t.slotFor(each.hash) = each
		}
	}
}
