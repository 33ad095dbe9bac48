package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sluice/sluice/internal/observe"
)

// member is one observation id, with every copy of it that the input holds. It
// does not change once made, so every replay of the ledger shares it.
type member struct {
	// Observation is the copy that stands for the rest.
	*observe.Observation
	// copies are the current ones, one for each session. A retracted member has none.
	copies []*observe.Observation
	// turn is nil if the turn is not stored.
	turn *Turn
	// points is the most that a clause of the quote has, or 0 if that is not known.
	points int
	// keywords are those of that clause, and reported is what [corpus.reported] says of them.
	keywords []observe.Keyword
	reported float64
	// overlaps are the other members that quote some of the same words of the turn.
	overlaps []*member
	// custom says that the quote names a tool, a style or a point of conduct.
	custom bool
	source source
}

// source says where a member came from.
type source uint8

const (
	fromCues   source = iota // an observations file
	fromModel                // a model's answer
	fromTurn                 // a clause of a stored turn, or a chain of habits
	fromPerson               // the decision that added a rule
)

func newMember(o *observe.Observation, from source, turn *Turn) *member {
	return &member{Observation: o, copies: []*observe.Observation{o}, source: from, turn: turn}
}

// isStrong reports whether the member is a rule even if it was said only once.
func (m *member) isStrong() bool { return !m.Weak && m.source != fromTurn }

// isHint reports whether the member is a complaint or a suggestion, and so does not say outright what it asks for.
func (m *member) isHint() bool { return m.Cue == reminderCue || m.Cue == suggestionCue }

func compareMembers(a, b *member) int {
	if c := a.Time.Compare(b.Time); c != 0 {
		return c
	}
	return cmp.Compare(a.ID, b.ID)
}

// gather returns the members of the wanted observations, oldest first, and an index by id.
func gather(in *Input, wanted func(*observe.Observation) bool) ([]*member, map[string]*member) {
	type entry struct {
		*observe.Observation
		nanos   int64
		current bool
		source  source
	}
	entries := make([]entry, 0, len(in.Observations)+len(in.Findings)+len(in.Retracted))
	add := func(list []*observe.Observation, current bool, from source) {
		for _, o := range list {
			if wanted(o) {
				entries = append(entries, entry{o, o.Time.UnixNano(), current, from})
			}
		}
	}
	add(in.Observations, true, fromCues)
	add(in.Findings, true, fromModel)
	add(in.Retracted, false, fromCues)
	slices.SortFunc(entries, func(a, b entry) int {
		if a.nanos != b.nanos {
			return cmp.Compare(a.nanos, b.nanos)
		}
		if c := cmp.Compare(a.ID, b.ID); c != 0 {
			return c
		}
		return cmp.Or(trueFirst(a.current, b.current), cmp.Compare(a.source, b.source), compareCopies(a.Observation, b.Observation))
	})

	memory, firsts := make([]member, len(entries)), make([]*observe.Observation, len(entries))
	members, byID := make([]*member, 0, len(entries)), make(map[string]*member, len(entries))
	for i, e := range entries {
		m := byID[e.ID]
		if m == nil {
			m = &memory[i]
			m.Observation, m.source = e.Observation, e.source
			members, byID[e.ID] = append(members, m), m
		}
		inSession := func(o *observe.Observation) bool { return o.SessionID == e.SessionID }
		if e.current && !slices.ContainsFunc(m.copies, inSession) {
			if m.copies == nil {
				m.copies = firsts[i : i : i+1]
			}
			m.copies = append(m.copies, e.Observation)
			m.Observation = m.copies[0]
		}
	}
	return members, byID
}

// locate notes the member's turn, and what the analysis of that says of the quote.
func (m *member) locate(turn *Turn, clauses []observe.Clause) {
	m.turn = turn
	for i := range clauses {
		if c := &clauses[i]; m.quotes(c.Start, c.End) {
			if c.Points > m.points {
				m.keywords = c.Keywords
			}
			m.points, m.custom = max(m.points, c.Points), m.custom || slices.ContainsFunc(c.Keywords, observe.Keyword.NamesCustom)
		}
	}
}

// quotes reports whether the member's quote shares some bytes of its turn with the span.
func (m *member) quotes(start, end int) bool {
	at := strings.Index(m.turn.Text, m.Quote)
	return at >= 0 && at < end && start < at+len(m.Quote)
}

// sharesWords reports whether two members of one turn quote some of the same words.
func (m *member) sharesWords(other *member) bool {
	if strings.Contains(m.Quote, other.Quote) || strings.Contains(other.Quote, m.Quote) {
		return true
	}
	if m.turn == nil {
		return false
	}
	at := strings.Index(m.turn.Text, other.Quote)
	return at >= 0 && m.quotes(at, at+len(other.Quote))
}

// standIn is the observation that a decision which adds a rule cites.
func (d *Decision) standIn() *observe.Observation {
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
		trueFirst(b.Weak, a.Weak), cmp.Compare(a.Key, b.Key), cmp.Compare(b.Draft, a.Draft),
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
