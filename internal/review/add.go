package review

import (
	"context"
	"errors"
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
		r, err := p.rules.Find(id)
		isNew := errors.Is(err, rules.ErrNotFound)
		if isNew {
			r = rules.Rule{ID: id, Members: []string{id}, Scope: origin.Anchor.Repository, Status: rules.Pending}
		}
		p.add(0, r, Request{Action: rules.Approve, Typed: typed})
		if isNew && len(p.steps) > 0 {
			d := &p.steps[0].Decision
			d.Observations, d.Members, d.Origin = r.Members, nil, &origin
		}
		p.settleConflicts()
		return p.invalid.orNil()
	})
}

// joined returns the status and wording of the rule that an added one has become part of, if any.
func (p *plan) joined(added rules.Rule) (rules.Status, string) {
	for _, id := range added.Members {
		if earlier, err := p.rules.Find(id); err == nil && !Waits(earlier.Status) {
			return earlier.Status, earlier.Text
		}
	}
	return rules.Pending, ""
}
