// Package syncrepo makes a store a git repository and keeps it fit to share. It
// owns the files that a new store starts with, the check of what git would
// commit, the forgetting of a session, and the exchange with a remote.
//
// Everything that it returns about a file is safe to print: a name or a message
// that holds a credential comes back masked.
package syncrepo

import (
	"cmp"
	"slices"
)

// Kind says what is wrong with a file.
type Kind string

// The kinds of problem.
const (
	Credential      Kind = "credential"
	RawLog          Kind = "raw-log"
	Unscannable     Kind = "unscannable"
	MissingAnchor   Kind = "missing-anchor"
	Damaged         Kind = "damaged"
	MissingEvidence Kind = "missing-evidence"
	Disputed        Kind = "disputed"
)

// Private reports whether sharing the file could give away something private.
func (k Kind) Private() bool { return k == Credential || k == RawLog || k == Unscannable }

// Problem is one reason for which a store fails the check.
type Problem struct {
	Kind Kind `json:"kind"`
	// File is slash-separated and relative to the store. It is empty for a commit's message.
	File string `json:"file"`
	// Line is 0 for the whole file.
	Line    int    `json:"line"`
	Message string `json:"message"`
	// Rule names the secret rule that matched, or the disputed rule.
	Rule string `json:"rule,omitempty"`
	// Session is the session that the file belongs to, if it does.
	Session string `json:"session_id,omitempty"`
	// Staged and Commit place a problem that is not in the work tree.
	Staged bool   `json:"staged,omitempty"`
	Commit string `json:"commit,omitempty"`

	// name is File before it was made safe to print.
	name string
}

// sortProblems orders problems by place. Of one that is in the work tree and in git
// as well, it keeps both, since each has its own remedy.
func sortProblems(problems []Problem) []Problem {
	slices.SortStableFunc(problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Commit, b.Commit), cmp.Compare(a.name, b.name), cmp.Compare(a.Line, b.Line),
			cmp.Compare(a.Message, b.Message))
	})
	return append([]Problem{}, slices.Compact(problems)...)
}
