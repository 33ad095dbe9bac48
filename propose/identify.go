package propose

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"

	"github.com/sluice/sluice/ingest"
)

// identify gives every item its id, and returns each item once.
func (s *session) identify(readings []*reading) []*item {
	items := make([]*item, 0, len(readings[0].items))
	seen := make(map[string]bool, cap(items))
	var same captureIDs
	for _, r := range readings {
		var places [ingest.Refused]int
		for _, it := range r.items {
			places[it.kind]++
			// An id never depends on the text, of which a hash would let a masked password be guessed.
			if it.eventID != "" && it.kind != ingest.Edit {
				it.id = hashID(it.role(), it.eventID)
			} else {
				it.id = same.distinct(hashID(it.role(), s.ID, strconv.FormatInt(it.time.UnixMilli(), 10), strconv.Itoa(places[it.kind])), it.text)
			}
			if seen[it.id] {
				if it.isTurn() {
					s.Dropped[dropRepeated]++
				}
				continue
			}
			seen[it.id], items = true, append(items, it)
			if it.time.After(s.end) {
				s.end = it.time
			}
			if it.isTurn() && !it.time.IsZero() {
				s.Times = append(s.Times, it.time.UnixMilli())
			}
		}
	}
	if !s.Verified {
		s.present = seen
	}
	return items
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
