package anchor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// The usual causes of a turn's having no anchor.
var (
	ErrNoFolder    = errors.New("the log names no folder")
	ErrGone        = errors.New("the folder is not on this machine")
	ErrNotCheckout = errors.New("the folder is not a git checkout")
	ErrNoCommit    = errors.New("the checkout has no commit as old as the session")
)

// Mapping says that a logged folder, and all below it, is the checkout at To.
type Mapping struct{ From, To string }

// Resolver settles anchors. It asks git about each checkout once, and is safe
// for concurrent use. Set its fields before the first call.
type Resolver struct {
	Now      time.Time
	Mappings []Mapping
	// Branch names the branch of a detached checkout under which a turn is filed.
	Branch string

	sites sites
	// mappings remembers the Mapping of each logged folder.
	mappings sync.Map
}

// location is the checkout that stands for a logged folder.
type location struct {
	*site
	// own says that the turn was said in this very work tree, so its reflog applies.
	own bool
	// mapped says that the user named the checkout.
	mapped bool
}

// locate follows a mapping, else the folder, else a removed worktree to its repository.
func (r *Resolver) locate(ctx context.Context, f Facts) (location, error) {
	dir := cmp.Or(f.Root, f.Dir)
	s, err := r.sites.find(ctx, dir)
	found := err == nil
	// A checkout of its own below the mapped folder is another project.
	if m := cmp.Or(r.mapping(dir), r.mapping(f.Main)); m.To != "" && (!found || InFolder(m.From, s.Root)) {
		switch to, toErr := r.sites.find(ctx, m.To); {
		case toErr == nil && (!found || !s.Is(to.Repository)):
			return location{site: to, mapped: true}, nil
		case !found:
			return location{}, fmt.Errorf("it is mapped to %s, but %w", m.To, toErr)
		}
	}
	if !errors.Is(err, ErrGone) {
		return location{site: s, own: true}, err
	}
	if s, err := r.sites.find(ctx, f.mainCheckout()); err == nil {
		return location{site: s}, nil
	}
	if s, err := r.sites.find(ctx, f.Above); err == nil {
		return location{site: s, own: true}, nil
	}
	return location{}, err
}

// mapping returns the deepest mapping that covers dir, if any.
func (r *Resolver) mapping(dir string) Mapping {
	if known, ok := r.mappings.Load(dir); ok {
		return known.(Mapping)
	}
	var best Mapping
	for _, m := range r.Mappings {
		if InFolder(dir, m.From) && (best.From == "" || InFolder(m.From, best.From)) {
			best = m
		}
	}
	r.mappings.Store(dir, best)
	return best
}

// Resolve returns the anchor of a turn that was said at t, or the cause of its having none.
func (r *Resolver) Resolve(ctx context.Context, f Facts, t time.Time) (Anchor, error) {
	named := f.name()
	a := Anchor{cmp.Or(named, localName(cmp.Or(f.Root, f.Dir))), f.Branch, strings.ToLower(f.Head), FromLog}
	if a.Branch == "" || a.Branch == "HEAD" {
		a.Branch = detached(a.Head)
	}
	logged := a.Validate() == nil
	if logged && named != "" && r.Now.Sub(t) >= reflogLife {
		return a, nil
	}
	at, err := r.locate(ctx, f)
	if err == nil && named != "" && !at.Is(named) && (logged || !at.mapped) {
		err = fmt.Errorf("the log names %s, but the folder is now a checkout of %s", named, at.Repository)
	}
	switch {
	case err == nil && logged:
		return r.corrected(ctx, at, f, a, t), nil
	case err == nil:
		return r.completed(ctx, at, f, t)
	case logged:
		return a, nil
	}
	return Anchor{}, err
}

// corrected is the log's own anchor, with the checkout's name if the log has
// none, and with the reflog's commit if the log's went stale.
func (r *Resolver) corrected(ctx context.Context, at location, f Facts, a Anchor, t time.Time) Anchor {
	var moves reflog
	if at.own {
		moves = at.reflog()
	}
	m, covered := moves.at(t)
	seen := moves.holds(a.Head)
	// A commit that this checkout was never on, with no move since, was
	// recorded in another clone at the same path.
	elsewhere := !seen && m.at.Before(f.RecordedAt.Truncate(time.Second))
	if f.name() == "" && (at.mapped || seen || covered && !elsewhere || at.history().has(ctx, a.Head)) {
		a.Repository = at.Repository
	}
	if !covered || elsewhere || r.Now.Sub(t) >= reflogLife {
		return a
	}
	branch := cmp.Or(m.branch, a.Branch)
	if strings.HasPrefix(m.head, a.Head) && (branch == a.Branch || a.Branch == detached(m.head)) {
		return a
	}
	return Anchor{a.Repository, branch, m.head, FromReflog}
}

