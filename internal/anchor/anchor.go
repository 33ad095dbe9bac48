// Package anchor settles the repository, branch and HEAD of a turn, from what
// a log recorded and from the checkouts on this machine. It never guesses: a
// turn that nothing settles has no anchor.
package anchor

// Source says where an anchor came from.
type Source string

// The sources of an anchor.
const (
	// FromLog is what the log last recorded before the turn.
	FromLog Source = "log"
	// FromReflog is where the checkout that the log names stood at the turn's time.
	FromReflog Source = "reflog"
	// FromCheckout is where the turn is filed, not where it was said.
	FromCheckout Source = "checkout"
)

// Anchor ties a turn to a place in a repository's history.
type Anchor struct {
	Repository string `yaml:"repository"`
	Branch     string `yaml:"branch"`
	Head       string `yaml:"head"`
	Source     Source `yaml:"anchor_source"`
}
