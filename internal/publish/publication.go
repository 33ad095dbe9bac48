package publish

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sluice/sluice/internal/store"
)

// Publication returns what the store should record once a plan is applied, and
// false if it knows that already.
func (p *Publisher) Publication(plan *Plan, now time.Time) (store.Publication, bool, error) {
	next, err := p.place(plan)
	next.At, next.Rules = now, plan.Rules
	standing := p.standing(next)
	// The lists differ without a change to any file after a run that died between the two writes.
	news := len(plan.Changes) > 0 || len(standing) == 0 && len(plan.Rules) > 0
	for _, last := range standing {
		next.Replaces = append(next.Replaces, last.ID)
		news = news || !slices.Equal(last.Rules, plan.Rules)
	}
	return next, news, err
}

// place is the part of a publication that says where.
func (p *Publisher) place(plan *Plan) (store.Publication, error) {
	place := store.Publication{Kind: string(plan.Kind), Path: p.abbreviate(plan.Path), Scope: plan.Scope}
	err := p.Scanner.Mask(&place.Path, &place.Scope)
	return place, err
}

func samePlace(a, b store.Publication) bool {
	return a.Kind == b.Kind && a.Path == b.Path && sameScope(a.Scope, b.Scope)
}

// history returns the publications to a place, oldest first.
func (p *Publisher) history(place store.Publication) []store.Publication {
	history := slices.DeleteFunc(slices.Clone(p.Publications), func(other store.Publication) bool { return !samePlace(place, other) })
	slices.SortStableFunc(history, func(a, b store.Publication) int { return a.At.Compare(b.At) })
	return history
}

// standing returns the publications to a place that no other replaces. Two
// machines that have not synced can leave more than one.
func (p *Publisher) standing(place store.Publication) []store.Publication {
	history, replaced := p.history(place), map[string]bool{}
	for _, publication := range history {
		for _, id := range publication.Replaces {
			replaced[id] = true
		}
	}
	return slices.DeleteFunc(history, func(publication store.Publication) bool { return replaced[publication.ID] })
}

// abbreviate spells a path as it reads on any of the user's machines.
func (p *Publisher) abbreviate(path string) string {
	resolved, _ := filepath.EvalSymlinks(p.Home)
	for _, home := range []string{p.Home, resolved} {
		if rel, ok := within(home, path); ok && filepath.IsAbs(home) {
			path = filepath.Join("~", rel)
			break
		}
	}
	return filepath.ToSlash(path)
}

// expand undoes abbreviate.
func (p *Publisher) expand(path string) string {
	if rest, ok := strings.CutPrefix(path, "~"); ok {
		return filepath.Join(p.Home, rest)
	}
	return filepath.FromSlash(path)
}
