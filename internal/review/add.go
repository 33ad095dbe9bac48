package review

import (
	"context"
	"errors"
	"strings"

	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/internal/rules"
)

// Add approves typed[Text] as a rule of its own, anchored to a stored turn. From
// is SESSION or SESSION:TURN. The same text from the same session is the same rule.
func (d *Reviewer) Add(ctx context.Context, from string, typed Typed) ([]Outcome, error) {
	return d.transact(ctx, func(p *plan) error {
		text, err := d.Check(Text, typed[Text])
		if err != nil {
			return err
		}
		origin, err := p.findOrigin(from, text)
		if err != nil {
			return err
		}
		id := observe.NewID("added", origin.SessionID, strings.ToLower(text))
		r, err := p.rules.Find(id)
		isNew := errors.Is(err, rules.ErrNotFound)
		if isNew {
			r = rules.Rule{ID: id, Members: []string{id}, Scope: origin.Anchor.Repository, Status: rules.Pending}
		}
		p.add(0, r, Request{Action: rules.Approve, Typed: typed})
		if isNew && len(p.steps) > 0 {
			p.steps[0].Decision.Origin = &origin
		}
		p.settleConflicts()
		return p.invalid.orNil()
	})
}
