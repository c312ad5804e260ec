package access

import (
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/time/rate"
)

// maxAttempters bounds the memory that one limit can take.
const maxAttempters = 10_000

// attempts limits how fast each address, or each account, can try something.
type attempts struct {
	burst int
	every time.Duration // after the burst

	mu    sync.Mutex
	byWho map[string]*attempter
}

type attempter struct {
	limiter *rate.Limiter
	tried   []uint64 // hashes of the latest wrong keys
}

// allow counts an attempt.
func (a *attempts) allow(who string, now time.Time) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.attempter(who, now).limiter.AllowN(now, 1)
}

// allowKey counts a wrong key. The same one again is no guess: it is an app with
// a revoked key, which needs to keep hearing 401 and not be told to retry.
func (a *attempts) allowKey(who, key string, now time.Time) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	from := a.attempter(who, now)
	hash := xxhash.Sum64String(key)
	if slices.Contains(from.tried, hash) {
		return true
	}
	if !from.limiter.AllowN(now, 1) {
		return false
	}
	from.tried = append(from.tried, hash)
	if len(from.tried) > a.burst {
		from.tried = from.tried[1:]
	}
	return true
}

// forgive forgets someone's attempts.
func (a *attempts) forgive(who string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.byWho, who)
}

func (a *attempts) attempter(who string, now time.Time) *attempter {
	if known := a.byWho[who]; known != nil {
		return known
	}
	if len(a.byWho) >= maxAttempters {
		// Those who are being held back stay, or a flood of other names would set them free.
		maps.DeleteFunc(a.byWho, func(_ string, each *attempter) bool {
			return each.limiter.TokensAt(now) > float64(a.burst)/2
		})
	}
	if a.byWho == nil || len(a.byWho) >= maxAttempters {
		a.byWho = map[string]*attempter{}
	}
	a.byWho[who] = &attempter{limiter: rate.NewLimiter(rate.Every(a.every), a.burst)}
	return a.byWho[who]
}
