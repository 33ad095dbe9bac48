package store

import (
	"strings"
	"time"

	"github.com/sluice/sluice/internal/rules"
)

// Contents is a store's observations and ledger, in the order of their names.
type Contents struct {
	// ObservationFiles includes files that later ones replace.
	ObservationFiles []ObservationFile
	Decisions        []rules.Decision
	Tombstones       []Tombstone
	// Problems are the files that were left out.
	Problems []Problem
}

// LedgerProblem returns a ledger file that was left out, if there is one. What
// it decided is then unknown, so nothing should be decided or published.
func (c *Contents) LedgerProblem() (Problem, bool) {
	for _, p := range c.Problems {
		if strings.HasPrefix(p.Name, LedgerDir) {
			return p, true
		}
	}
	return Problem{}, false
}

// Forgotten holds the ids of forgotten sessions and of their turns.
type Forgotten struct {
	Sessions, Turns map[string]bool
}

// Forgotten gathers the tombstones.
func (c *Contents) Forgotten() Forgotten {
	f := Forgotten{map[string]bool{}, map[string]bool{}}
	for _, t := range c.Tombstones {
		f.Sessions[t.SessionID] = true
		for _, id := range t.Turns {
			f.Turns[id] = true
		}
	}
	return f
}

// Current returns the observations files that no other replaces.
func (c *Contents) Current() []ObservationFile {
	replaced := map[string]bool{}
	for _, s := range c.ObservationFiles {
		for _, name := range s.Replaces {
			replaced[name] = true
		}
	}
	var current []ObservationFile
	for _, s := range c.ObservationFiles {
		if !replaced[s.Name] {
			current = append(current, s)
		}
	}
	return current
}

// Rules derives the rules as they stand on now's date.
func (c *Contents) Rules(now time.Time) rules.Set {
	inForce, hasLog := map[string]bool{}, map[string]bool{}
	for _, s := range c.Current() {
		inForce[s.Name] = true
		hasLog[s.SessionID] = hasLog[s.SessionID] || s.Verified
	}
	forgotten := c.Forgotten()
	input := rules.Input{Decisions: c.Decisions, Today: now.Format(time.DateOnly)}
	for _, s := range c.ObservationFiles {
		for _, o := range s.Observations {
			switch {
			case forgotten.Sessions[s.SessionID] || forgotten.Turns[o.TurnID]:
				// Another machine stored it before it heard of the tombstone.
			case inForce[s.Name] && (s.Verified || !hasLog[s.SessionID]):
				input.Observations = append(input.Observations, &o)
			default:
				input.Retracted = append(input.Retracted, &o)
			}
		}
	}
	return rules.Build(input)
}
