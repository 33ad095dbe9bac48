package rules

import (
	"cmp"
	"slices"

	"github.com/sluice/sluice/internal/observe"
)

// member is one observation id, with every copy of it that the input holds.
type member struct {
	// Observation is the copy that stands for the rest.
	*observe.Observation
	// copies are the current ones, one for each session. A retracted member has none.
	copies []*observe.Observation
	// added marks the stand-in for a turn from which a person added a rule.
	added bool
	group *group
}

// gather returns the input's members, oldest first, and an index by id.
func gather(in Input, decisions []Decision) ([]member, map[string]*member) {
	type source struct {
		*observe.Observation
		current, added bool
	}
	sources := make([]source, 0, len(in.Observations)+len(in.Retracted))
	for i := range in.Observations {
		sources = append(sources, source{Observation: &in.Observations[i], current: true})
	}
	for i := range in.Retracted {
		sources = append(sources, source{Observation: &in.Retracted[i]})
	}
	for _, d := range decisions {
		if d.Adds() {
			sources = append(sources, source{Observation: d.standIn(), current: true, added: true})
		}
	}
	slices.SortFunc(sources, func(a, b source) int {
		if c := a.Time.Compare(b.Time); c != 0 {
			return c
		}
		return cmp.Or(cmp.Compare(a.ID, b.ID), trueFirst(a.current, b.current), compareCopies(a.Observation, b.Observation))
	})

	members := make([]member, 0, len(sources))
	byID := make(map[string]*member, len(sources))
	for _, s := range sources {
		m := byID[s.ID]
		if m == nil {
			members = append(members, member{Observation: s.Observation})
			m = &members[len(members)-1]
			byID[s.ID] = m
		}
		m.added = m.added || s.added
		inSession := func(o *observe.Observation) bool { return o.SessionID == s.SessionID }
		if s.current && !slices.ContainsFunc(m.copies, inSession) {
			m.copies = append(m.copies, s.Observation)
			m.Observation = m.copies[0]
		}
	}
	return members, byID
}

// standIn is the observation that a decision with an Origin cites.
func (d Decision) standIn() *observe.Observation {
	return &observe.Observation{
		ID: d.Observations[0], Kind: observe.Preference, Quote: d.Text,
		SessionID: d.Origin.SessionID, Agent: d.Origin.Agent, Verified: d.Origin.Verified,
		TurnID: d.Origin.TurnID, Time: d.Origin.Time, Anchor: d.Origin.Anchor,
	}
}

// compareCopies orders copies of one observation by everything in which two
// machines' readings can differ, so that the order of the input never shows.
func compareCopies(a, b *observe.Observation) int {
	return cmp.Or(
		trueFirst(a.Verified, b.Verified),
		cmp.Compare(a.SessionID, b.SessionID),
		cmp.Compare(len(b.Observer), len(a.Observer)), cmp.Compare(b.Observer, a.Observer),
		cmp.Compare(a.Anchor.Repository, b.Anchor.Repository), cmp.Compare(a.Anchor.Branch, b.Anchor.Branch),
		cmp.Compare(a.Anchor.Head, b.Anchor.Head), cmp.Compare(a.Anchor.Source, b.Anchor.Source),
		cmp.Compare(a.Quote, b.Quote), cmp.Compare(a.Expires, b.Expires), trueFirst(b.DocsOnly, a.DocsOnly),
	)
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
