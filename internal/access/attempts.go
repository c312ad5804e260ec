package access

import (
	"slices"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/time/rate"
)

const (
	attemptBurst = 20
	attemptEvery = 3 * time.Second
	maxAddresses = 10_000
)

// attempts limits how fast each address can try something.
type attempts struct {
	mu        sync.Mutex
	byAddress map[string]*attempter
}

type attempter struct {
	limiter *rate.Limiter
	tried   []uint64
}

// allow counts an attempt. The same wrong key again is no guess: it is an app
// with a revoked key, which needs to keep hearing 401 and not be told to retry.
func (a *attempts) allow(address, key string) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.byAddress == nil || len(a.byAddress) >= maxAddresses {
		a.byAddress = map[string]*attempter{}
	}
	from := a.byAddress[address]
	if from == nil {
		from = &attempter{limiter: rate.NewLimiter(rate.Every(attemptEvery), attemptBurst)}
		a.byAddress[address] = from
	}
	hash := xxhash.Sum64String(key)
	if key != "" && slices.Contains(from.tried, hash) {
		return true
	}
	if !from.limiter.Allow() {
		return false
	}
	from.tried = append(from.tried[max(len(from.tried)-attemptBurst, 0):], hash)
	return true
}
