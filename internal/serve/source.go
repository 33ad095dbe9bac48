package serve

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sluice/sluice/internal/contextrepo"
	"github.com/sluice/sluice/internal/plain"
)

// errUnavailable is all that a caller learns, since the cause may quote the manifest.
var errUnavailable = errors.New("the context repo cannot be read; the broker has told its owner why")

// source keeps the repo in memory, and reads it again when it changes.
type source struct {
	opts Options

	// checks counts the checks for a change that have begun.
	checks atomic.Uint64
	mu     sync.Mutex
	// current is nil while the repo cannot be read: an older state may have lower tiers.
	current *snapshot
	warned  map[string]bool
}

// snapshot is one state of the repo, and the replies that were made from it.
type snapshot struct {
	repo      *contextrepo.Repo
	leakCheck leakCheck

	mu      sync.Mutex
	replies map[replyKey]*reply
	bytes   int
}

type replyKey struct {
	tier             contextrepo.Tier
	task, about, day string
	budget           int
}

// reply is a context as both fronts send it, and as the audit log records it.
type reply struct {
	json []byte
	read read
}

// maxCachedBytes keeps memory flat however many different requests arrive.
const maxCachedBytes = 8 << 20

func openSource(opts Options) (*source, error) {
	s := &source{opts: opts}
	if err := s.reopen(); err != nil {
		return nil, err
	}
	return s, nil
}

// reopen tells the owner of each problem once, since callers below private never hear of them.
func (s *source) reopen() error {
	repo, err := contextrepo.Open(s.opts.Dir, s.opts.Scanner)
	if err != nil {
		s.current = nil
		return err
	}
	s.current = &snapshot{repo: repo, leakCheck: newLeakCheck(repo, s.opts.Scanner), replies: map[replyKey]*reply{}}
	var problems []error
	for _, f := range repo.Files {
		if f.Listed && f.Problem != nil {
			problems = append(problems, fmt.Errorf("%s: %w", f.Name, f.Problem))
		}
	}
	for _, dead := range repo.Dead {
		problems = append(problems, fmt.Errorf("%s:%d: %s %s", contextrepo.ManifestFile, dead.Line, dead.Entry, dead.Reason))
	}
	s.warn(problems...)
	return nil
}

func (s *source) warn(problems ...error) {
	warned := map[string]bool{}
	for _, problem := range problems {
		if warned[problem.Error()] = true; !s.warned[problem.Error()] {
			s.opts.Warn(problem)
		}
	}
	s.warned = warned
}

// latest returns a state that is no older than the call. Calls that waited
// together share one check for changes, if it began after they did.
func (s *source) latest() *snapshot {
	arrived := s.checks.Load()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.checks.CompareAndSwap(arrived, arrived+1) && (s.current == nil || s.current.repo.Changed()) {
		if err := s.reopen(); err != nil {
			s.warn(err)
		}
	}
	return s.current
}

func (s *source) load(q contextrepo.Request) (*reply, error) {
	current := s.latest()
	if current == nil {
		return nil, errUnavailable
	}
	key := replyKey{q.Tier, q.Task, q.About, q.Now.Format(time.DateOnly), q.Budget}
	if cached := current.cached(key); cached != nil {
		return cached, nil
	}
	c, err := current.repo.Load(q)
	if err != nil {
		return nil, err
	}
	flags, err := current.leakCheck.check(c)
	if err != nil {
		s.opts.Warn(err)
		return nil, errUnavailable
	}
	line, _ := plain.JSONLine(c) // it holds only strings and numbers
	r := &reply{[]byte(line), newRead(c, flags)}
	current.cache(key, r)
	return r, nil
}

func (s *snapshot) cached(key replyKey) *reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.replies[key]
}

func (s *snapshot) cache(key replyKey, r *reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	// Clones, or a key would keep the whole request that it was cut from.
	key.task, key.about = strings.Clone(key.task), strings.Clone(key.about)
	size := cap(r.json) + len(key.task) + len(key.about)
	if s.bytes += size; s.bytes > maxCachedBytes {
		clear(s.replies)
		s.bytes = size
	}
	s.replies[key] = r
}
