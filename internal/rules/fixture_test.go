package rules

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/observe"
)

const today = "2026-03-20"

type observations = []*observe.Observation

// said returns observation id, alone in its session, on the given day of March.
func said(id string, day int, quote string, changes ...func(*observe.Observation)) *observe.Observation {
	o := &observe.Observation{
		ID: id, Kind: observe.Preference, SessionID: "session-" + id, TurnID: "turn-" + id, Verified: true, Quote: quote,
		Time: time.Date(2026, 3, day, 12, 0, 0, 0, time.UTC), Anchor: anchor.Anchor{Repository: "acme/api"},
	}
	for _, change := range changes {
		change(o)
	}
	return o
}

func in(repository string) func(*observe.Observation) {
	return func(o *observe.Observation) { o.Anchor.Repository = repository }
}

func during(session string) func(*observe.Observation) {
	return func(o *observe.Observation) { o.SessionID = session }
}

func until(day string) func(*observe.Observation) {
	return func(o *observe.Observation) { o.Expires = day }
}

func weak(o *observe.Observation)     { o.Weak = true }
func docsOnly(o *observe.Observation) { o.DocsOnly = true }

// ran returns n sessions in which first ran before then. Their ids start with prefix.
func ran(prefix string, n int, first, then observe.Step, changes ...func(*observe.Observation)) observations {
	var all observations
	for i := range n {
		o := said(fmt.Sprint(prefix, i), i+1, "commands", changes...)
		o.Kind, o.First, o.Then = observe.Habit, first, then
		all = append(all, o)
	}
	return all
}

func decide(id string, action Action, cites []string, replaces ...string) Decision {
	return Decision{ID: id, Action: action, Observations: cites, Replaces: replaces}
}

func build(all observations, decisions ...Decision) Set {
	return Build(Input{Observations: all, Decisions: decisions, Today: today})
}

func find(t *testing.T, s Set, id string) Rule {
	t.Helper()
	r, err := s.Find(id)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// wantListed checks the ids that are listed by default, in order.
func wantListed(t *testing.T, s Set, want ...string) {
	t.Helper()
	listed, _ := s.Listed(2)
	var got []string
	for _, r := range listed {
		got = append(got, r.ID)
	}
	if !slices.Equal(got, want) {
		t.Errorf("listed %v, want %v", got, want)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}
