package publish

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
)

// instructions plans one scope's block in the file at an absolute path.
func (p *publisher) instructions(path, scope string) (*Plan, error) {
	d, err := p.readDocument(path)
	if err != nil {
		return nil, err
	}
	plan := newPlan(Instructions, d.path)
	plan.Scope = scope
	if dir, err := resolve(filepath.Dir(path)); err == nil && filepath.Join(dir, filepath.Base(path)) != d.path {
		plan.link = filepath.Join(dir, filepath.Base(path))
	}
	chosen, err := p.choose(plan, func(r *rules.Rule) bool { return sameScope(r.Scope, scope) })
	if err != nil {
		return nil, err
	}
	if len(chosen) > 0 {
		// The rules' own spelling keeps the block the same however the flag was typed.
		scope = chosen[0].Scope
	}
	if err := p.put(plan, d, newBlock(scope, instructionsHeading(scope), chosen, bullet)); err != nil {
		return nil, err
	}
	for _, r := range chosen {
		plan.hold(store.PublishedRule{ID: r.ID})
	}
	if len(chosen) > 0 {
		plan.Readers = p.checkReaders(plan, d, scope, plan.link)
	}
	for _, other := range d.blocks {
		if !sameScope(other.scope, scope) && !p.refreshing && p.isStale(other.block) {
			plan.warnf("%s:%d: the block for %s is out of date; publish that scope too", d.path, other.line, other.scope)
		}
	}
	return plan, nil
}

// isStale reports whether a block holds a rule that no longer belongs there, or
// one in a wording or spelling that sluice would no longer write.
func (p *publisher) isStale(b block) bool {
	scope, routes := strings.CutPrefix(b.scope, routesPrefix)
	return slices.ContainsFunc(b.ids, func(id string) bool {
		r, _ := p.rule(id)
		return p.decided(id) && (r.Status != rules.Approved || !sameScope(r.Scope, scope) || !routes && !b.holdsRule(r))
	})
}

func instructionsHeading(scope string) string {
	if scope == rules.Personal {
		return "Personal rules"
	}
	return "Rules for " + SafeLine(scope)
}
