package publish

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/sluice/sluice/internal/workspace"
)

// ErrNotRecorded reports that the files were changed and the store was not.
var ErrNotRecorded = errors.New("the rules are published, but trace will not know where")

// Target is a place to publish to.
type Target struct {
	Kind Kind
	// Path is absolute.
	Path string
	// Scope is whose rules go to Instructions. The default is the repository that holds Path.
	Scope string
}

// Options says how to publish.
type Options struct {
	// Write changes the files. Force also replaces a block that was edited by hand
	// or written from another store.
	Write, Force bool
	// Label spells a file's path in a diff.
	Label func(path string) string
	// Report is given the masked plan, once it is applied if Write is set.
	Report func(*Plan) error
}

// Run publishes to a target, and records that in the store.
func Run(ctx context.Context, ws *workspace.Workspace, target Target, o Options) error {
	run := func(tx *workspace.Tx) error {
		snapshot, err := ws.Read()
		if err == nil {
			err = snapshot.CheckLedger()
		}
		if err != nil {
			return err
		}
		p := &publisher{Snapshot: snapshot, ws: ws, force: o.Force}
		plan, err := p.plan(ctx, target)
		if err != nil {
			return err
		}
		return p.carryOut(ctx, tx, plan, o)
	}
	// A store that does not exist has nothing to lock, and is not created here.
	if o.Write && ws.Exists() {
		return ws.Update(ctx, run)
	}
	return run(nil)
}

func (p *publisher) plan(ctx context.Context, t Target) (plan *Plan, err error) {
	switch {
	case t.Kind == Context:
		return p.contextRepo(t.Path)
	case t.Kind == Memory:
		return p.memory(t.Path)
	case t.Scope == "":
		if t.Scope, err = scopeOf(ctx, filepath.Dir(t.Path)); err != nil {
			return nil, err
		}
	}
	return p.instructions(t.Path, t.Scope)
}

// carryOut applies, reports and records a plan. tx is nil if there is nothing to record in.
func (p *publisher) carryOut(ctx context.Context, tx *workspace.Tx, plan *Plan, o Options) error {
	// Whatever can still fail without harm comes before the first write.
	publication, isNew, recordErr := p.publication(plan)
	shown, err := p.show(plan, o.Label)
	if err = errors.Join(recordErr, err, ctx.Err()); err == nil && o.Write {
		err = plan.apply()
	}
	if err != nil {
		return err
	}
	reportErr := o.Report(shown)
	if tx != nil && isNew {
		if err := tx.Publish(publication); err != nil {
			return fmt.Errorf("%w: %w", ErrNotRecorded, err)
		}
	}
	return reportErr
}
