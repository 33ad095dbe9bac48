package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/sluice/sluice/internal/contextrepo"
	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/workspace"
)

// ErrNotRecorded reports that the files were changed and the store was not.
var ErrNotRecorded = errors.New("the rules are published, but trace will not know where")

// Target is a place to publish to.
type Target struct {
	Kind Kind
	// Path is absolute. For Skill it is a repository's root, or the user's home.
	Path string
	// Scope is whose rules go to Instructions or Skill. The default is the repository that holds Path.
	Scope string
	// Tier is what Context gives the rules that have none. The default is the last one given.
	Tier contextrepo.Tier
}

// Options says how to publish.
type Options struct {
	// Write changes the files. Force also replaces a block that was edited by hand
	// or written from another store.
	Write, Force bool
	// Getenv finds the agents' home folders.
	Getenv func(string) string
	// Label spells a file's path in a diff.
	Label func(path string) string
	// Report is given the masked plans, once they are applied if Write is set. It
	// returns an error if they did not reach the person.
	Report func([]*Plan) error
}

// Run publishes to targets, and records that in the store. If one is refused, all are.
func Run(ctx context.Context, ws *workspace.Workspace, o Options, targets ...Target) error {
	return transact(ctx, ws, o, func(p *publisher) error {
		for _, target := range targets {
			plan, err := p.plan(ctx, target)
			if err != nil {
				return err
			}
			p.plans = append(p.plans, plan)
		}
		return nil
	})
}

// transact makes plans under the store's lock, and carries them out.
func transact(ctx context.Context, ws *workspace.Workspace, o Options, makePlans func(*publisher) error) error {
	run := func(tx *workspace.Tx) error {
		snapshot, err := ws.Read()
		if err == nil {
			err = snapshot.CheckLedger()
		}
		if err != nil {
			return err
		}
		p := &publisher{Snapshot: snapshot, ws: ws, force: o.Force, getenv: o.Getenv}
		if err := makePlans(p); err != nil {
			return err
		}
		return p.carryOut(ctx, tx, o)
	}
	// A store that does not exist has nothing to lock, and is not created here.
	if o.Write && ws.Exists() {
		return ws.Update(ctx, run)
	}
	return run(nil)
}

func (p *publisher) plan(ctx context.Context, t Target) (plan *Plan, err error) {
	switch {
	case t.Scope != "":
	case t.Kind == Instructions:
		t.Scope, err = p.scopeOf(ctx, filepath.Dir(t.Path))
	case t.Kind == Skill:
		t.Scope, err = p.scopeOf(ctx, t.Path)
	}
	if err != nil {
		return nil, err
	}
	switch t.Kind {
	case Instructions:
		plan, err = p.instructions(t.Path, t.Scope)
	case Context:
		plan, err = p.context(t.Path, t.Tier)
	case Memory:
		plan, err = p.memory(t.Path)
	case Skill:
		plan, err = p.skills(t.Path, t.Scope)
	default:
		err = fmt.Errorf("this sluice cannot publish %q; upgrade it", t.Kind)
	}
	if err != nil {
		return nil, err
	}
	return plan, cmp.Or(plan.protectCore(), plan.protectLinks(ctx))
}

// carryOut applies, reports and records the plans. tx is nil if there is nothing to record in.
func (p *publisher) carryOut(ctx context.Context, tx *workspace.Tx, o Options) error {
	// Whatever can still fail without harm comes before the first write.
	shown, records := make([]*Plan, len(p.plans)), map[*Plan]store.Publication{}
	for i, plan := range p.plans {
		publication, isNew, err := p.publication(plan)
		if err == nil {
			shown[i], err = p.show(plan, o.Label)
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if tx != nil && isNew && plan.NotRefreshed == "" {
			records[plan] = publication
		}
	}
	for i, plan := range p.plans {
		if !o.Write {
			break
		}
		if err := plan.apply(); err != nil && len(p.plans) == 1 {
			return err
		} else if err != nil {
			// Other places may have changed already, so the run must still be reported.
			if shown[i], err = p.show(plan.abandoned(err), o.Label); err != nil {
				return err
			}
			delete(records, plan)
		}
	}
	reportErr := o.Report(shown)
	for _, plan := range p.plans {
		// Commands that the person has not seen must come up again in the next run.
		if publication, ok := records[plan]; ok && (reportErr == nil || len(plan.Commands) == 0) {
			if err := tx.Publish(publication); err != nil {
				return fmt.Errorf("%w: %w", ErrNotRecorded, err)
			}
		}
	}
	return reportErr
}
