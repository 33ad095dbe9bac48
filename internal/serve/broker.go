// Package serve is the read-only broker of a context repo: REST and MCP over
// HTTP, callers' tokens, and the audit log. What a caller may read is decided
// by package contextrepo alone.
package serve

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"time"

	"github.com/sluice/sluice/redact"
)

// Options configure a [Broker].
type Options struct {
	// Dir is the context repo.
	Dir     string
	Scanner *redact.Scanner
	Tokens  Tokens
	// AuditLog is the file that records each request.
	AuditLog string
	// Hosts are the names by which callers may reach the broker, beyond localhost and its own address.
	Hosts []string
	// Rate is how many requests a second each token may make. Zero is [DefaultRate].
	Rate    int
	Version string
	Now     func() time.Time
	// Warn tells the owner what callers may not be told. It may be called from any goroutine.
	Warn func(error)
}

// Broker is the handler of every route.
type Broker struct {
	opts   Options
	source *source
	audit  *auditLog
	limits *limits
	mcp    http.Handler
}

// The routes.
const (
	contextPath = "/v1/context"
	openAPIPath = "/openapi.json"
	mcpPath     = "/mcp"
)

// New fails if the repo cannot be read or the audit log cannot be written.
func New(opts Options) (*Broker, error) {
	b := &Broker{opts: opts, limits: newLimits(cmp.Or(opts.Rate, DefaultRate)), mcp: newMCPHandler(opts.Version)}
	var err error
	if b.source, err = openSource(opts); err != nil {
		return nil, err
	}
	if b.audit, err = openAuditLog(opts.AuditLog, opts.Warn); err != nil {
		return nil, err
	}
	return b, nil
}

// ServeHTTP holds the whole response back until the audit log has its record.
func (b *Broker) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	x := &exchange{broker: b, header: http.Header{}}
	b.route(x, r)

	if b.audit.write(x.record(r)) != nil {
		x = &exchange{header: http.Header{}}
		x.refuse(http.StatusServiceUnavailable, "the audit log cannot be written, so nothing is served")
	}
	maps.Copy(w.Header(), x.header)
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	x.send(w)
}

func (b *Broker) route(x *exchange, r *http.Request) {
	switch {
	case !b.knowsHost(r):
		x.refuse(http.StatusForbidden, "the Host header does not name this broker; its owner can add a name with --host")
	case !sameOrigin(r):
		x.refuse(http.StatusForbidden, "requests from another origin are refused")
	case r.URL.Path == openAPIPath:
		if x.allowsGet(r) {
			x.respond(http.StatusOK, openAPI)
		}
	case !x.authenticate(r):
		x.header.Set("WWW-Authenticate", `Bearer realm="sluice"`)
		x.refuse(http.StatusUnauthorized, "send a token from `sluice serve token` as Authorization: Bearer TOKEN")
	case !b.limits.admit(x.caller.Name):
		x.header.Set("Retry-After", "1")
		x.refuse(http.StatusTooManyRequests, "this token has passed its rate limit")
	case r.URL.Path == contextPath:
		if x.allowsGet(r) {
			x.serveContext(r)
		}
	case r.URL.Path == mcpPath:
		ctx, cancel := context.WithTimeout(context.WithValue(r.Context(), exchangeKey{}, x), requestTimeout)
		defer cancel()
		b.mcp.ServeHTTP(x, r.WithContext(ctx))
	default:
		x.refuse(http.StatusNotFound, "there is no such route; "+openAPIPath+" lists them")
	}
}
