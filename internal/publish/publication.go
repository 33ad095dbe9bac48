package publish

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sluice/sluice/internal/contextrepo"
	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/workspace"
)

// publication returns what the store should record once a plan is applied, and
// false if it knows that already.
func (p *publisher) publication(plan *Plan) (store.Publication, bool, error) {
	next, err := p.place(plan)
	next.At, next.Rules = p.ws.Now(), plan.held
	standing := p.standing(next)
	// The lists differ without a change to any file after a run that died between the two writes.
	isNew := len(plan.Changes) > 0 || len(standing) == 0 && len(plan.held) > 0
	for _, last := range standing {
		next.Replaces = append(next.Replaces, last.ID)
		isNew = isNew || !slices.Equal(last.Rules, plan.held) || last.Tier != next.Tier
	}
	return next, isNew, err
}

// place is the part of a publication that says where.
func (p *publisher) place(plan *Plan) (store.Publication, error) {
	place := store.Publication{Kind: string(plan.Kind), Path: p.abbreviate(plan.Path), Link: p.abbreviate(plan.link), Tier: string(plan.Tier), Scope: plan.Scope}
	return workspace.Masked(p.ws.Scanner, place)
}

func samePlace(a, b store.Publication) bool {
	return a.Kind == b.Kind && a.Path == b.Path && sameScope(a.Scope, b.Scope)
}

// history returns the publications to a place, oldest first.
func (p *publisher) history(place store.Publication) []store.Publication {
	history := slices.DeleteFunc(slices.Clone(p.Publications), func(other store.Publication) bool { return !samePlace(place, other) })
	slices.SortStableFunc(history, func(a, b store.Publication) int { return a.At.Compare(b.At) })
	return history
}

// standing returns the publications to a place that no other replaces. Two
// machines that have not synced can leave more than one.
func (p *publisher) standing(place store.Publication) []store.Publication {
	history, replaced := p.history(place), map[string]bool{}
	for _, publication := range history {
		for _, id := range publication.Replaces {
			replaced[id] = true
		}
	}
	return slices.DeleteFunc(history, func(publication store.Publication) bool { return replaced[publication.ID] })
}

// latest returns the last publication to each place, in the order of their paths.
func (p *publisher) latest() []store.Publication {
	var latest []store.Publication
	for _, publication := range p.Publications {
		if !slices.ContainsFunc(latest, func(other store.Publication) bool { return samePlace(publication, other) }) {
			// A publication can be replaced only by a later one, so one always stands.
			standing := p.standing(publication)
			latest = append(latest, standing[len(standing)-1])
		}
	}
	slices.SortFunc(latest, func(a, b store.Publication) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Scope, b.Scope))
	})
	return latest
}

// lastTier is the tier that a context repo was last published with. Where two
// machines disagree, it is the higher.
func (p *publisher) lastTier(storedPath string) (tier contextrepo.Tier) {
	for _, last := range p.standing(store.Publication{Kind: string(Context), Path: storedPath}) {
		if last.Tier == "" {
			return ""
		}
		if next, _ := contextrepo.ParseTier(last.Tier); tier.Below(next) { // an unknown tier is private
			tier = next
		}
	}
	return tier
}

// abbreviate spells a path as it reads on any of the user's machines.
func (p *publisher) abbreviate(path string) string {
	resolved, _ := filepath.EvalSymlinks(p.ws.UserHome)
	for _, home := range []string{p.ws.UserHome, resolved} {
		if rel, ok := within(home, path); ok && filepath.IsAbs(home) {
			path = filepath.Join("~", rel)
			break
		}
	}
	return filepath.ToSlash(path)
}

// expand undoes abbreviate.
func (p *publisher) expand(path string) string {
	if rest, ok := strings.CutPrefix(path, "~"); ok {
		return filepath.Join(p.ws.UserHome, rest)
	}
	return filepath.FromSlash(path)
}
