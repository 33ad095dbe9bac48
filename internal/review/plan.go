package review

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/workspace"
)

// The refusals on which a caller can give advice.
var (
	ErrStale       = errors.New("since you saw the queue")
	ErrExpired     = errors.New("give it a new last day, or never")
	ErrFinal       = errors.New("a memory record cannot be made to wait again; `sluice approve` or `sluice reject` reverses its decision")
	ErrNoCheckout  = errors.New("a rule needs an anchor")
	ErrNotApproved = errors.New("only an approved rule can be retired")
)

// plan is the decisions that follow from some requests, over one reading of the store.
type plan struct {
	reviewer *Reviewer
	snapshot *workspace.Snapshot
	rules    rules.Set
	now      time.Time
	known    Known

	steps   []step
	invalid ValidationErrors
}

// step is one rule's part in a plan.
type step struct {
	Outcome
	request int
	// needed is false if the rule already stands as the decision would leave it.
	needed bool
	// memory is set if the step is on a memory record and not on a rule.
	memory *MemoryRecord
}

func (p *plan) refuse(request int, field Field, err error) {
	p.invalid = append(p.invalid, ValidationError{Field: field, Err: err, request: request})
}

func (p *plan) decide(requests []Request) {
	first := map[string]Request{}
	for i, req := range requests {
		r, err := p.rules.Find(req.ID)
		if errors.Is(err, rules.ErrNotFound) && p.addMemory(i, req) {
			continue
		}
		if err != nil {
			p.refuse(i, ID, err)
			continue
		}
		switch earlier, twice := first[r.ID]; {
		case !twice:
			first[r.ID] = req
			p.add(i, r, req)
		case earlier.Action != req.Action || !maps.Equal(earlier.Typed, req.Typed):
			p.refuse(i, ID, fmt.Errorf("rule %s is decided twice, in different ways", r.ID))
		}
	}
	p.settleConflicts()
}

// add plans one request on its rule.
func (p *plan) add(request int, r rules.Rule, req Request) {
	typed, ok := p.check(request, r, req)
	if !ok {
		return
	}
	s := step{Outcome: Outcome{Rule: r, Was: r.Status, Decision: p.decision(r, req.Action)}, request: request}
	s.Decision.Reason = typed[Reason]
	if req.Action == rules.Approve {
		approve(&s.Decision, r, typed)
		if err := p.reviewer.Scanner.Mask(&s.Decision.Body); err != nil {
			p.refuse(request, "", err)
		}
		s.UnknownScope = s.Decision.Scope != r.Scope && !slices.Contains(scopes(p.rules), s.Decision.Scope)
	}
	s.needed = !repeatsStanding(r, s.Decision)
	switch {
	case p.known.isStale(r) && s.needed:
		p.refuse(request, "", fmt.Errorf("rule %s was decided %w, and is now %s", r.ID, ErrStale, r.Status))
	case p.known.isStale(r):
		p.steps = append(p.steps, s)
	case Past(s.Decision.Expires, p.now):
		p.refuse(request, Expires, fmt.Errorf("the last day of rule %s is in the past; %w", r.ID, ErrExpired))
	case req.Action == rules.Retire && r.Status != rules.Retired && r.Approval() == nil:
		p.refuse(request, "", fmt.Errorf("rule %s is %s, and %w", r.ID, r.Status, ErrNotApproved))
	default:
		p.steps = append(p.steps, s)
	}
}

// decision starts a decision that cites the whole rule and replaces those in force.
func (p *plan) decision(r rules.Rule, action rules.Action) rules.Decision {
	d := rules.Decision{Action: action, By: p.reviewer.By, At: p.now}
	r.Cite(&d)
	for _, earlier := range r.Standing {
		d.Replaces = append(d.Replaces, earlier.ID)
	}
	return d
}

// repeatsStanding reports whether d would only repeat what is in force.
func repeatsStanding(r rules.Rule, d rules.Decision) bool {
	other := func(s rules.Decision) bool { return s.Action != d.Action }
	sameReason := func(s rules.Decision) bool { return d.Reason == "" || s.Reason == d.Reason }
	if r.Status == rules.Disputed || slices.ContainsFunc(r.Standing, other) || !slices.ContainsFunc(r.Standing, sameReason) {
		return false
	}
	return d.Action != rules.Approve || d.Text == r.Text && d.Scope == r.Scope && d.Target == r.Target && d.Expires == r.Expires &&
		d.About == r.About && d.Tier == r.Tier
}

func (p *plan) undo(done []Outcome) error {
	var first rules.Rule
	var recorded []string
	for _, o := range slices.Backward(done) {
		if !o.Changed() {
			continue
		}
		if o.Rule.Kind == MemoryKind {
			return ErrFinal
		}
		r, err := p.rules.Find(o.Rule.ID)
		if err != nil {
			return err
		}
		inForce := slices.ContainsFunc(r.Standing, func(d rules.Decision) bool { return d.ID == o.Decision.ID })
		if a := o.Decision.Action; a == rules.Merge || a == rules.Detach {
			inForce = !p.undone(o.Decision.ID)
		}
		if !inForce {
			return fmt.Errorf("rule %s was decided again %w, and is now %s", r.ID, ErrStale, r.Status)
		}
		first, recorded = r, append(recorded, o.Decision.ID)
	}
	if len(recorded) > 0 {
		p.revert(first, recorded...)
	}
	return nil
}

// decisions returns those that the plan would record.
func (p *plan) decisions() (decisions []rules.Decision) {
	for _, s := range p.steps {
		if s.needed && s.memory == nil {
			decisions = append(decisions, s.Decision)
		}
	}
	return decisions
}

// preview returns the rules as they would be with the plan recorded.
func (p *plan) preview() rules.Set {
	planned := p.decisions()
	for i := range planned {
		planned[i].ID = "planned-" + rand.Text()
	}
	return p.snapshot.WithDecisions(planned...).Rules()
}

// record writes the decisions on rules, all or none, and then those on memory records.
func (p *plan) record(ctx context.Context, tx *workspace.Tx) ([]Outcome, error) {
	written := p.decisions()
	if err := tx.Decide(p.snapshot, written); err != nil {
		return nil, err
	}
	p.reviewer.latest = p.snapshot.WithDecisions(written...)
	after := p.reviewer.latest.Rules()
	outcomes := make([]Outcome, len(p.steps))
	for i, s := range p.steps {
		switch {
		case !s.needed:
		case s.memory == nil:
			s.Decision, written = written[0], written[1:]
		default:
			if err := s.recordMemory(ctx, p.reviewer.By); err != nil {
				return nil, fmt.Errorf("memory record %s and any after it are not decided: %w", s.Rule.ID, err)
			}
		}
		if r, err := after.Find(s.Rule.ID); err == nil {
			s.Rule = r
		}
		outcomes[i] = s.Outcome
	}
	return outcomes, nil
}
