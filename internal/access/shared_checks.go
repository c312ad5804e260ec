package access

import (
	"sync"

	"golang.org/x/sync/singleflight"

	"divergent/internal/domain"
)

// sharedChecks lets the requests that bring one key at the same time share a look at the database.
// A request joins only a check that has yet to start, so a key that was revoked before it came is refused.
type sharedChecks struct {
	waiting singleflight.Group

	mu     sync.Mutex
	latest map[string]*keyCheck // by key
}

type keyCheck struct {
	ended chan struct{}
	err   error
}

func (s *sharedChecks) check(key string, look func() (domain.Caller, error)) (domain.Caller, error) {
	caller, err, _ := s.waiting.Do(key, func() (any, error) {
		mine := &keyCheck{ended: make(chan struct{})}
		before := s.line(key, mine)
		defer s.leave(key, mine)
		if before != nil {
			<-before.ended
		}
		s.waiting.Forget(key)
		if before != nil && domain.HasCode(before.err, domain.Unavailable) {
			return anyone, before.err // rather than wait as long again for a database that is away
		}
		var caller domain.Caller
		caller, mine.err = look()
		return caller, mine.err
	})
	return caller.(domain.Caller), err
}

// line puts a check behind the one that is running, if there is one.
func (s *sharedChecks) line(key string, mine *keyCheck) (before *keyCheck) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.latest == nil {
		s.latest = map[string]*keyCheck{}
	}
	before = s.latest[key]
	s.latest[key] = mine
	return before
}

func (s *sharedChecks) leave(key string, mine *keyCheck) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.latest[key] == mine {
		delete(s.latest, key)
	}
	close(mine.ended)
}
