package contextkit

import (
	"errors"
	"fmt"
	"slices"
)

// Review is a person's decision on a record.
type Review string

// The decisions.
const (
	Proposed Review = "proposed"
	Accepted Review = "accepted"
	Rejected Review = "rejected"
)

// Freshness says whether a record still holds.
type Freshness string

// The degrees of freshness. The last two are final.
const (
	Current    Freshness = "current"
	Stale      Freshness = "stale"
	Superseded Freshness = "superseded"
	Revoked    Freshness = "revoked"
)

// Every value of [Review] and of [Freshness].
var (
	Reviews     = []string{string(Proposed), string(Accepted), string(Rejected)}
	Freshnesses = []string{string(Current), string(Stale), string(Superseded), string(Revoked)}
)

func (f Freshness) final() bool { return f == Superseded || f == Revoked }

// State is the part of a record that can change.
type State struct {
	Review    Review    `json:"review"`
	Freshness Freshness `json:"freshness"`
}

// Active reports whether a record in this state may be told to an agent.
func (s State) Active() bool { return s == State{Accepted, Current} }

func (s State) checkChange(next State) error {
	switch {
	case next == s:
		return errors.New("a state event must change review or freshness")
	case next.Review != s.Review && next.Review != Accepted && next.Review != Rejected:
		return fmt.Errorf("invalid review transition: %s -> %s", s.Review, next.Review)
	case next.Freshness != s.Freshness && (s.Freshness.final() || !slices.Contains(Freshnesses, string(next.Freshness))):
		return fmt.Errorf("invalid freshness transition: %s -> %s", s.Freshness, next.Freshness)
	}
	return nil
}
