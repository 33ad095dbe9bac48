package publish

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
)

// State is how a published rule stands in its file.
type State string

// The states of a place. All but Removed come from reading the file.
const (
	// Present is the approved wording.
	Present State = "present"
	// Outdated is an older wording, or a rule that no longer belongs there.
	Outdated State = "outdated"
	// Edited is a file that someone changed so that sluice would refuse it.
	Edited State = "edited"
	// Missing is a file that has lost the rule.
	Missing State = "missing"
	// Unchecked is a file that this machine does not have.
	Unchecked State = "unchecked"
	// Removed is a place that a later publish took the rule out of.
	Removed State = "removed"
)

// Place is somewhere that a rule was published.
type Place struct {
	Kind Kind `json:"kind"`
	// Path is what was given to publish, and File is the file that got the rule.
	Path  string    `json:"path"`
	File  string    `json:"file"`
	Scope string    `json:"scope,omitempty"`
	State State     `json:"state"`
	Since time.Time `json:"since"`
	Until time.Time `json:"until,omitzero"`
}

// places returns each unbroken period for which a rule was in one place, oldest first.
func (p *publisher) places(r rules.Rule) []Place {
	places := []Place{}
	var seen []store.Publication
	for _, publication := range p.Publications {
		if !slices.ContainsFunc(seen, func(other store.Publication) bool { return samePlace(publication, other) }) {
			seen = append(seen, publication)
			places = append(places, periods(r, p.history(publication))...)
		}
	}
	for i := range places {
		if place := &places[i]; place.State != Removed {
			place.State = p.verify(r, *place)
		}
	}
	slices.SortStableFunc(places, func(a, b Place) int { return a.Since.Compare(b.Since) })
	return places
}

func periods(r rules.Rule, history []store.Publication) []Place {
	var periods []Place
	held := false
	for _, publication := range history {
		i := slices.IndexFunc(publication.Rules, func(in store.PublishedRule) bool { return slices.Contains(r.Members, in.ID) })
		if i >= 0 && !held {
			periods = append(periods, Place{Kind: Kind(publication.Kind), Path: publication.Path, Scope: publication.Scope, Since: publication.At})
		}
		if i >= 0 {
			periods[len(periods)-1].File = path.Join(publication.Path, publication.Rules[i].File)
		} else if held {
			periods[len(periods)-1].State, periods[len(periods)-1].Until = Removed, publication.At
		}
		held = i >= 0
	}
	return periods
}

// verify compares what the store says of a place with the file itself.
func (p *publisher) verify(r rules.Rule, place Place) State {
	f, err := readFile(p.expand(place.File))
	if err != nil || !f.exists {
		return Unchecked
	}
	var state State
	if name := path.Base(place.File); place.Kind == Memory && recordName().MatchString(name) {
		state = verifyRecord(r, name, f)
	} else {
		state = p.verifyBlock(r, place, f)
	}
	if state == Present && r.Status != rules.Approved {
		return Outdated
	}
	return state
}

func verifyRecord(r rules.Rule, name string, f file) State {
	switch held, err := parseRecord(name, f); {
	case err != nil:
		return Edited
	case held.primary() != sentence(r) || held.Scope != r.Scope:
		return Outdated
	}
	return Present
}

func (p *publisher) verifyBlock(r rules.Rule, place Place, f file) State {
	scope, moved := place.Scope, false
	if place.Kind == Context {
		scope = rules.Personal
		moved = !slices.ContainsFunc(homes(), func(h home) bool { return h.target == homeOf(r) && strings.HasSuffix(place.File, h.file) })
	}
	d, err := parseDocument(f)
	b, found := d.find(scope)
	switch {
	case err != nil, found && p.edited(b.block):
		return Edited
	case !slices.ContainsFunc(b.ids, func(id string) bool { return slices.Contains(r.Members, id) }):
		return Missing
	case moved, !sameScope(scope, r.Scope), !b.holds("- "+sentence(r)+"\n") && !b.holds(decisionLabel+sentence(r)+"\n"):
		return Outdated
	}
	return Present
}
