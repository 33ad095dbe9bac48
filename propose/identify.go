package propose

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/sluice/sluice/ingest"
)

// eventKey is what an event's id is derived from. It never depends on the text,
// of which a hash would let a masked password be guessed.
type eventKey struct {
	kind     ingest.Kind
	eventID  string
	millis   int64
	position int
}

func (k eventKey) hasOwnID() bool { return k.eventID != "" && k.kind != ingest.Edit }

func (k eventKey) id(sessionID string) string {
	if k.hasOwnID() {
		return hashID(roleOf(k.kind), k.eventID)
	}
	return hashID(roleOf(k.kind), sessionID, strconv.FormatInt(k.millis, 10), strconv.Itoa(k.position))
}

// identify gives every item its id, and returns each item once.
func (s *session) identify(readings []*reading, inStore bool) []*item {
	items := make([]*item, 0, len(readings[0].items))
	seen := make(map[string]bool, cap(items))
	var same captureIDs
	for _, r := range readings {
		// Commands and edits are counted only now, since a refusal takes one back.
		var positions [ingest.Refused]int
		for _, it := range r.items {
			positions[it.kind]++
			key := eventKey{it.kind, it.eventID, it.time.UnixMilli(), cmp.Or(it.position, positions[it.kind])}
			if it.id = key.id(s.ID); !key.hasOwnID() {
				it.id = same.distinct(it.id, it.text)
			}
			if !seen[it.id] {
				seen[it.id], items = true, append(items, it)
				s.note(it)
			} else if it.isTurn() {
				s.Dropped[dropRepeated]++
			}
		}
	}
	if inStore {
		s.kept, s.rejected = seen, s.rejectedIDs(readings)
	}
	return items
}

func (s *session) note(it *item) {
	if it.time.After(s.end) {
		s.end = it.time
	}
	if it.isTurn() && !it.time.IsZero() {
		s.Times = append(s.Times, it.time.UnixMilli())
	}
	if it.imported {
		if s.imported == nil {
			s.imported = map[string]bool{}
		}
		// Its original may turn up in any later run.
		s.imported[it.id], s.volatile = true, true
	}
}

func (s *session) rejectedIDs(readings []*reading) map[string]bool {
	ids := map[string]bool{}
	// A store may hold an imported turn under its id without the session's in front.
	addUnqualified := func(key eventKey) {
		if rest, ok := strings.CutPrefix(key.eventID, s.ID+"/"); ok {
			ids[hashID(roleOf(key.kind), rest)] = true
		}
	}
	for _, r := range readings {
		for _, key := range r.rejected {
			ids[key.id(s.ID)] = true
			addUnqualified(key)
		}
		for _, it := range r.items {
			addUnqualified(eventKey{kind: it.kind, eventID: it.eventID})
		}
	}
	return ids
}

// captureIDs tells apart captures of the same millisecond, which are different turns
// unless they say the same.
type captureIDs struct {
	ids    map[[2]string]string
	counts map[string]int
}

func (t *captureIDs) distinct(id, text string) string {
	if t.ids == nil {
		t.ids, t.counts = map[[2]string]string{}, map[string]int{}
	}
	key := [2]string{id, text}
	if _, ok := t.ids[key]; !ok {
		t.ids[key] = id
		if t.counts[id]++; t.counts[id] > 1 {
			t.ids[key] = hashID(id, strconv.Itoa(t.counts[id]))
		}
	}
	return t.ids[key]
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
