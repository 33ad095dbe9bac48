package review

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
)

// The refusals on which a caller can give advice.
var (
	ErrStale       = errors.New("since you saw the queue")
	ErrExpired     = errors.New("give it a new last day, or never")
	ErrNotApproved = errors.New("only an approved rule can be retired")
)

// plan is the decisions that follow from some requests, over one reading of the store.
type plan struct {
	desk     *Desk
	contents *store.Contents
	rules    rules.Set
	now      time.Time
	seen     Seen

	steps    []step
	mistakes Mistakes
}

// step is one rule's part in a plan.
type step struct {
	Outcome
	request int
	// needed is false if the rule already stands as the decision would leave it.
	needed bool
}

func (d *Desk) newPlan(contents *store.Contents) *plan {
	now := d.Now()
	return &plan{desk: d, contents: contents, rules: contents.Rules(now), now: now}
}

func (p *plan) refuse(request int, field Field, err error) {
	p.mistakes = append(p.mistakes, Mistake{Field: field, Err: err, request: request})
}

func (p *plan) decide(requests []Request) {
	first := map[string]Request{}
	for i, req := range requests {
		r, err := p.rules.Find(req.ID)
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
		s.UnknownScope = s.Decision.Scope != r.Scope && !slices.Contains(scopes(p.rules), s.Decision.Scope)
	}
	s.needed = !standsSo(r, s.Decision)
	switch {
	case p.seen.missed(r) && s.needed:
		p.refuse(request, "", fmt.Errorf("rule %s was decided %w, and is now %s", r.ID, ErrStale, r.Status))
	case p.seen.missed(r):
		p.steps = append(p.steps, s)
	case Past(s.Decision.Expires, p.now):
		p.refuse(request, Expires, fmt.Errorf("the last day of rule %s is in the past; %w", r.ID, ErrExpired))
	case req.Action == rules.Retire && r.Status != rules.Retired && r.Approval() == nil:
		p.refuse(request, "", fmt.Errorf("rule %s is %s, and %w", r.ID, r.Status, ErrNotApproved))
	default:
		p.steps = append(p.steps, s)
	}
}

// decision starts a decision that knows all there is to know of the rule.
func (p *plan) decision(r rules.Rule, action rules.Action) rules.Decision {
	d := rules.Decision{Action: action, Observations: r.Members, By: p.desk.By, At: p.now}
	for _, earlier := range r.Standing {
		d.Replaces = append(d.Replaces, earlier.ID)
	}
	return d
}

// standsSo reports whether d would only repeat what is in force.
func standsSo(r rules.Rule, d rules.Decision) bool {
	other := func(s rules.Decision) bool { return s.Action != d.Action }
	sameReason := func(s rules.Decision) bool { return d.Reason == "" || s.Reason == d.Reason }
	if r.Status == rules.Disputed || slices.ContainsFunc(r.Standing, other) || !slices.ContainsFunc(r.Standing, sameReason) {
		return false
	}
	return d.Action != rules.Approve || d.Text == r.Text && d.Scope == r.Scope && d.Target == r.Target && d.Expires == r.Expires
}

func (p *plan) undo(done []Outcome) error {
	var first rules.Rule
	var recorded []string
	for _, o := range slices.Backward(done) {
		if !o.Changed() {
			continue
		}
		r, err := p.rules.Find(o.Rule.ID)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(r.Standing, func(d rules.Decision) bool { return d.ID == o.Decision.ID }) {
			return fmt.Errorf("rule %s was decided again %w, and is now %s", r.ID, ErrStale, r.Status)
		}
		first, recorded = r, append(recorded, o.Decision.ID)
	}
	if len(recorded) > 0 {
		d := p.decision(first, rules.Undo)
		d.Replaces = recorded
		p.steps = append(p.steps, step{Outcome: Outcome{Rule: first, Was: first.Status, Decision: d}, needed: true})
	}
	return nil
}

// preview returns the rules as they would be with the plan recorded.
func (p *plan) preview() rules.Set {
	contents := *p.contents
	contents.Decisions = slices.Clone(contents.Decisions)
	for i, s := range p.steps {
		if s.needed {
			s.Decision.ID = "planned-" + strconv.Itoa(i)
			contents.Decisions = append(contents.Decisions, s.Decision)
		}
	}
	return contents.Rules(p.now)
}

// record writes the plan, and takes back its files if one cannot be written.
// Approvals go last, so that not even a crash leaves both sides of a conflict approved.
func (p *plan) record(w *store.Writer) ([]Outcome, error) {
	var written []rules.Decision
	for _, approvals := range []bool{false, true} {
		for i := range p.steps {
			s := &p.steps[i]
			if !s.needed || (s.Decision.Action == rules.Approve) != approvals {
				continue
			}
			var err error
			if s.Decision, err = w.Record(s.Decision); err != nil {
				for _, d := range written {
					err = errors.Join(err, w.Remove(store.DecisionName(d.ID)))
				}
				return nil, err
			}
			written = append(written, s.Decision)
		}
	}
	if len(written) > 0 {
		p.contents.Decisions = append(p.contents.Decisions, written...)
		p.rules = p.contents.Rules(p.now)
	}
	outcomes := make([]Outcome, len(p.steps))
	for i, s := range p.steps {
		outcomes[i] = s.Outcome
		if r, err := p.rules.Find(s.Rule.ID); err == nil {
			outcomes[i].Rule = r
		}
	}
	return outcomes, nil
}
