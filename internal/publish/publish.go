// Package publish puts approved rules where agents read them, and traces a rule
// from the turns that stated it to the files that hold it.
//
// [Run] reads a target and plans its changes, which is all that a dry run does,
// and then applies the plan. Every refusal comes from planning, so it leaves
// every file as it was.
package publish

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/contextrepo"
	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/workspace"
)

// The refusals that a person can mend.
var (
	ErrEdited       = errors.New("was edited by hand")
	ErrDamaged      = errors.New("damaged markers")
	ErrConflict     = errors.New("the block is part of a merge conflict")
	ErrNoScope      = errors.New("cannot tell whose rules belong there")
	ErrTextLink     = errors.New("is how git checked out a symbolic link")
	ErrOtherStore   = errors.New("that this store never decided on")
	ErrRecordEdited = errors.New("is named like one of sluice's records, but sluice did not write these bytes")
)

// publisher plans and traces on one snapshot of the store.
type publisher struct {
	*workspace.Snapshot
	ws *workspace.Workspace
	// force replaces a block that was edited by hand or written from another store.
	force bool
	// refreshing is set if the run covers every place that was published to.
	refreshing bool
	getenv     func(string) string
	// plans are those made so far in this run, and not yet applied.
	plans []*Plan
}

// approved is a rule that may be published, with the decision that worded it.
type approved struct {
	rules.Rule
	approval rules.Decision
}

// sentence is the rule as one line of Markdown.
func sentence(r rules.Rule) string {
	if r.Expires != "" {
		return SafeLine(r.Text + " (until " + r.Expires + ")")
	}
	return SafeLine(r.Text)
}

// choose is the only way from the store to a target. It returns the approved
// rules that are wanted, in the order of their first decisions, which new
// evidence does not change. Those that are held back are added to plan.Skipped.
func (p *publisher) choose(plan *Plan, wanted func(*rules.Rule) bool) ([]approved, error) {
	var chosen []approved
	for _, r := range p.Rules() {
		if !wanted(&r) {
			continue
		}
		if r.Status == rules.Disputed {
			plan.skip(r.ID, needsPerson, "it is disputed: approve or reject it again")
		}
		if r.Status != rules.Approved {
			continue
		}
		if reason := whyUnfit(&r, plan.Kind); reason != "" {
			plan.skip(r.ID, byDesign, reason)
			continue
		}
		// Quotes are never published, and scanning them would be most of the work.
		bare := r
		bare.Evidence, bare.Counterexamples = nil, nil
		view, err := p.ws.View(bare)
		if err != nil {
			return nil, err
		}
		// A rule's id changes with its earliest evidence. The one in its approval does not.
		view.ID, view.Evidence = r.Approval().Observations[0], r.Evidence
		if clean, err := p.scan(plan, view.ID, r.Text, r.Scope, r.Body, r.About); err != nil {
			return nil, err
		} else if clean {
			chosen = append(chosen, approved{view, *view.Approval()})
		}
	}
	slices.SortFunc(chosen, func(a, b approved) int {
		return cmp.Or(a.History[0].At.Compare(b.History[0].At), cmp.Compare(a.ID, b.ID))
	})
	return chosen, nil
}

// whyUnfit says why an approved rule does not belong in a kind of target, if it does not.
func whyUnfit(r *rules.Rule, kind Kind) string {
	tier, _ := contextrepo.ParseTier(r.Tier) // an unknown tier is private
	switch {
	case r.Kind == rules.Workflow && kind != Skill:
		return "it is a workflow, for `sluice publish skill`"
	case kind == Context:
		return ""
	case r.About != "" && kind != Skill:
		return "it is about one subject, and only a context repo keeps subjects apart"
	case r.Tier != "" && tier == contextrepo.Private && r.Scope != rules.Personal:
		return "its tier is private, and a repository's files are shared"
	}
	return ""
}

// scan holds a rule back if masking would change what it says. The store's secret
// rules may have grown since the rule was approved.
func (p *publisher) scan(plan *Plan, id string, fields ...string) (clean bool, err error) {
	// Joining a field's lines can make or break a match, and either form may be written.
	for _, field := range fields {
		if line := plain.OneLine(field); line != field {
			fields = append(fields, line)
		}
	}
	_, findings, err := p.ws.Scanner.Redact(fields...)
	if len(findings) > 0 {
		plan.skip(id, needsPerson, fmt.Sprintf("it holds a possible credential (%s): reword or retire it", findings[0].Rule))
	}
	return len(findings) == 0, err
}

// rule finds the rule that was published under id, which later evidence may have renamed.
func (p *publisher) rule(id string) (rules.Rule, bool) {
	all := p.Rules()
	i := slices.IndexFunc(all, func(r rules.Rule) bool { return slices.Contains(r.Members, id) })
	if i < 0 {
		return rules.Rule{}, false
	}
	return all[i], true
}

// wordings returns the rule that was published under id, as each of its approvals worded it.
func (p *publisher) wordings(id string) []approved {
	r, _ := p.rule(id)
	var all []approved
	for _, d := range r.History {
		if d.Action == rules.Approve {
			r.ID, r.Text, r.Body, r.Expires, r.About = id, d.Text, d.Body, d.Expires, d.About
			all = append(all, approved{r, d})
		}
	}
	return all
}

// decided reports whether this store could have published id. A teammate's
// store, a mistyped --home and one that is behind on sync all fail this test.
func (p *publisher) decided(id string) bool {
	if slices.ContainsFunc(p.Decisions, func(d rules.Decision) bool { return slices.Contains(d.Observations, id) }) {
		return true
	}
	r, ok := p.rule(id)
	return ok && len(r.History) > 0
}

// sameScope ignores case, and the ways in which one repository can be spelt.
func sameScope(a, b string) bool {
	a, aRoutes := strings.CutPrefix(a, routesPrefix)
	b, bRoutes := strings.CutPrefix(b, routesPrefix)
	return aRoutes == bRoutes && anchor.SameRepository(a, b)
}
