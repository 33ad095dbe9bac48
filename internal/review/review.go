// Package review owns a person's decisions on rules: it checks what they typed,
// works out the ledger entries that follow from it, and records them all or
// none. The commands, the queue file and the screen all go through one [Reviewer].
package review

import (
	"context"

	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/workspace"
)

// Reviewer records one person's decisions on one store's rules. It holds the
// store's lock only while it records, and reads the store afresh under it.
type Reviewer struct {
	*workspace.Workspace
	// By names the person.
	By string
	// Memory, if set, returns the memory records that can be decided.
	Memory func() []MemoryRecord
	// Written, if set, finds what instruction files already say.
	Written *Written

	// latest is the store as the last transaction left it, or nil if that failed.
	latest *workspace.Snapshot
}

// Request is one decision, as a person gave it.
type Request struct {
	// ID is any member's id, or a unique prefix of one.
	ID string
	// Action is Approve, Reject or Retire.
	Action rules.Action
	Typed  Typed
}

// Outcome is what became of one rule.
type Outcome struct {
	// Rule is the rule as it now stands, and Was its status before.
	Rule rules.Rule
	Was  rules.Status
	// Decision has no ID if the rule already stood so and nothing was written.
	Decision rules.Decision
	// Replaced is the wording of an approved rule that an added one restates.
	Replaced string
	// UnknownScope marks a typed scope that no rule's evidence comes from.
	UnknownScope bool
}

// Changed reports whether a decision was recorded.
func (o Outcome) Changed() bool { return o.Decision.ID != "" }

// Decide records the requests, all or none, and supersedes the rules that
// conflict with an approved one. If known is not nil, it refuses to
// replace a decision that is not in it. A refusal is [ValidationErrors].
func (d *Reviewer) Decide(ctx context.Context, known Known, requests ...Request) ([]Outcome, error) {
	return d.transact(ctx, func(p *plan) error {
		p.known = known
		p.decide(requests)
		return p.invalid.orNil()
	})
}

// Undo takes back what one call of Decide recorded, with one more decision.
func (d *Reviewer) Undo(ctx context.Context, step []Outcome) error {
	_, err := d.transact(ctx, func(p *plan) error { return p.undo(step) })
	return err
}

// transact fills a plan under the lock, and records it.
func (d *Reviewer) transact(ctx context.Context, fill func(*plan) error) (outcomes []Outcome, err error) {
	d.latest = nil
	// An update creates the store, which a refusal must not. If the plan holds
	// for an empty store, it is made again under the lock.
	if !d.Exists() {
		if p, err := d.fillPlan(fill); err != nil || len(p.steps) == 0 {
			return nil, err
		}
	}
	err = d.Update(ctx, func(tx *workspace.Tx) error {
		p, err := d.fillPlan(fill)
		if err == nil {
			outcomes, err = p.record(ctx, tx)
		}
		return err
	})
	return outcomes, err
}

func (d *Reviewer) fillPlan(fill func(*plan) error) (*plan, error) {
	snapshot, err := d.read()
	if err != nil {
		return nil, err
	}
	snapshot.Prepare()
	p := d.newPlan(snapshot)
	return p, fill(p)
}

func (d *Reviewer) newPlan(snapshot *workspace.Snapshot) *plan {
	return &plan{reviewer: d, snapshot: snapshot, rules: snapshot.Rules(), now: d.Now()}
}

// read returns the store as it is now, if its whole ledger is readable.
func (d *Reviewer) read() (*workspace.Snapshot, error) {
	snapshot, err := d.Read()
	if err != nil {
		return nil, err
	}
	return snapshot, snapshot.CheckLedger()
}
