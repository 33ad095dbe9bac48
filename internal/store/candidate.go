package store

import (
	"strings"
	"time"

	"github.com/sluice/sluice/internal/anchor"
)

// The caps on a candidate, which are context-kit's.
const (
	MaxTurns     = 400
	MaxTurnChars = 2000
)

// Role says who wrote a turn.
type Role uint8

// The roles of a turn.
const (
	User Role = iota + 1
	Assistant
)

var roleNames = []string{User: "user", Assistant: "assistant"}

// String returns the role as a candidate spells it, or "" for the zero value.
func (r Role) String() string { return roleNames[r] }

const (
	candidateSchema = "context-kit/memory-candidate-v1"
	// candidateFormat is the version of what sluice adds to that schema.
	candidateFormat = 1
)

// Candidate is what was said in one session and one repository, for a person to read.
type Candidate struct {
	// Name is the file's name within the store.
	Name      string
	SessionID string
	Agent     string
	Producer  string
	// Verified is false for captures, which do not say who wrote a prompt.
	Verified    bool
	ObservedAt  time.Time
	ExtractedAt time.Time
	Source      string
	SourceHash  string
	Redactions  int
	Dropped     map[string]int
	// Turns are all the turns that the candidate covers, omitted ones too.
	Turns []Turn
}

// Anchor is the candidate's own anchor: that of its first turn.
func (c Candidate) Anchor() anchor.Anchor { return *c.Turns[0].Anchor }

// Turn is a person's words or a top-level reply. A large store has hundreds of
// thousands in memory, so its small fields are narrow and adjacent.
type Turn struct {
	ID   string
	Time time.Time
	// Anchor is shared with other turns, and must not be changed.
	Anchor *anchor.Anchor
	Text   string
	// Number is the turn's place in the transcript, from 1, or 0 if it was omitted.
	Number int32
	Role   Role
	// Truncated says that Text is only the start of the turn.
	Truncated bool
}

// Cut returns the part of a turn's text that a candidate holds. It never leaves
// half of a mask, which a later scan would take for a credential.
func Cut(text string) (kept string, truncated bool) {
	if len(text) <= MaxTurnChars {
		return text, false
	}
	chars := 0
	for i := range text {
		if chars++; chars > MaxTurnChars {
			return withoutOpenMask(text, i), true
		}
	}
	return text, false
}

func withoutOpenMask(text string, end int) string {
	const mask = "[redacted:"
	open := strings.LastIndexByte(text[:end], '[')
	if open > 0 && strings.HasPrefix(text[open:], mask) && !strings.ContainsAny(text[open:end], "] \n") {
		end = open
	}
	// The copy lets a long turn be collected.
	return strings.Clone(text[:end])
}

// Number numbers the turns that fit in one candidate and returns how many do
// not. Replies are left out, last first, before any of the person's turns.
func Number(turns []Turn) (omitted int) {
	said := 0
	for _, t := range turns {
		if t.Role == User {
			said++
		}
	}
	room := map[Role]int{User: MaxTurns, Assistant: MaxTurns - said}
	next := int32(1)
	for i := range turns {
		t := &turns[i]
		t.Number = 0
		if room[t.Role] > 0 {
			room[t.Role]--
			t.Number = next
			next++
		}
	}
	return len(turns) - int(next-1)
}

// FileName returns Name.
func (c Candidate) FileName() string { return c.Name }
