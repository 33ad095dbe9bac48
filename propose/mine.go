package propose

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sluice/sluice/attribution"
	"github.com/sluice/sluice/ingest"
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
	items := s.identify(readings, b.Now)
	switch s.Skip = cmp.Or(s.Skip, skip); {
	case s.Skip != "":
	case b.stored.forgotten.Sessions[s.ID]:
		s.Skip = Forgotten
	case !b.inWindow(s):
		s.Skip = OutsideWindow
	default:
		b.place(ctx, s, items)
	}
	if s.Skip != "" {
		items = nil
	}

	found, err := b.scan(s, readings, items)
	if err != nil || s.Skip != "" {
		return s, err
	}
	b.divide(s, items)
	if !b.Redact {
		if s.Blocked = found.blocking(s); s.Blocked != nil {
			s.Shares = nil
		}
	}
	return s, nil
}

func newSession(readings []*reading) *session {
	first := readings[0]
	s := &session{
		ID: first.sessionID, Agent: string(first.format), Producer: cmp.Or(first.producer, "github-copilot-cli"),
		Verified: first.format != ingest.Capture, Start: first.start, SourceHash: first.hash,
		Silent: first.silent, Dropped: tally{},
	}
	if !s.Verified {
		s.Agent = string(ingest.Copilot)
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

// identify gives every item its id, and returns each item once.
func (s *session) identify(readings []*reading, now time.Time) []*item {
	items := make([]*item, 0, len(readings[0].items))
	seen := make(map[string]*item, cap(items))
	for _, r := range readings {
		var places [ingest.Refused]int
		for _, it := range r.items {
			places[it.kind]++
			it.id = s.itemID(it, places[it.kind], seen)
			if seen[it.id] != nil {
				if it.isTurn() {
					s.Dropped[dropRepeated]++
				}
				continue
			}
			seen[it.id] = it
			items = append(items, it)
			if it.time.IsZero() {
				it.time = now.UTC()
			}
			if it.isTurn() {
				s.Times = append(s.Times, it.time.UnixMilli())
			}
		}
	}
	if !s.Verified {
		s.present = map[string]bool{}
		for id := range seen {
			s.present[id] = true
		}
	}
	return items
}

// itemID never depends on the text, of which a hash would let a masked password be guessed.
func (s *session) itemID(it *item, place int, seen map[string]*item) string {
	if it.eventID != "" && it.kind != ingest.Edit {
		return hashID(it.role(), it.eventID)
	}
	for ; ; place++ {
		id := hashID(it.role(), s.ID, strconv.FormatInt(it.time.UnixMilli(), 10), strconv.Itoa(place))
		// Captures of the same millisecond are different turns unless they say the same.
		if other := seen[id]; other == nil || other.text == it.text {
			return id
		}
	}
}

func hashID(parts ...string) string {
	var buf [160]byte
	joined := buf[:0]
	for _, part := range parts {
		joined = append(append(joined, part...), 0)
	}
	sum := sha256.Sum256(joined)
	return hex.EncodeToString(sum[:8])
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

// divide shares the scanned items out by repository, observes them whole, and only then cuts them.
func (b *batch) divide(s *session, items []*item) {
	var repositories []string
	for _, it := range items {
		if it.left == "" && it.isTurn() && !slices.Contains(repositories, it.anchor.Repository) {
			repositories = append(repositories, it.anchor.Repository)
		}
	}
	for _, repository := range repositories {
		sh := &share{Repository: repository}
		material := observe.Session{ID: s.ID, Agent: s.Agent, Verified: s.Verified}
		for _, it := range items {
			if it.left != "" || it.anchor.Repository != repository {
				continue
			}
			switch it.kind {
			case ingest.User:
				// "Until Friday" was meant in the person's own time zone.
				said := it.time.In(b.Now.Location())
				material.Turns = append(material.Turns, observe.Turn{ID: it.id, Text: it.text, Time: said, Anchor: it.anchor})
			case ingest.Command:
				material.Commands = append(material.Commands, observe.Command{ID: it.id, Text: it.text, Time: it.time, Anchor: it.anchor})
			case ingest.Edit:
				material.Edited = append(material.Edited, it.text)
			}
			if it.isTurn() {
				sh.add(it, b.Write || b.Show)
			}
		}
		sh.observations = observe.Observe(material)
		for i := range sh.observations {
			o := &sh.observations[i]
			o.Time, o.Quote = o.Time.UTC(), strings.Clone(o.Quote)
			// Recorded here, so that a clone under another name gives the same rules.
			o.General = o.General || repository == b.ownRepository()
		}
		s.Shares = append(s.Shares, sh)
	}
}

func (sh *share) add(it *item, withText bool) {
	t := store.Turn{ID: it.id, Role: it.role(), Time: it.time.Truncate(time.Millisecond), Anchor: it.anchor}
	if t.Text, t.Truncated = store.Cut(it.text); !withText {
		t.Text = ""
	}
	sh.turns = append(sh.turns, t)
	sh.Turns = append(sh.Turns, turnFacts{t.ID, t.Truncated, it.masks})
}
