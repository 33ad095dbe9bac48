package rules

import (
	"cmp"
	"slices"
	"time"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/observe"
)

// captureLag is how far apart a log and a capture may date one turn: a capture
// is stamped when the reply ends.
const captureLag = 30 * time.Minute

// evidence returns the current observations of members that are oldest first, without
// what is only an echo: a copied turn, a reused template, a capture of a logged turn.
func evidence(members []*member) []*observe.Observation {
	if !slices.ContainsFunc(members, func(m *member) bool { return len(m.copies) != 1 || !m.Verified }) {
		return loggedEvidence(members)
	}
	var all []*observe.Observation
	perSession := map[string]int{}
	logged := map[string][]time.Time{}
	for _, m := range members {
		for _, o := range m.copies {
			all = append(all, o)
			perSession[o.SessionID]++
			if o.Verified {
				logged[o.Quote] = append(logged[o.Quote], o.Time)
			}
		}
	}
	// A shared turn goes to the session that has the most to say, so that a
	// resumed session and the one it copied do not count as two.
	slices.SortStableFunc(all, func(a, b *observe.Observation) int {
		if c := cmp.Or(trueFirst(a.Verified, b.Verified), a.Time.Compare(b.Time)); c != 0 {
			return c
		}
		return cmp.Or(cmp.Compare(perSession[b.SessionID], perSession[a.SessionID]), cmp.Compare(a.SessionID, b.SessionID))
	})

	type mark struct{ kind, value string }
	taken := make(map[mark]bool, 2*len(all))
	kept := make([]*observe.Observation, 0, len(all))
	for _, o := range all {
		echo := !o.Verified && slices.ContainsFunc(logged[o.Quote], func(t time.Time) bool { return t.Sub(o.Time).Abs() <= captureLag })
		for _, k := range [...]mark{{"id", o.ID}, {"turn", o.TurnID}, {"template", o.Template}} {
			if k.value != "" {
				echo = echo || taken[k]
				taken[k] = true
			}
		}
		if !echo {
			kept = append(kept, o)
		}
	}
	slices.SortStableFunc(kept, func(a, b *observe.Observation) int { return a.Time.Compare(b.Time) })
	return kept
}

// loggedEvidence is evidence for the usual case, in which each member has one
// copy, from a log. Members of one turn have one time, so they are adjacent.
func loggedEvidence(members []*member) []*observe.Observation {
	kept := make([]*observe.Observation, 0, len(members))
	templates := map[string]bool{}
	for _, m := range members {
		echo := m.Template != "" && templates[m.Template]
		for i := len(kept) - 1; i >= 0 && !echo && kept[i].Time.Equal(m.Time); i-- {
			echo = kept[i].TurnID == m.TurnID
		}
		if m.Template != "" {
			templates[m.Template] = true
		}
		if !echo {
			kept = append(kept, m.Observation)
		}
	}
	return kept
}

func countSessions(observations []*observe.Observation) int {
	seen := make(map[string]bool, len(observations))
	for _, o := range observations {
		seen[o.SessionID] = true
	}
	// A rule that was added from a checkout has evidence from no session.
	delete(seen, "")
	return len(seen)
}

// repositories names each one once, sorted, as it was first spelled. Two clones of
// one repository may spell its name differently.
func repositories(observations []*observe.Observation) []string {
	var names []string
	for i := range observations {
		name := observations[i].Anchor.Repository
		if !slices.Contains(names, name) && !slices.ContainsFunc(names, func(known string) bool { return anchor.SameRepository(known, name) }) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
