package anchor

import (
	"cmp"
	"strings"
	"time"
)

// Facts is what a log last recorded before a turn. Any part may be missing.
type Facts struct {
	// Dir is the working directory, and Root the top of its checkout.
	Dir, Root string
	// Above is a folder that holds Dir and in which the session was on the same
	// branch. It stands in if Dir, such as a build folder, is gone.
	Above string
	// Main is a folder of the checkout that Dir is a worktree of.
	Main string
	// Repository is a name, and Remote a URL.
	Repository, Remote string
	Branch, Head       string
	// RecordedAt is when the log recorded these facts.
	RecordedAt time.Time
	// CaptureDir is, for a capture, the folder that holds it.
	CaptureDir string
}

// Then returns the facts that replace f.
func (f Facts) Then(next Facts) Facts {
	if above := cmp.Or(f.Above, f.Dir); next.Branch == f.Branch && InFolder(next.Dir, above) && !SameFolder(next.Dir, above) {
		next.Above = above
	}
	return next
}

// Folder is where to look for the turn's checkout.
func (f Facts) Folder() string { return cmp.Or(f.Root, f.Dir, f.CaptureDir) }

// Project is the folder that the log shows to be the top of the turn's project.
// It is empty for a capture, which records none.
func (f Facts) Project() string { return cmp.Or(f.mainCheckout(), f.Root, f.Above, f.Dir) }

func (f Facts) mainCheckout() string {
	if f.Main != "" || !strings.Contains(f.Dir, "worktrees") {
		return f.Main
	}
	// Worktrees kept directly in a home folder are no part of it.
	if at := nestedWorktree.FindStringIndex(f.Dir); at != nil && folderNames(f.Dir[:at[0]])[0] != "" {
		return f.Dir[:at[0]]
	}
	return ""
}

// names are those that the log itself gives the repository, the current one first.
func (f Facts) names() []string {
	if ValidRepository(f.Repository) {
		return []string{f.Repository}
	}
	return remoteNames(f.Remote)
}

func (f Facts) name() string { return cmp.Or(f.names()...) }
