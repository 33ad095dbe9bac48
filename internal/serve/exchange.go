package serve

import (
	"bytes"
	"cmp"
	"errors"
	"net/http"
	"strings"
	"sync"

	"github.com/sluice/sluice/internal/contextrepo"
)

// exchange is one request: who made it, what it read, and the response that is held back.
type exchange struct {
	broker *Broker
	caller Caller
	header http.Header

	// mu guards the rest, since the MCP SDK runs tools on goroutines of its own.
	mu     sync.Mutex
	status int
	body   bytes.Buffer
	reads  []*read
	// recorded is set once the audit record is made. Nothing may be read after that.
	recorded bool
}

type exchangeKey struct{}

func (x *exchange) Header() http.Header { return x.header }

func (x *exchange) WriteHeader(status int) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.status = cmp.Or(x.status, status)
}

func (x *exchange) Write(data []byte) (int, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.body.Write(data)
}

func (x *exchange) send(w http.ResponseWriter) {
	x.mu.Lock()
	defer x.mu.Unlock()
	w.WriteHeader(cmp.Or(x.status, http.StatusOK))
	_, _ = x.body.WriteTo(w) // the caller has gone
}

func (x *exchange) authenticate(r *http.Request) (ok bool) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if strings.EqualFold(scheme, "Bearer") {
		x.caller, ok = x.broker.opts.Tokens.Authenticate(strings.TrimSpace(token))
	}
	return ok
}

// maxReads bounds the size of the response to a batch of MCP calls.
const maxReads = 8

// load is the one way from a front to the repo. Its error is fit for the caller.
func (x *exchange) load(task, about string, budget int) (*reply, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.recorded || len(x.reads) == maxReads {
		return nil, errors.New("too many calls in one request")
	}
	reply, err := x.broker.source.load(contextrepo.Request{Tier: x.caller.Tier, Task: task, About: about, Budget: budget, Now: x.broker.opts.Now()})
	if err == nil {
		x.reads = append(x.reads, &reply.read)
	}
	return reply, err
}
