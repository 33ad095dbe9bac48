package publish

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/sluice/sluice/internal/store"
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
		isNew = isNew || !slices.Equal(last.Rules, plan.held)
	}
	return next, isNew, err
}

// place is the part of a publication that says where.
func (p *publisher) place(plan *Plan) (store.Publication, error) {
	place := store.Publication{Kind: string(plan.Kind), Path: p.abbreviate(plan.Path), Scope: plan.Scope}
	err := p.ws.Scanner.Mask(&place.Path, &place.Scope)
	return place, err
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
