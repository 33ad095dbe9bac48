package anchor

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// history answers questions about a checkout's commits. It is safe for concurrent use.
type history struct {
	root string
	// tips maps each branch, local or else a remote's, to its commit.
	tips map[string]string
	// defaultBranch is the remote's, else the first usual one that exists, else the current.
	defaultBranch string

	mu      sync.Mutex
	lines   map[string]line
	commits map[string]bool
}

// line is the newest part of a commit's first-parent history, newest first.
type line struct {
	commits  []commit
	complete bool
}

type commit struct {
	id string
	at time.Time
}

func readHistory(ctx context.Context, c Checkout) *history {
	h := &history{root: c.Root, tips: map[string]string{}, lines: map[string]line{}, commits: map[string]bool{}}
	out, _ := git(ctx, c.Root, "for-each-ref", "--format=%(objectname) %(refname) %(symref)", "refs/heads", "refs/remotes") // none, if git fails
	local, remoteDefault := map[string]string{}, ""
	for row := range strings.Lines(out) {
		id, rest, _ := strings.Cut(strings.TrimSpace(row), " ")
		ref, target, _ := strings.Cut(rest, " ")
		origin := strings.HasPrefix(ref, "refs/remotes/origin/")
		switch branch, isLocal := strings.CutPrefix(ref, "refs/heads/"); {
		case isLocal:
			local[branch] = id
		case target != "" && (origin || remoteDefault == ""):
			remoteDefault = remoteBranch(target)
		case target == "" && (origin || h.tips[remoteBranch(ref)] == ""):
			h.tips[remoteBranch(ref)] = id
		}
	}
	maps.Copy(h.tips, local)
	for _, branch := range slices.Concat([]string{remoteDefault}, usualBranches, []string{c.Branch}) {
		if h.tips[branch] != "" {
			h.defaultBranch = branch
			break
		}
	}
	return h
}

// usualBranches are names that many repositories give to a branch.
var usualBranches = []string{"main", "master", "trunk", "develop", "dev"}

func remoteBranch(ref string) string {
	_, branch, _ := strings.Cut(strings.TrimPrefix(ref, "refs/remotes/"), "/")
	return branch
}

// at returns the last commit at or before t on the branch or, failing that, on
// the default branch, with the branch to record. Both are "" if there is none.
func (h *history) at(ctx context.Context, logged string, t time.Time) (branch, head string) {
	if head = h.before(ctx, h.tips[logged], t); head == "" {
		head = h.before(ctx, h.tips[h.defaultBranch], t)
	}
	switch {
	case head == "":
		return "", ""
	case logged == "HEAD":
		return detached(head), head
	}
	return cmp.Or(logged, h.defaultBranch), head
}

// before reads a long history only as far back as it has to.
func (h *history) before(ctx context.Context, tip string, t time.Time) string {
	if tip == "" {
		return ""
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	for {
		l := h.lines[tip]
		if i := slices.IndexFunc(l.commits, func(c commit) bool { return !c.at.After(t) }); i >= 0 {
			return l.commits[i].id
		}
		if l.complete {
			return ""
		}
		h.lines[tip] = h.readLine(ctx, tip, max(256, 8*len(l.commits)))
	}
}

func (h *history) readLine(ctx context.Context, tip string, limit int) line {
	out, _ := git(ctx, h.root, "rev-list", "--first-parent", "--timestamp", "--max-count="+strconv.Itoa(limit), tip, "--") // none, if git fails
	var l line
	for row := range strings.Lines(out) {
		stamp, id, _ := strings.Cut(strings.TrimSpace(row), " ")
		if seconds, err := strconv.ParseInt(stamp, 10, 64); err == nil {
			l.commits = append(l.commits, commit{id, time.Unix(seconds, 0)})
		}
	}
	l.complete = len(l.commits) < limit
	return l
}

// has reports whether the repository holds a commit.
func (h *history) has(ctx context.Context, id string) bool {
	if !validHead(id) {
		return false
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if _, asked := h.commits[id]; !asked {
		_, err := git(ctx, h.root, "cat-file", "-e", id+"^{commit}")
		h.commits[id] = err == nil
	}
	return h.commits[id]
}
