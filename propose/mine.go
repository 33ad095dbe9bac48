package propose

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	"github.com/sluice/sluice/attribution"
	"github.com/sluice/sluice/ingest"
	"github.com/sluice/sluice/internal/agent"
	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/internal/store"
)

// mine anchors, scans and observes the readings of one session, or skips them
// for the reason given. Only a failure of the scanner is an error.
func (b *batch) mine(ctx context.Context, readings []*reading, skip SkipReason) (*session, error) {
	slices.SortFunc(readings, func(x, y *reading) int {
		// Of two captures of one moment, the later has "-2" added to its name.
		return cmp.Or(x.start.Compare(y.start), len(x.file.Path)-len(y.file.Path), strings.Compare(x.file.Path, y.file.Path))
	})
	s := newSession(readings)
	_, inStore := b.stored.bySession[s.ID]
	items := s.identify(readings, inStore)
	switch s.Skip = cmp.Or(s.Skip, skip); {
	case s.Skip != "":
	case b.stored.forgotten.Sessions[s.ID]:
		s.Skip = Forgotten
	case !b.inWindow(s):
		s.Skip = OutsideWindow
	default:
		b.anchorItems(ctx, s, items)
	}
	if s.Skip != "" {
		items = nil
	}

	found, err := b.scan(s, readings, items)
	if err != nil || s.Skip != "" {
		return s, err
	}
	b.validate(s, items)
	if b.divide(s, items); len(s.Parts) == 0 {
		s.Skip = s.whyEmpty()
	}
	if !b.Redact {
		if s.Blocked = found.blocking(s); s.Blocked != nil {
			s.Parts = nil
		}
	}
	return s, nil
}

func newSession(readings []*reading) *session {
	first := readings[0]
	s := &session{
		ID: first.sessionID, Producer: first.producer,
		Verified: first.format != ingest.Capture, Start: first.start, SourceHash: first.hash,
		Project: first.project, Silent: first.silent, Dropped: dropCounts{},
	}
	if a, ok := agent.ForFormat(string(first.format)); ok {
		s.Agent, s.Producer = a.Name, cmp.Or(s.Producer, a.Logs.Producer)
	}
	hashes := sha256.New()
	for _, r := range readings {
		s.files = append(s.files, r.file)
		s.Dropped.add(r.dropped)
		s.Skip = cmp.Or(s.Skip, r.skip)
		hashes.Write([]byte(r.hash + "\n"))
	}
	if len(readings) > 1 {
		s.SourceHash = hex.EncodeToString(hashes.Sum(nil))
	}
	s.Grouped = s.Skip == ""
	return s
}

// whyEmpty names the reason why a session has no turn left.
func (s *session) whyEmpty() SkipReason {
	for _, cause := range []struct {
		dropped string
		reason  SkipReason
	}{
		{dropExcluded, Excluded}, {dropOtherProject, OtherProject}, {dropNoAnchors, NoAnchors},
		{dropForgotten, Forgotten}, {string(attribution.HeadlessRun), HeadlessRun},
	} {
		if s.Dropped[cause.dropped] > 0 {
			return cause.reason
		}
	}
	return NoTurns
}

// divide groups the scanned items by repository, observes them whole, and only then cuts them.
func (b *batch) divide(s *session, items []*item) {
	var repositories []string
	for _, it := range items {
		if it.dropped == "" && it.isTurn() && !slices.Contains(repositories, it.anchor.Repository) {
			repositories = append(repositories, it.anchor.Repository)
		}
	}
	for _, repository := range repositories {
		pt := &part{Repository: repository}
		input := observe.Session{ID: s.ID, Agent: s.Agent, Verified: s.Verified}
		for _, it := range items {
			if it.dropped != "" || it.anchor.Repository != repository {
				continue
			}
			switch it.kind {
			case ingest.User:
				// "Until Friday" was meant in the person's own time zone.
				said := it.time.In(b.Now.Location())
				input.Turns = append(input.Turns, observe.Turn{ID: it.id, Text: it.text, Time: said, Anchor: it.anchor})
			case ingest.Command:
				input.Commands = append(input.Commands, observe.Command{ID: it.id, Text: it.text, Time: it.time, Anchor: it.anchor})
			case ingest.Edit:
				input.Edited = append(input.Edited, it.text)
			}
			if it.isTurn() {
				pt.add(it)
			}
		}
		// A first run holds every session until it writes, so spare capacity is let go.
		pt.turns, pt.Turns, pt.observations = slices.Clone(pt.turns), slices.Clone(pt.Turns), slices.Clone(observe.Observe(input))
		for i := range pt.observations {
			o := &pt.observations[i]
			o.Time, o.Quote = o.Time.UTC(), strings.Clone(o.Quote)
			// Recorded here, so that a clone under another name gives the same rules.
			o.General = o.General || repository == b.ownRepository()
		}
		s.Parts = append(s.Parts, pt)
	}
}

func (pt *part) add(it *item) {
	t := store.Turn{ID: it.id, Role: it.role(), Time: it.time.Truncate(time.Millisecond)}
	if last := len(pt.turns) - 1; last >= 0 && *pt.turns[last].Anchor == it.anchor {
		t.Anchor = pt.turns[last].Anchor
	} else {
		t.Anchor = new(it.anchor)
	}
	if t.Text, t.Truncated = store.Cut(it.text); t.Truncated {
		const reach = 128
		cut := len(t.Text)
		pt.cuts = append(pt.cuts, strings.Clone(it.text[max(0, cut-reach):min(len(it.text), cut+reach)]))
		if pt.overflow == nil {
			pt.overflow = map[string]string{}
		}
		if it.kind == ingest.User {
			pt.overflow[t.ID] = proseAfter(it.text, cut)
		} else {
			pt.overflow[t.ID] = strings.Clone(endOf(it.text[cut:], maxReplyEnd))
		}
	}
	pt.turns = append(pt.turns, t)
	pt.Turns = append(pt.Turns, turnFacts{t.ID, t.Truncated, it.masks})
}
