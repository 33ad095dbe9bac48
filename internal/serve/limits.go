package serve

import (
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// DefaultRate is in requests a second, for each token.
const DefaultRate = 10_000

// maxDelay is how long a request may wait for its turn. A caller that waits for
// each reply is thus slowed to the rate, rather than refused.
const maxDelay = 50 * time.Millisecond

// limits holds a rate limiter for each caller that has had a valid token.
type limits struct {
	perSecond int
	mu        sync.Mutex
	byCaller  map[string]*rate.Limiter
}

func newLimits(perSecond int) *limits {
	return &limits{perSecond: perSecond, byCaller: map[string]*rate.Limiter{}}
}

func (l *limits) admit(caller string) bool {
	delay, ok := l.reserve(caller)
	time.Sleep(delay)
	return ok
}

func (l *limits) reserve(caller string) (time.Duration, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byCaller[caller] == nil {
		l.byCaller[caller] = rate.NewLimiter(rate.Limit(l.perSecond), l.perSecond)
	}
	now := time.Now()
	turn := l.byCaller[caller].ReserveN(now, 1)
	if delay := turn.DelayFrom(now); delay <= maxDelay {
		return delay, true
	}
	turn.CancelAt(now)
	return 0, false
}
