// Package review owns a person's decisions on rules: it checks what they typed,
// works out the ledger entries that follow from it, and records them all or
// none. The commands, the queue file and the screen all go through one [Desk].
package review

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/redact"
)

// ErrLedger reports a ledger file that cannot be read, whose decision is therefore unknown.
var ErrLedger = errors.New("nothing can be decided while a ledger file is unreadable")

// Desk is where one person decides on one store's rules. It holds the store's
// lock only while it records, and reads the store afresh under it.
type Desk struct {
	Store   store.Store
	Scanner *redact.Scanner
	// By names the person.
	By  string
	Now func() time.Time
	// Waiting, if set, is called before a wait for the lock.
	Waiting func()
	// Warn, if set, is told of each store file that was left out.
	Warn func(store.Problem)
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
	// UnknownScope marks a typed scope that no rule's evidence comes from.
	UnknownScope bool
}

// Changed reports whether a decision was recorded.
func (o Outcome) Changed() bool { return o.Decision.ID != "" }

// Decide records the requests, all or none, and supersedes the rules that
// conflict with an approved one. With a seen that is not nil, it refuses to
// replace a decision that the person had not seen. A refusal is [Mistakes].
func (d *Desk) Decide(ctx context.Context, seen Seen, requests ...Request) ([]Outcome, error) {
	return d.transact(ctx, func(p *plan) error {
		p.seen = seen
		p.decide(requests)
		return p.mistakes.orNil()
	})
}

// Undo takes back what one call of Decide recorded, with one more decision.
func (d *Desk) Undo(ctx context.Context, step []Outcome) error {
	_, err := d.transact(ctx, func(p *plan) error { return p.undo(step) })
	return err
}

// transact fills a plan under the lock, and records it.
func (d *Desk) transact(ctx context.Context, fill func(*plan) error) ([]Outcome, error) {
	// Locking creates the store, which a refusal must not. A missing store has
	// no rule to decide on, so its plan is a refusal or empty.
	if _, err := os.Stat(d.Store.Dir); errors.Is(err, fs.ErrNotExist) {
		return nil, fill(d.newPlan(&store.Contents{}))
	}
	w, err := d.Store.Lock(ctx, d.Waiting)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	p, err := d.read()
	if err != nil {
		return nil, err
	}
	if err := fill(p); err != nil {
		return nil, err
	}
	return p.record(w)
}

// read returns an empty plan over the store as it is now.
func (d *Desk) read() (*plan, error) {
	contents, err := d.Store.Load()
	if err != nil {
		return nil, err
	}
	d.warn(contents.Problems)
	if problem, found := contents.LedgerProblem(); found {
		return nil, fmt.Errorf("%w: %s", ErrLedger, d.Store.Path(problem.Name))
	}
	return d.newPlan(contents), nil
}

func (d *Desk) warn(problems []store.Problem) {
	if d.Warn == nil {
		return
	}
	for _, problem := range problems {
		d.Warn(problem)
	}
}
