// Package anchor settles the repository, branch and HEAD of a turn, from what
// a log recorded and from the checkouts on this machine. It never guesses: a
// turn that nothing settles has no anchor.
package anchor

import (
	"errors"
	"slices"
	"strings"
	"unicode"
)

// Source says where an anchor came from.
type Source string

// The sources of an anchor.
const (
	// FromLog is what the log last recorded before the turn.
	FromLog Source = "log"
	// FromReflog is where the checkout that the log names stood at the turn's time.
	FromReflog Source = "reflog"
	// FromHistory is the last commit at or before the turn, on its logged branch
	// or else the default one. HEAD may have stood elsewhere.
	FromHistory Source = "history"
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

// Validate reports the first part of the anchor that is missing or malformed.
func (a Anchor) Validate() error {
	switch {
	case a.Repository == "":
		return errors.New("missing anchor: no repository")
	case !validBranch(a.Branch):
		return errors.New("missing anchor: no valid branch")
	case !validHead(a.Head):
		return errors.New("missing anchor: no valid head")
	case !slices.Contains([]Source{FromLog, FromReflog, FromHistory, FromCheckout}, a.Source):
		return errors.New("missing anchor: no valid anchor_source")
	}
	return nil
}

// validBranch is looser than git, so that a branch with a mask in it passes.
func validBranch(name string) bool {
	return name != "" && name != "HEAD" && len(name) <= maxName && !strings.ContainsFunc(name, func(r rune) bool {
		return r == ' ' || unicode.IsControl(r)
	})
}

func validHead(head string) bool {
	return len(head) >= 7 && len(head) <= 64 && strings.Trim(head, "0123456789abcdef") == ""
}

// maxName bounds the name of a branch or a repository, in bytes.
const maxName = 1024

// detached names the branch of a detached HEAD, as Copilot writes it.
func detached(head string) string { return "detached@" + head[:min(7, len(head))] }
