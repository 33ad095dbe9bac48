package publish

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
)

// instructions plans one scope's block in the file at an absolute path.
func (p *publisher) instructions(path, scope string) (*Plan, error) {
	d, err := readDocument(path)
	if err != nil {
		return nil, err
	}
	plan := newPlan(Instructions, d.path)
	plan.Scope = scope
	chosen, err := p.choose(plan, func(s string) bool { return sameScope(s, scope) })
	if err != nil {
		return nil, err
	}
	if len(chosen) > 0 && scope != rules.Personal {
		// The rules' own spelling keeps the block the same however the flag was typed.
		scope = chosen[0].Scope
	}
	if err := p.put(plan, d, newBlock(scope, instructionsHeading(scope), chosen, bullet)); err != nil {
		return nil, err
	}
	for _, r := range chosen {
		plan.hold(store.PublishedRule{ID: r.ID})
	}
	for _, other := range d.blocks {
		stale := func(id string) bool {
			r, _ := p.rule(id)
			return p.decided(id) && (r.Status != rules.Approved || !sameScope(r.Scope, other.scope))
		}
		if !sameScope(other.scope, scope) && slices.ContainsFunc(other.ids, stale) {
			plan.warnf("%s:%d: the block for %s holds a rule that no longer belongs there; publish that scope too", d.path, other.line, other.scope)
		}
	}
	return plan, plan.protectCore()
}

func instructionsHeading(scope string) string {
	if scope == rules.Personal {
		return "Personal rules"
	}
	return "Rules for " + SafeLine(scope)
}

// scopeOf returns the repository that holds a folder, else
// rules.Personal. A checkout that git cannot read is an error, since personal
// rules must not land in a shared file by accident.
func scopeOf(ctx context.Context, dir string) (string, error) {
	dir, err := resolve(dir)
	if err != nil {
		return "", err
	}
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			checkout, err := anchor.Open(ctx, dir)
			if err == nil && checkout.Repository == "" {
				err = fmt.Errorf("the checkout %s has no usable name", dir)
			}
			if err != nil {
				return "", fmt.Errorf("%w: %w", ErrNoScope, err)
			}
			return checkout.Repository, nil
		}
		if dir == filepath.Dir(dir) {
			return rules.Personal, nil
		}
	}
}
