package propose

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/sluice/sluice/ingest"
	"github.com/sluice/sluice/internal/agent"
	"github.com/sluice/sluice/internal/store"
)

// withdrawal returns the file that brings a session's withdrawn turns up to date,
// or nil. A stored turn is withdrawn if this reading found it to be a program's
// or a copy, or shows that it was rewound. It stands again if a reading keeps it.
func (p *planner) withdrawal(s *session) *store.Withdrawal {
	current := p.stored.bySession[s.ID]
	if len(current.candidates) == 0 {
		return nil
	}
	next := &store.Withdrawal{SessionID: s.ID, Repository: current.candidates[0].Anchor().Repository}
	before := map[string]bool{}
	for _, file := range current.withdrawals {
		if file.Name == "" {
			// Another log of this session planned it in this run, so it is extended.
			next = file
		} else {
			next.Replaces = append(next.Replaces, file.Name)
		}
		for _, id := range file.Turns {
			before[id] = true
		}
	}
	after := maps.Clone(before)
	for _, c := range current.candidates {
		for _, t := range c.Turns {
			switch {
			case c.Verified != s.Verified:
			case s.kept[t.ID] && p.originals[t.ID] == "":
				delete(after, t.ID)
			case s.kept[t.ID] || s.rejected[t.ID] || s.Grouped && s.covers(t.ID, t.Time):
				after[t.ID] = true
			}
		}
	}
	// A habit cites a command, which no candidate holds.
	for _, file := range current.observations {
		for _, o := range file.Observations {
			if !s.Grouped && s.rejected[o.TurnID] {
				after[o.TurnID] = true
			}
		}
	}
	if maps.Equal(before, after) {
		return nil
	}
	if next.Turns = slices.Sorted(maps.Keys(after)); slices.Contains(current.withdrawals, next) {
		return nil
	}
	return next
}

// covers reports whether the files that were read would have shown a turn, had
// it still stood. A session can have other files that this run did not see.
func (s *session) covers(turnID string, at time.Time) bool {
	switch a, known := agent.Lookup(s.Agent); {
	case !s.Verified:
		return s.kept[turnID]
	case known && a.Logs.Rewritten:
		// A rewind takes turns off the end of such a log.
		return true
	}
	return !at.Before(s.Start) && !at.After(s.end)
}

// reidentify gives a new id to a turn that was stored with a program's text
// around it, so that the stored one is withdrawn and the person's words are stored.
func (b *batch) reidentify(s *session, it *item) {
	stored, ok := b.stored.StoredTurn(it.id)
	if !ok || it.kind != ingest.User || stored.Text == "" {
		return
	}
	wrapped := len(it.text) < len(stored.Text) && (strings.Contains(stored.Text, it.text) || stored.Truncated && it.masks == 0)
	if !wrapped {
		return
	}
	id := hashID(it.id, "unwrapped")
	if s.kept != nil {
		delete(s.kept, it.id)
		s.kept[id], s.rejected[it.id] = true, true
	}
	it.id = id
}
