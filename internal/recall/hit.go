package recall

import (
	"cmp"
	"context"
	"slices"

	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/workspace"
)

// Hit is something that was found. Today's secret rules have masked all of it.
type Hit struct {
	Kind Kind
	Record
	// Role and Agent are a turn's.
	Role  store.Role
	Agent string
	// Unverified marks a prompt from a capture, which does not say who wrote it.
	Unverified bool
	// Truncated says that the store has only the start of a turn, or none of it.
	Truncated bool
	// Score compares the hits of one query.
	Score float64
	// Matches are the query's words in Text, in order.
	Matches []Span
}

func turnHit(t workspace.Turn) Hit {
	return Hit{
		Kind: Turn, Role: t.Role, Agent: t.Candidate.Agent, Unverified: t.Role == store.User && !t.Candidate.Verified,
		Truncated: (t.Truncated || t.Number == 0) && (t.Overflow == "" || t.Role != store.User),
		Record: Record{
			ID: t.ID, Project: t.Anchor.Repository, Text: t.Whole(), Time: t.Time,
			Anchor: *t.Anchor, SessionID: t.Candidate.SessionID, TurnID: t.ID,
		},
	}
}

// Transcript returns every stored turn of a session, oldest first.
func Transcript(ws *workspace.Workspace, snapshot *workspace.Snapshot, sessionID string) ([]Hit, error) {
	var hits []Hit
	for _, t := range snapshot.Transcript(sessionID).Turns {
		hits = append(hits, turnHit(t))
	}
	return workspace.Masked(ws.TurnScanner, hits)
}

// read fetches the entries from the store, and masks them. One that is no longer as it
// was indexed has no Kind.
func (s *search) read(ctx context.Context, entries []entry) ([]Hit, error) {
	var ids []string
	for _, e := range entries {
		if e.source.kind == Turn {
			ids = append(ids, e.ID)
		}
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	sessions, err := s.transcripts(ctx, ids)
	if err != nil {
		return nil, err
	}
	hits := make([]Hit, len(entries))
	for i, e := range entries {
		if e.source.kind != Turn {
			hits[i] = Hit{Kind: e.source.kind, Record: s.record(e)}
			continue
		}
		at, _ := slices.BinarySearch(ids, e.ID)
		if turns := sessions[at].Turns; e.place() < len(turns) && keyOf(turns[e.place()].Whole()) == e.row().text() {
			hits[i] = turnHit(turns[e.place()])
		}
	}
	return workspace.Masked(s.ws.TurnScanner, hits)
}

// hits returns the best of the ranked documents. Without terms, they have no score.
func (s *search) hits(ctx context.Context, rest []ranked, terms []term) ([]Hit, error) {
	var hits []Hit
	var a analyzer
	wanted, seen := map[key]bool{}, map[[3]string]bool{}
	for _, t := range terms {
		wanted[t.key] = true
	}
	byWordsOnly := len(terms) > 0 && (s.Embedder == nil || s.Degraded != nil)
	for len(hits) < s.Limit && len(rest) > 0 {
		var best []ranked
		best, rest = takeBest(rest, s.Limit-len(hits))
		entries := make([]entry, len(best))
		for i, r := range best {
			entries[i] = r.entry
		}
		batch, err := s.read(ctx, entries)
		if err != nil {
			return nil, err
		}
		for i, h := range batch {
			h.Matches = matches(a.analyze(h.Text), wanted)
			// A forked session repeats its parent's turns. A hit that matches only text
			// that is now masked is dropped, or a query could confirm a guess at a secret.
			identity := [3]string{string(h.Kind), h.Project, h.ID}
			if h.Kind == "" || seen[identity] || byWordsOnly && len(h.Matches) == 0 {
				continue
			}
			if seen[identity] = true; len(terms) > 0 {
				h.Score = best[i].score
			}
			hits = append(hits, h)
		}
	}
	return hits, nil
}

// matches returns where the wanted terms are. Those that touch are made one.
func matches(terms []term, wanted map[key]bool) []Span {
	terms = slices.DeleteFunc(terms, func(t term) bool { return !wanted[t.key] })
	slices.SortFunc(terms, func(a, b term) int { return cmp.Compare(a.Start, b.Start) })
	var spans []Span
	for _, t := range terms {
		if last := len(spans) - 1; last >= 0 && t.Start <= spans[last].End {
			spans[last].End = max(spans[last].End, t.End)
		} else {
			spans = append(spans, t.Span)
		}
	}
	return spans
}
