package anchor

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// Facts is what a log last recorded before a turn. Any part may be missing.
type Facts struct {
	// Dir is the working directory, and Root the top of its checkout.
	Dir, Root string
	// Above is a folder that holds Dir and in which the session was on the same
	// branch. It stands in if Dir, such as a build folder, is gone.
	Above string
	// Repository is a name, and Remote a URL.
	Repository, Remote string
	Branch, Head       string
	// RecordedAt is when the log recorded these facts.
	RecordedAt time.Time
	// Lies is, for a capture, the folder that holds it.
	Lies string
}

// Resolver settles anchors. It asks git about each checkout once, and is safe
// for concurrent use. Set its fields before the first call.
type Resolver struct {
	Now time.Time
	// Fallback is where turns are filed when nothing else settles them.
	Fallback *Anchor
	// Branch names the branch of a detached checkout that holds captures.
	Branch string

	mu        sync.Mutex
	roots     map[string]string
	checkouts map[string]*site
}

// site is a checkout that is looked at only when a turn needs it.
type site struct {
	checkout func() (Checkout, error)
	reflog   func() reflog
}

// Resolve returns the anchor of a turn that was said at t.
func (r *Resolver) Resolve(ctx context.Context, f Facts, t time.Time) (Anchor, bool) {
	if a := r.recorded(ctx, f, t); a.Validate() == nil {
		return a, true
	}
	if r.Fallback != nil {
		return *r.Fallback, true
	}
	c, _, ok := r.find(ctx, f.Lies)
	if !ok {
		return Anchor{}, false
	}
	a, err := c.Anchor(cmp.Or(c.Branch, r.Branch, detached(c.Head)))
	if err != nil {
		return Anchor{}, false
	}
	return a, true
}

// Names returns every name that the turn's repository goes by, whether or not
// the turn has an anchor there.
func (r *Resolver) Names(ctx context.Context, f Facts) []string {
	names := []string{f.name()}
	if names[0] != "" {
		return names
	}
	names[0] = localName(f.Root)
	if c, _, ok := r.find(ctx, f.Folder()); ok {
		names = append(names, c.Repository)
	}
	return names
}

// Checkout returns the checkout that holds dir, if there is one.
func (r *Resolver) Checkout(ctx context.Context, dir string) (Checkout, bool) {
	c, _, ok := r.find(ctx, dir)
	return c, ok
}

// Folder is where to look for the turn's checkout.
func (f Facts) Folder() string { return cmp.Or(f.Root, f.Dir, f.Lies) }

// Then returns the facts that replace f.
func (f Facts) Then(next Facts) Facts {
	if above := cmp.Or(f.Above, f.Dir); next.Branch == f.Branch && strings.HasPrefix(next.Dir, above+string(filepath.Separator)) {
		next.Above = above
	}
	return next
}

// name is the repository that the log itself names.
func (f Facts) name() string {
	if ValidRepository(f.Repository) {
		return f.Repository
	}
	return remoteName(f.Remote)
}

// recorded is the log's own anchor, completed or corrected by the reflog.
func (r *Resolver) recorded(ctx context.Context, f Facts, t time.Time) Anchor {
	named := f.name()
	a := Anchor{cmp.Or(named, localName(cmp.Or(f.Root, f.Dir))), f.Branch, strings.ToLower(f.Head), FromLog}
	if a.Branch == "" || a.Branch == "HEAD" {
		a.Branch = detached(a.Head)
	}
	recent := r.Now.Sub(t) < reflogLife
	if named != "" && !recent {
		return a
	}
	c, moves, ok := r.find(ctx, cmp.Or(f.Root, f.Dir))
	if !ok {
		c, moves, ok = r.find(ctx, f.Above)
	}
	if !ok || named != "" && !strings.EqualFold(named, c.Repository) {
		return a
	}
	m, covered := moves().at(t)
	seen := moves().holds(a.Head)
	// A commit that this checkout was never on, with no move since, was
	// recorded in another clone at the same path.
	elsewhere := validHead(a.Head) && !seen && m.at.Before(f.RecordedAt.Truncate(time.Second))
	if named == "" && (covered || seen) && !elsewhere {
		a.Repository = c.Repository
	}
	if !recent || !covered || elsewhere {
		return a
	}
	branch := cmp.Or(m.branch, f.Branch)
	if validHead(a.Head) && strings.HasPrefix(m.head, a.Head) && (branch == a.Branch || a.Branch == detached(m.head)) {
		return a
	}
	return Anchor{a.Repository, branch, m.head, FromReflog}
}

// find returns the checkout that holds dir, and a way to get its reflog.
func (r *Resolver) find(ctx context.Context, dir string) (Checkout, func() reflog, bool) {
	// Opening a UNC path would reach for another machine.
	if !filepath.IsAbs(dir) || strings.HasPrefix(filepath.ToSlash(dir), "//") {
		return Checkout{}, nil, false
	}
	s := r.site(ctx, dir)
	if s == nil {
		return Checkout{}, nil, false
	}
	c, err := s.checkout()
	return c, s.reflog, err == nil
}

func (r *Resolver) site(ctx context.Context, dir string) *site {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.roots == nil {
		r.roots, r.checkouts = map[string]string{}, map[string]*site{}
	}
	root, ok := r.roots[dir]
	if !ok {
		root = rootOf(dir)
		r.roots[dir] = root
	}
	if root != "" && r.checkouts[root] == nil {
		s := &site{checkout: sync.OnceValues(func() (Checkout, error) { return Open(ctx, root) })}
		s.reflog = sync.OnceValue(func() reflog {
			c, _ := s.checkout()
			return readReflog(ctx, c)
		})
		r.checkouts[root] = s
	}
	return r.checkouts[root]
}

// rootOf finds the top of dir's checkout without starting git, so that a
// thousand folders in one checkout cost one look. A folder that is gone has no
// checkout, even if one lies above it: it may have been a worktree of its own.
func rootOf(dir string) string {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return ""
	}
	for {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}
