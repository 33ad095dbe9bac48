package publish

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/workspace"
)

// Refresh publishes again to every place that the store records. A place that is
// refused, or is no longer there, costs only itself: its plan has NotRefreshed set.
func Refresh(ctx context.Context, ws *workspace.Workspace, o Options) error {
	return transact(ctx, ws, o, func(p *publisher) error {
		p.planRefresh(ctx)
		return nil
	})
}

// OutdatedFile is a published file that [Refresh] would change, or a place that it would refuse.
type OutdatedFile struct {
	Path string
	// Refusal says why a person must step in, if they must.
	Refusal string
}

// OutdatedFiles lists, masked, the published files on this machine that are out of date. It writes nothing.
func OutdatedFiles(ctx context.Context, ws *workspace.Workspace, snapshot *workspace.Snapshot, getenv func(string) string) ([]OutdatedFile, error) {
	if len(snapshot.Publications) == 0 {
		return nil, nil
	}
	if err := snapshot.CheckLedger(); err != nil {
		return nil, err
	}
	p := &publisher{Snapshot: snapshot, ws: ws, getenv: getenv}
	p.planRefresh(ctx)
	var files []OutdatedFile
	for _, plan := range p.plans {
		if plan.refusal != nil {
			files = append(files, OutdatedFile{plan.Path, plan.NotRefreshed})
		}
		for _, c := range plan.Changes {
			files = append(files, OutdatedFile{Path: c.File})
		}
	}
	slices.SortStableFunc(files, func(a, b OutdatedFile) int { return cmp.Compare(a.Path, b.Path) })
	return workspace.Masked(ws.Scanner, slices.Compact(files))
}

func (p *publisher) planRefresh(ctx context.Context) {
	p.refreshing = true
	for _, last := range p.latest() {
		target := Target{Kind: Kind(last.Kind), Path: p.expand(last.Path), Scope: last.Scope}
		plan := newPlan(target.Kind, target.Path)
		plan.Scope = target.Scope
		if linked, _ := resolve(p.expand(last.Link)); linked == target.Path { // "" matches nothing
			target.Path = p.expand(last.Link)
		}
		if plan.NotRefreshed = p.whyGone(last); plan.NotRefreshed == "" {
			if next, err := p.plan(ctx, target); err != nil {
				plan = plan.abandoned(err)
			} else {
				plan = next
			}
		}
		if plan.NotRefreshed == "" || plan.refusal != nil || len(last.Rules) > 0 {
			p.plans = append(p.plans, plan)
		}
	}
}

// whyGone says why a recorded place is no longer one, or returns "". The path may
// be another machine's, and a block that the person deleted must not come back unasked.
func (p *publisher) whyGone(last store.Publication) string {
	path := p.expand(last.Path)
	if Kind(last.Kind) == Instructions && len(last.Rules) == 0 {
		// Sluice took the block out itself, and perhaps the file.
		path = filepath.Dir(path)
	}
	if _, err := os.Stat(path); err != nil || !filepath.IsAbs(path) {
		return "it is not on this machine"
	}
	if Kind(last.Kind) == Instructions && len(last.Rules) > 0 {
		d, err := p.readDocument(path)
		if _, found := d.find(last.Scope); err == nil && !found {
			return "it no longer has the block"
		}
	}
	return ""
}
