package access

import (
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"divergent/internal/domain"
)

func TestRequestsShareOnlyAKeyCheckThatStartsAfterThem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var checks sharedChecks
		var looks, admitted atomic.Int64
		var requests sync.WaitGroup
		answer := make(chan struct{})
		request := func() {
			_, err := checks.check("key", func() (domain.Caller, error) {
				isFirst := looks.Add(1) == 1
				<-answer
				if isFirst {
					return anyone, nil
				}
				return anyone, domain.Errorf(domain.Unauthorized, "revoked meanwhile")
			})
			if err == nil {
				admitted.Add(1)
			}
		}
		for range 6 {
			requests.Go(request)
			synctest.Wait()
		}
		close(answer)
		requests.Wait()
		if looks.Load() != 2 || admitted.Load() != 1 || len(checks.latest) != 0 {
			t.Errorf("%d looks admitted %d requests, and left %d keys", looks.Load(), admitted.Load(), len(checks.latest))
		}
	})
}
