package format

// Recent is a set that forgets its older keys, which keeps memory the same for any size of file.
type Recent[K comparable] struct {
	size           int
	newer, earlier map[K]bool
}

// NewRecent remembers at least the last size keys, and at most twice as many.
func NewRecent[K comparable](size int) *Recent[K] {
	return &Recent[K]{size: size, newer: map[K]bool{}}
}

// Add reports whether a key is new.
func (r *Recent[K]) Add(key K) bool {
	if r.newer[key] || r.earlier[key] {
		return false
	}
	if len(r.newer) == r.size {
		r.earlier = r.newer
		r.newer = map[K]bool{}
	}
	r.newer[key] = true
	return true
}
