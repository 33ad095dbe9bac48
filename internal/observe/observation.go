// Package observe finds what is worth keeping in one session: rules that the
// person stated, and the order in which commands ran. It also splits a turn into
// the clauses in which package rules looks for repetition. It is pure.
package observe

import (
	"crypto/sha256"
	"encoding/hex"
	"time"

	"github.com/sluice/sluice/internal/anchor"
)

// Version names this observer in what it makes. Raise it with any change to
// what Observe returns, so that cached logs are read again.
const Version = "3"

// Kind says what sort of thing was observed.
type Kind string

// The kinds of observation. All but the last two were said by the person.
const (
	Preference Kind = "preference"
	Constraint Kind = "constraint"
	Decision   Kind = "decision"
	Correction Kind = "correction"
	Retraction Kind = "retraction"
	Habit      Kind = "habit"
	// Procedure is a reused prompt or a chain of habits. It is derived, and never stored.
	Procedure Kind = "procedure"
)

// Observation is one statement or order of commands, as the store keeps it.
type Observation struct {
	// ID is the same in every copy of the turn, on every machine.
	ID        string `yaml:"id"`
	Kind      Kind   `yaml:"kind"`
	SessionID string `yaml:"session_id"`
	Agent     string `yaml:"agent"`
	Verified  bool   `yaml:"verified"`
	// TurnID names the turn or, for a habit, the first command.
	TurnID string        `yaml:"turn_id"`
	Time   time.Time     `yaml:"time"`
	Anchor anchor.Anchor `yaml:",inline"`
	// Quote is an exact part of the redacted turn or, for a habit, commands.
	Quote    string `yaml:"quote"`
	Observer string `yaml:"observer"`

	// Cue names what made the quote look like a rule.
	Cue string `yaml:"cue,omitempty"`
	// Weak marks a quote that could as well be a one-off instruction. It counts
	// only when another session says the same.
	Weak bool `yaml:"weak,omitempty"`
	// General marks a rule that was said to hold in every repository, or that is
	// filed under the store's own.
	General bool `yaml:"general,omitempty"`
	// Expires is the last day (YYYY-MM-DD) of a passing fact.
	Expires string `yaml:"expires,omitempty"`
	// Template fingerprints a long turn, so that one reused word for word counts once.
	Template string `yaml:"template,omitempty"`

	// Key is a model's name for the rule. Observations with the same key are one rule.
	Key string `yaml:"key,omitempty"`
	// Draft is a model's wording of the rule. It is shown beside the quote.
	Draft string `yaml:"draft,omitempty"`

	// First and Then are the two steps of a habit, in the order they ran.
	First Step `yaml:"first,omitempty"`
	Then  Step `yaml:"then,omitempty"`
	// DocsOnly marks a habit from a session that changed nothing but documentation.
	DocsOnly bool `yaml:"docs_only,omitempty"`
}

// Observe returns the session's observations: what was stated, then what was seen.
func Observe(s Session) []Observation {
	return append(stated(s), habits(s)...)
}

// NewID derives an observation's id from what identifies it.
func NewID(parts ...string) string {
	digest := Digest(parts...)
	return hex.EncodeToString(digest[:])
}

// Digest returns the bytes of which [NewID] is the hexadecimal form.
func Digest(parts ...string) [6]byte {
	joined := make([]byte, 0, 512) // on the stack, for all but the longest quotes
	for i, part := range parts {
		if i > 0 {
			joined = append(joined, 0)
		}
		joined = append(joined, part...)
	}
	sum := sha256.Sum256(joined)
	return [6]byte(sum[:])
}
