// Package publish puts approved rules where agents read them, and traces a rule
// from the turns that stated it to the files that hold it.
//
// Publishing has two steps. A [Publisher] reads the target and makes a [Plan],
// which is all that a dry run does; [Plan.Apply] then writes it. Every refusal
// comes in the first step, so it leaves every file as it was.
package publish

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/redact"
)

// The refusals that a person can mend.
var (
	ErrEdited       = errors.New("was edited by hand")
	ErrDamaged      = errors.New("damaged markers")
	ErrConflict     = errors.New("the block is part of a merge conflict")
	ErrOtherStore   = errors.New("that this store never decided on")
	ErrRecordEdited = errors.New("is named like one of sluice's records, but sluice did not write these bytes")
)

// Publisher is a store as it stands, ready to be published or traced.
type Publisher struct {
	Store        store.Store
	Rules        rules.Set
	Decisions    []rules.Decision
	Publications []store.Publication
	Scanner      *redact.Scanner
	// Home is the user's home folder, which stored paths spell as ~.
	Home string
	// Force replaces a block that was edited by hand or written from another store.
	Force bool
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
// rules whose scope is wanted, in the order of their first decisions, which new
// evidence cannot shuffle. The plan learns of those that are held back.
func (p *Publisher) choose(plan *Plan, wanted func(scope string) bool) ([]approved, error) {
	var chosen []approved
	for _, r := range p.Rules {
		if !wanted(r.Scope) {
			continue
		}
		if r.Status == rules.Disputed {
			plan.skip(r.ID, NeedsPerson, "it is disputed: approve or reject it again")
		}
		if r.Status != rules.Approved {
			continue
		}
		approval := *r.Approval()
		// Older evidence can rename a rule and then be forgotten. The ledger keeps this id.
		r.ID = approval.Observations[0]
		clean, err := p.scan(plan, r.ID, r.Text, r.Scope, r.Expires, approval.By)
		if err != nil {
			return nil, err
		}
		if clean {
			chosen = append(chosen, approved{r, approval})
		}
	}
	slices.SortFunc(chosen, func(a, b approved) int {
		return cmp.Or(a.History[0].At.Compare(b.History[0].At), cmp.Compare(a.ID, b.ID))
	})
	return chosen, nil
}

// scan holds a rule back if a field of it has a credential. The store's secret
// rules may have grown since the rule was approved.
func (p *Publisher) scan(plan *Plan, id string, fields ...string) (clean bool, err error) {
	for i, field := range fields {
		fields[i] = flatten(field)
	}
	_, findings, err := p.Scanner.Redact(fields...)
	if len(findings) > 0 {
		plan.skip(id, NeedsPerson, fmt.Sprintf("it holds a possible credential (%s): reword or retire it", findings[0].Rule))
	}
	return len(findings) == 0, err
}

// rule finds the rule that was published under id, which later evidence may have renamed.
func (p *Publisher) rule(id string) (rules.Rule, bool) {
	i := slices.IndexFunc(p.Rules, func(r rules.Rule) bool { return slices.Contains(r.Members, id) })
	if i < 0 {
		return rules.Rule{}, false
	}
	return p.Rules[i], true
}

// wordings returns the rule that was published under id, as each of its approvals worded it.
func (p *Publisher) wordings(id string) []approved {
	r, _ := p.rule(id)
	var all []approved
	for _, d := range r.History {
		if d.Action == rules.Approve {
			r.ID, r.Text, r.Body, r.Expires = id, d.Text, d.Body, d.Expires
			all = append(all, approved{r, d})
		}
	}
	return all
}

// decided reports whether this store could have published id. A teammate's
// store, a mistyped --home and one that is behind on sync all fail this test.
func (p *Publisher) decided(id string) bool {
	if slices.ContainsFunc(p.Decisions, func(d rules.Decision) bool { return slices.Contains(d.Observations, id) }) {
		return true
	}
	r, ok := p.rule(id)
	return ok && len(r.History) > 0
}

// sameScope ignores case, as the hosts of repositories do.
func sameScope(a, b string) bool { return strings.EqualFold(a, b) }
