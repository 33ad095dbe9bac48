package propose

import (
	"maps"
	"slices"
	"strconv"

	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/internal/store"
)

var observerVersion, _ = strconv.Atoi(observe.Version) // a constant number

// observations returns the observations files that bring the store up to date with
// a session: one for each repository in which they have changed.
func (p *planner) observations(s *session) []*store.ObservationFile {
	current := p.stored.bySession[s.ID].observations
	found := map[string][]observe.Observation{}
	var repositories []string
	for _, pt := range s.Parts {
		repositories = append(repositories, pt.Repository)
		// What a fork copied belongs to its parent, and is forgotten with that.
		found[pt.Repository] = slices.DeleteFunc(pt.observations, func(o observe.Observation) bool {
			owner := p.owner(o.TurnID)
			return owner != "" && owner != s.ID
		})
		pt.observations = nil // so that they are freed once written
	}
	for _, file := range current {
		// A repository that this run did not look at keeps what it has.
		if r := file.Repository; !slices.Contains(repositories, r) && p.inProject(r) && !p.ws.Settings.Exclude.Match(r) {
			repositories = append(repositories, r)
		}
	}

	var files []*store.ObservationFile
	for _, repository := range repositories {
		if next, changed := s.nextObservations(repository, found[repository], current); changed {
			files = append(files, &next)
		}
	}
	return files
}

// nextObservations merges what was just found with what the store has for a repository.
func (s *session) nextObservations(repository string, found []observe.Observation, current []*store.ObservationFile) (next store.ObservationFile, changed bool) {
	next = store.ObservationFile{SessionID: s.ID, Repository: repository, Verified: s.Verified, Observer: observerVersion, Observations: found}
	var before []observe.Observation
	byID := map[string]observe.Observation{}
	for _, file := range current {
		if file.Repository != repository {
			continue
		}
		if file.Observer > observerVersion {
			return next, false // a later release read it, and nothing from this one replaces that
		}
		next.Replaces = append(next.Replaces, file.Name)
		changed = changed || file.Verified != s.Verified
		for _, o := range file.Observations {
			if _, ok := byID[o.ID]; !ok {
				byID[o.ID], before = o, append(before, o)
			}
		}
	}
	for i := range found {
		if o := &found[i]; byID[o.ID].ID != "" {
			old := byID[o.ID]
			o.Anchor = old.Anchor
			if hasMoreMasks(old.Quote, o.Quote) {
				o.Quote = old.Quote
			}
			// These depend on the machine: its time zone, and what its store is called.
			if old.Observer == o.Observer {
				o.Expires, o.General = old.Expires, old.General
			}
			delete(byID, o.ID)
		}
	}
	for _, o := range before {
		if _, unmatched := byID[o.ID]; unmatched && !s.covers(o.TurnID, o.Time) {
			next.Observations = append(next.Observations, o)
		}
	}
	return next, changed || !sameObservations(before, next.Observations)
}

// sameObservations reports whether a and b hold the same, in any order.
func sameObservations(a, b []observe.Observation) bool {
	if len(a) == 0 || len(b) == 0 {
		return len(a) == len(b)
	}
	set := func(list []observe.Observation) map[observe.Observation]bool {
		members := make(map[observe.Observation]bool, len(list))
		for _, o := range list {
			o.Time = o.Time.UTC()
			members[o] = true
		}
		return members
	}
	return maps.Equal(set(a), set(b))
}
