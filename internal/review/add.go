package review

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/workspace"
)

// Add approves typed[Text] as a rule of its own, anchored to a stored turn. From
// is SESSION or SESSION:TURN. The same text from the same session is the same rule.
func (d *Reviewer) Add(ctx context.Context, from string, typed Typed) ([]Outcome, error) {
	return d.add(ctx, typed, func(p *plan, text string) (string, rules.Origin, error) {
		origin, err := p.findOrigin(from, text)
		return observe.NewID("added", origin.SessionID, strings.ToLower(text)), origin, err
	})
}

// AddIn approves typed[Text] as a rule that comes from no session, anchored to the
// checkout that holds dir. The same text in the same repository is the same rule.
func (d *Reviewer) AddIn(ctx context.Context, dir string, typed Typed) ([]Outcome, error) {
	here, err := anchorOf(ctx, dir)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoCheckout, err)
	}
	return d.add(ctx, typed, func(p *plan, text string) (string, rules.Origin, error) {
		checkout, err := workspace.Masked(d.Scanner, here)
		id := observe.NewID("added", strings.ToLower(checkout.Repository), strings.ToLower(text))
		return id, rules.Origin{Verified: true, TurnID: id, Time: p.now.UTC(), Anchor: checkout}, err
	})
}

func anchorOf(ctx context.Context, dir string) (anchor.Anchor, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return anchor.Anchor{}, err
	}
	checkout, err := anchor.Open(ctx, dir)
	if err != nil {
		return anchor.Anchor{}, err
	}
	return checkout.Anchor("")
}

// add approves the rule whose id and origin locate returns.
func (d *Reviewer) add(ctx context.Context, typed Typed, locate func(p *plan, text string) (string, rules.Origin, error)) ([]Outcome, error) {
	return d.transact(ctx, func(p *plan) error {
		text, err := d.Check(Text, typed[Text])
		if err != nil {
			return err
		}
		id, origin, err := locate(p, text)
		if err != nil {
			return err
		}
		req := Request{Action: rules.Approve, Typed: typed}
		if r, err := p.rules.Find(id); err == nil {
			p.add(0, r, req)
		} else {
			p.addNew(id, origin, req)
		}
		p.settleConflicts()
		return p.invalid.orNil()
	})
}

// addNew plans the approval of a new rule. One that rewords an approved rule
// replaces it, and keeps its subject and tier unless others were typed.
func (p *plan) addNew(id string, origin rules.Origin, req Request) {
	r := rules.Rule{ID: id, Members: []string{id}, Scope: origin.Anchor.Repository, Status: rules.Pending}
	if p.add(0, r, req); len(p.steps) == 0 {
		return
	}
	s := &p.steps[0]
	d := &s.Decision
	d.Observations, d.Members, d.Origin = r.Members, nil, &origin
	joined, _ := p.preview().Find(id) // the decision makes the rule
	for _, member := range joined.Members {
		if earlier, err := p.rules.Find(member); err == nil && earlier.Status == rules.Approved {
			s.Was, s.Replaced = earlier.Status, earlier.Text
			d.About, d.Tier = cmp.Or(d.About, earlier.About), cmp.Or(d.Tier, earlier.Tier)
			return
		}
	}
}