// completed anchors a turn for which the log has no commit.
func (r *Resolver) completed(ctx context.Context, at location, f Facts, t time.Time) (Anchor, error) {
	if at.own && r.Now.Sub(t) < reflogLife {
		m, _ := at.reflog().at(t)
		if a := (Anchor{at.Repository, cmp.Or(m.branch, f.Branch), m.head, FromReflog}); a.Validate() == nil {
			return a, nil
		}
	}
	a := Anchor{Repository: at.Repository, Source: FromHistory}
	a.Branch, a.Head = at.history().at(ctx, f.Branch, t)
	switch {
	case a.Head != "":
		return a, a.Validate()
	case at.mapped:
		return r.File(ctx, at.Root, f, t)
	}
	return Anchor{}, ErrNoCommit
}

// File files a turn under the checkout that holds dir. A branch that the log
// recorded is kept, with its last commit before the turn if there is one.
func (r *Resolver) File(ctx context.Context, dir string, f Facts, t time.Time) (Anchor, error) {
	s, err := r.sites.find(ctx, dir)
	if err != nil {
		return Anchor{}, err
	}
	a := Anchor{s.Repository, cmp.Or(s.Branch, r.Branch, detached(s.Head)), s.Head, FromCheckout}
	if s.Head == "" {
		return Anchor{}, ErrNoCommit
	}
	if f.Branch == "" {
		return a, a.Validate()
	}
	if branch, head := s.history().at(ctx, f.Branch, t); validBranch(branch) {
		a.Branch, a.Head = branch, head
	} else if validBranch(f.Branch) {
		a.Branch = f.Branch
	}
	return a, a.Validate()
}

// Match says how well a turn's facts fit a checkout.
type Match int

// The matches, from worst to best.
const (
	// Foreign: the turn is known to belong to another repository.
	Foreign Match = iota
	// Unrelated: the turn's folder has nothing in common with the checkout.
	Unrelated
	// Possible: the turn could have been said in a clone of the same repository.
	Possible
)

// Match compares a turn that has no anchor with the checkout that holds dir.
func (r *Resolver) Match(ctx context.Context, dir string, f Facts) Match {
	s, err := r.sites.find(ctx, dir)
	if err != nil {
		return Foreign
	}
	known := f.name()
	if at, err := r.locate(ctx, f); known == "" && err == nil {
		known = at.Repository
	}
	switch {
	case known != "" && !s.Is(known):
		return Foreign
	case known != "" || f.Project() == "":
		return Possible
	}
	// A deleted folder of another checkout is that project's, whatever its name.
	if outer, err := r.sites.find(ctx, nearestFolder(f.Project())); err == nil && !s.Is(outer.Repository) && !InFolder(s.Root, outer.Root) {
		return Unrelated
	}
	parts, owner := folderNames(f.Project()), strings.ToLower(path.Base(path.Dir(s.Repository)))
	knownBranch := func() bool { return !slices.Contains(usualBranches, f.Branch) && s.history().tips[f.Branch] != "" }
	for _, name := range []string{strings.ToLower(baseName(s.Repository)), strings.ToLower(filepath.Base(s.Root))} {
		for i, part := range parts {
			// Beside acme/acme lie the owner's other projects.
			sibling := part == owner && i+1 < len(parts) && !exists(filepath.Join(s.Root, parts[i+1])) && (i == 0 || parts[i-1] != owner)
			// A second clone or a worktree is often named "api-2" or "api-fix", but so is another project.
			if part == name && !sibling || strings.Contains(part, name) && knownBranch() {
				return Possible
			}
		}
	}
	return Unrelated
}

// Names returns every name that the turn's repository goes or went by, whether
// or not the turn has an anchor there.
func (r *Resolver) Names(ctx context.Context, f Facts) []string {
	if names := f.names(); len(names) > 0 {
		return names
	}
	f.Dir = cmp.Or(f.Dir, f.CaptureDir)
	if at, err := r.locate(ctx, f); err == nil {
		return append([]string{localName(f.Root)}, at.names...)
	}
	return []string{localName(f.Project())}
}

// Checkout returns the checkout that stands for a logged folder.
func (r *Resolver) Checkout(ctx context.Context, dir string) (Checkout, error) {
	at, err := r.locate(ctx, Facts{Dir: dir})
	if err != nil {
		return Checkout{}, err
	}
	return at.Checkout, nil
}
