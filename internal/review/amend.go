package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/workspace"
)

// Merge makes the other rules part of the first. A rule that waits takes on the
// decision of the one it joins; opposites, and two that were decided differently, are refused.
func (d *Reviewer) Merge(ctx context.Context, id string, others ...string) ([]Outcome, error) {
	return d.transact(ctx, func(p *plan) error {
		kept, err := p.rules.Find(id)
		if err != nil {
			return err
		}
		merge, decided := p.decision(kept, rules.Merge), kept
		for _, id := range others {
			other, err := p.rules.Find(id)
			if err == nil {
				err = cmp.Or(mergeable(decided, other), mergeable(kept, other))
			}
			if err != nil {
				return err
			}
			if len(other.Standing) > 0 {
				decided = other
			}
			if other.ID != kept.ID && !slices.Contains(merge.Merged, other.ID) {
				merge.Merged = append(merge.Merged, other.Members...)
			}
		}
		p.amend(kept, merge, len(merge.Merged) > 0)
		return nil
	})
}

func mergeable(a, b rules.Rule) error {
	switch {
	case (a.Kind == rules.Stated) != (b.Kind == rules.Stated) || a.Kind != rules.Stated && a.ID != b.ID:
		return errors.New("only rules that you stated can be merged; reject the one that you do not want")
	case slices.Contains(a.Conflicts, b.ID):
		return fmt.Errorf("rules %s and %s say opposite things; approve the one that holds", a.ID, b.ID)
	case len(a.Standing) > 0 && len(b.Standing) > 0 && a.Status != b.Status:
		return fmt.Errorf("rule %s is %s and rule %s is %s; decide them alike first", a.ID, a.Status, b.ID, b.Status)
	}
	return nil
}

// Detach takes quotes, named by the starts of their ids, out of a rule.
func (d *Reviewer) Detach(ctx context.Context, id string, quotes ...string) ([]Outcome, error) {
	return d.transact(ctx, func(p *plan) error {
		r, err := p.rules.Find(id)
		if err != nil {
			return err
		}
		detach := p.decision(r, rules.Detach)
		for _, prefix := range quotes {
			quote, err := findQuote(r, prefix)
			if err != nil {
				return err
			}
			if !slices.Contains(detach.Detached, quote) {
				detach.Detached = append(detach.Detached, quote)
			}
		}
		left := slices.IndexFunc(r.Evidence, func(o *observe.Observation) bool { return !slices.Contains(detach.Detached, o.ID) })
		if left < 0 {
			return fmt.Errorf("that would leave rule %s with no quote; reject it instead", r.ID)
		}
		// The rule's id may go with a quote that is taken out.
		r.ID = r.Evidence[left].ID
		p.amend(r, detach, true)
		return nil
	})
}

func findQuote(r rules.Rule, prefix string) (string, error) {
	var found []string
	for i := range r.Evidence {
		if id := r.Evidence[i].ID; workspace.HasIDPrefix(id, prefix) {
			found = append(found, id)
		}
	}
	switch len(found) {
	case 0:
		return "", fmt.Errorf("rule %s has no quote whose id starts with %q", r.ID, prefix)
	case 1:
		return found[0], nil
	}
	return "", fmt.Errorf("more than one quote has an id that starts with %q: %s", prefix, plain.List(found))
}

// Revert undoes a rule's last Merge or Detach that is still in force. The id may
// be a detached quote's, since a rule goes by the id of one of its quotes.
func (d *Reviewer) Revert(ctx context.Context, id string, action rules.Action) ([]Outcome, error) {
	return d.transact(ctx, func(p *plan) error {
		named, err := p.rules.Find(id)
		candidates := rules.Set{named}
		if action == rules.Detach && !errors.Is(err, rules.ErrAmbiguous) {
			candidates = append(candidates, p.detachedFrom(id)...)
		}
		for _, r := range candidates {
			for _, earlier := range slices.Backward(r.History) {
				if earlier.Action == action && !p.undone(earlier.ID) {
					p.revert(r, earlier.ID)
					return nil
				}
			}
		}
		return cmp.Or(err, fmt.Errorf("rule %s has no %s to undo", named.ID, action))
	})
}

// detachedFrom returns the rules that lost a quote whose id has this prefix.
func (p *plan) detachedFrom(prefix string) (found rules.Set) {
	named := func(quote string) bool { return workspace.HasIDPrefix(quote, prefix) }
	for _, r := range p.rules {
		if slices.ContainsFunc(r.History, func(d rules.Decision) bool { return slices.ContainsFunc(d.Detached, named) }) {
			found = append(found, r)
		}
	}
	return found
}

// revert plans an Undo of the decisions with these ids.
func (p *plan) revert(r rules.Rule, ids ...string) {
	d := p.decision(r, rules.Undo)
	d.Replaces = ids
	p.steps = append(p.steps, step{Outcome: Outcome{Rule: r, Was: r.Status, Decision: d}, needed: true})
}

// amend plans a Merge or a Detach, which replaces no decision.
func (p *plan) amend(r rules.Rule, d rules.Decision, needed bool) {
	d.Replaces = nil
	p.steps = append(p.steps, step{Outcome: Outcome{Rule: r, Was: r.Status, Decision: d}, needed: needed})
}

func (p *plan) undone(id string) bool {
	return slices.ContainsFunc(p.snapshot.Decisions, func(d rules.Decision) bool {
		return d.Action == rules.Undo && slices.Contains(d.Replaces, id)
	})
}
