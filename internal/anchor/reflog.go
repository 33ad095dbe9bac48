package anchor

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// reflogLife is how long a reflog can be trusted: after it, git gc prunes
// entries and leaves no gap to show for it.
const reflogLife = 30 * 24 * time.Hour

// move is where HEAD stood from one moment on.
type move struct {
	at   time.Time
	head string
	// branch is empty where the reflog does not tell.
	branch string
}

// reflog is the moves of one checkout's HEAD, newest first.
type reflog []move

func readReflog(ctx context.Context, c Checkout) reflog {
	out, err := Git(ctx, c.Root, "log", "--walk-reflogs", "--no-show-signature", "--no-color", "--date=unix",
		"--format=%H %gd %gs", "HEAD", "--")
	if err != nil {
		return nil
	}
	return parseReflog(out, c.Branch)
}

var (
	reflogLine   = regexp.MustCompile(`^([0-9a-f]+) HEAD@\{(\d+)\} ?(.*)`)
	branchChange = regexp.MustCompile(`^(?:checkout: moving from |Branch: renamed refs/heads/)(\S+) to (?:refs/heads/)?(\S+)`)
	rebaseStart  = regexp.MustCompile(`^(?:rebase|pull)[^:]*\(start\): `)
	rebaseEnd    = regexp.MustCompile(`^(?:rebase|pull)[^:]*: returning to refs/heads/(\S+)`)
)

// parseReflog works back from the branch that is checked out now ("" if none).
// A checkout says exactly what it left, while what it moved to may be a tag.
func parseReflog(text, branch string) reflog {
	var moves reflog
	// A rebase does not say where it started. While known is false, the moves
	// from guessed on wait for an earlier entry to name their branch.
	known, guessed := true, 0
	for line := range strings.Lines(text) {
		entry := reflogLine.FindStringSubmatch(line)
		if entry == nil {
			continue
		}
		seconds, _ := strconv.ParseInt(entry[2], 10, 64)
		m, message := move{time.Unix(seconds, 0), entry[1], branch}, entry[3]
		if known && branch == "" {
			m.branch = detached(m.head)
		}
		moves = append(moves, m)

		left, reached := branchesOf(message)
		if !known && reached != "" {
			moves[guessed:].name(reached)
			known = true
		}
		switch {
		case len(left) >= 40 && validHead(left):
			branch = ""
		case left != "":
			branch = left
		case strings.HasPrefix(message, "commit (initial)"):
			// Anything older was left by a checkout --orphan, which has no entry.
			known, guessed, branch = false, len(moves), ""
		case known && branch != "" && rebaseStart.MatchString(message):
			known, guessed = false, len(moves)
		}
	}
	return moves
}

// branchesOf returns what an entry says HEAD was on before it and after it. The
// moves within a rebase count as being on the branch that it returns to.
func branchesOf(message string) (left, reached string) {
	if parts := branchChange.FindStringSubmatch(message); parts != nil {
		return parts[1], parts[2]
	}
	if parts := rebaseEnd.FindStringSubmatch(message); parts != nil {
		return parts[1], parts[1]
	}
	return "", ""
}

// name puts the moves on the branch that an entry moved to.
func (r reflog) name(target string) {
	for i := range r {
		r[i].branch = target
		if validHead(target) || strings.ContainsAny(target, "~^") {
			r[i].branch = detached(r[i].head)
		}
	}
}

// at returns where HEAD stood at t, if the reflog reaches back that far.
func (r reflog) at(t time.Time) (move, bool) {
	for _, m := range r {
		if !m.at.After(t) {
			return m, true
		}
	}
	return move{}, false
}

func (r reflog) holds(head string) bool {
	return head != "" && slices.ContainsFunc(r, func(m move) bool { return strings.HasPrefix(m.head, head) })
}
