package review

import (
	"crypto/rand"
	"errors"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/workspace"
)

// memory is a store that keeps plans without a disk, so that many histories can be tried.
type memory struct {
	reviewer *Reviewer
	snapshot *workspace.Snapshot
}

// run fills a plan and returns the outcomes that changed something.
func (m *memory) run(fill func(*plan) error) (changed []Outcome, err error) {
	p := &plan{reviewer: m.reviewer, snapshot: m.snapshot, rules: m.snapshot.Rules()}
	if err := fill(p); err != nil {
		return nil, err
	}
	for _, s := range p.steps {
		if s.needed {
			s.Decision.ID = rand.Text()
			m.snapshot = m.snapshot.WithDecisions(s.Decision)
			changed = append(changed, s.Outcome)
		}
	}
	return changed, nil
}

func (m *memory) state(ids []string) (state []string) {
	set := m.snapshot.Rules()
	for _, id := range ids {
		r, _ := set.Find(id)
		state = append(state, string(r.Status), r.Scope)
	}
	return state
}

func TestAnyHistoryKeepsThePromises(t *testing.T) {
	ws, err := workspace.Open(workspace.Options{Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	empty, err := ws.Read()
	if err != nil {
		t.Fatal(err)
	}
	ids, said := []string{"a", "b", "c"}, store.ObservationFile{Verified: true}
	for i, quote := range []string{"Always squash commits.", "Never squash commits.", "Always use pnpm."} {
		said.Observations = append(said.Observations, observe.Observation{
			ID: ids[i], TurnID: ids[i], Verified: true, Kind: observe.Preference, Quote: quote, Anchor: anchor.Anchor{Repository: "acme/api"},
		})
	}
	rapid.Check(t, func(t *rapid.T) {
		m := memory{&Reviewer{Workspace: ws}, empty.With(workspace.Files{Observations: []store.ObservationFile{said}})}
		var steps [][]Outcome
		var states [][]string
		for range rapid.IntRange(1, 10).Draw(t, "steps") {
			req := Request{
				ID:     rapid.SampledFrom(ids).Draw(t, "id"),
				Action: rapid.SampledFrom([]rules.Action{rules.Approve, rules.Approve, rules.Reject, rules.Retire}).Draw(t, "action"),
				Typed:  rapid.SampledFrom([]Typed{nil, {Scope: "personal"}}).Draw(t, "typed"),
			}
			decide := func(p *plan) error { p.decide([]Request{req}); return p.invalid.orNil() }
			before := m.state(ids)
			step, err := m.run(decide)
			if errors.Is(err, ErrNotApproved) {
				continue
			}
			steps, states = append(steps, step), append(states, before)
			if again, err := m.run(decide); err != nil || len(again) > 0 {
				t.Fatalf("repeating a decision gave %v, %v", again, err)
			}
			if now := m.state(ids); now[0] == "approved" && now[2] == "approved" || slices.Contains(now, "disputed") {
				t.Fatalf("the rules are %v", now)
			}
		}
		for i, step := range slices.Backward(steps) {
			if _, err := m.run(func(p *plan) error { return p.undo(step) }); err != nil || !slices.Equal(m.state(ids), states[i]) {
				t.Fatalf("undoing step %d left %v, %v; want %v", i, m.state(ids), err, states[i])
			}
		}
	})
}
