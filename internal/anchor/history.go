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

	mu sync.Mutex
	// commits holds the newest part of each first-parent history that was asked for.
	commits map[string]*commit
	exists  map[string]bool
}

// commit is known only by its id until it has been read.
type commit struct {
	id     string
	read   bool
	at     time.Time
	parent *commit
}

// commitsPerRead is how many commits one run of git lists.
const commitsPerRead = 2048

func readHistory(ctx context.Context, c Checkout) *history {
	h := &history{root: c.Root, tips: map[string]string{}, commits: map[string]*commit{}, exists: map[string]bool{}}
	out, _ := Git(ctx, c.Root, "for-each-ref", "--format=%(objectname) %(refname) %(symref)", "refs/heads", "refs/remotes") // none, if git fails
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
	if len(h.commits) == 0 {
		// Branches share most of their commits, so one run usually serves them all.
		h.read(ctx, "--branches", "--remotes")
	}
	for c := h.commit(tip); c != nil; c = c.parent {
		if !c.read {
			h.read(ctx, c.id)
		}
		switch {
		case !c.read:
			c.read, c.at = true, unreadable
		case !c.at.After(t):
			return c.id
		}
	}
	return ""
}

// unreadable dates a commit that git cannot list, so that it is asked for once and never chosen.
var unreadable = time.Unix(1<<40, 0)

func (h *history) commit(id string) *commit {
	if h.commits[id] == nil {
		h.commits[id] = &commit{id: id}
	}
	return h.commits[id]
}

func (h *history) read(ctx context.Context, tips ...string) {
	args := []string{"rev-list", "--first-parent", "--parents", "--timestamp", "--max-count=" + strconv.Itoa(commitsPerRead)}
	out, _ := Git(ctx, h.root, slices.Concat(args, tips, []string{"--"})...) // none, if git fails
	for row := range strings.Lines(out) {
		fields := strings.Fields(row)
		if len(fields) < 2 {
			continue
		}
		if seconds, err := strconv.ParseInt(fields[0], 10, 64); err == nil {
			c := h.commit(fields[1])
			c.read, c.at = true, time.Unix(seconds, 0)
			if len(fields) > 2 {
				c.parent = h.commit(fields[2])
			}
		}
	}
}

// has reports whether the repository holds a commit.
func (h *history) has(ctx context.Context, id string) bool {
	if !validHead(id) {
		return false
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if _, asked := h.exists[id]; !asked {
		_, err := Git(ctx, h.root, "cat-file", "-e", id+"^{commit}")
		h.exists[id] = err == nil
	}
	return h.exists[id]
}
