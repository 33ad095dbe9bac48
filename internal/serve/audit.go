package serve

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/sluice/sluice/internal/contextrepo"
	"github.com/sluice/sluice/internal/disk"
)

// record is one line of the audit log. It holds no text of a file or of the request.
type record struct {
	Time   time.Time        `json:"time"`
	Remote string           `json:"remote"`
	Caller string           `json:"caller,omitempty"`
	Tier   contextrepo.Tier `json:"tier,omitempty"`
	Route  string           `json:"route,omitempty"`
	Status int              `json:"status"`
	Reads  []*read          `json:"reads,omitempty"`
	// Unlogged counts the requests with no token, since the last record, that have none of their own.
	Unlogged int `json:"unlogged,omitempty"`
}

// read is one context that a request was given.
type read struct {
	Task   string   `json:"task,omitempty"`
	About  string   `json:"about,omitempty"`
	Files  []string `json:"files"`
	Tokens int      `json:"tokens"`
	Flags  []flag   `json:"flags,omitempty"`
}

func newRead(c *contextrepo.Context, flags []flag) read {
	r := read{Task: c.Task, About: c.About, Files: []string{}, Tokens: c.Tokens, Flags: flags}
	for _, f := range c.Files {
		r.Files = append(r.Files, f.Path)
	}
	return r
}

func (x *exchange) record(r *http.Request) record {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.recorded = true
	rec := record{
		Time: x.broker.opts.Now().UTC(), Remote: r.RemoteAddr, Caller: x.caller.Name, Tier: x.caller.Tier,
		Status: cmp.Or(x.status, http.StatusOK), Reads: x.reads,
	}
	if slices.Contains([]string{contextPath, openAPIPath, mcpPath}, r.URL.Path) {
		rec.Route = r.URL.Path
	}
	return rec
}

// auditLog appends records to a file. It opens the file for each, so that a log
// that was rotated or deleted starts again instead of losing them.
type auditLog struct {
	path string
	warn func(error)

	mu sync.Mutex
	// anonymous limits the records of requests with no token, since a full disk would stop the broker.
	anonymous *rate.Limiter
	unlogged  int
	failing   bool
	// partialLine is set if the file ends with part of a line.
	partialLine bool
}

func openAuditLog(path string, warn func(error)) (*auditLog, error) {
	const perSecond, burst = 10, 10_000
	l := &auditLog{path: path, warn: warn, anonymous: rate.NewLimiter(perSecond, burst)}
	_ = os.MkdirAll(filepath.Dir(path), 0o700) // append reports the cause
	return l, l.append(nil)
}

func (l *auditLog) write(rec record) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if rec.Caller == "" && !l.anonymous.Allow() {
		l.unlogged++
		return nil
	}
	rec.Unlogged = l.unlogged
	line, err := json.Marshal(rec)
	if err == nil {
		err = l.append(append(line, '\n'))
	}
	if err == nil {
		l.unlogged = 0
	} else if !l.failing {
		l.warn(err)
	}
	l.failing = err != nil
	return err
}

func (l *auditLog) append(line []byte) error {
	if l.partialLine {
		line = append([]byte("\n"), line...)
	}
	file, err := os.OpenFile(l.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err == nil {
		n, writeErr := file.Write(line)
		if n > 0 {
			l.partialLine = line[n-1] != '\n'
		}
		err = errors.Join(writeErr, file.Close())
	}
	if err != nil {
		return fmt.Errorf("cannot write the audit log %s: %w", l.path, disk.Cause(err))
	}
	return nil
}
