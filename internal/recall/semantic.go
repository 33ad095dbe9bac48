package recall

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/sluice/sluice/internal/english"
)

const (
	// passageBytes is how much text one vector stands for, in whole sentences. In
	// a longer passage, a sentence model loses what is mentioned only once.
	passageBytes = 150
	// longestSentence is where text with no sentence marks is cut.
	longestSentence = 4 * passageBytes
	// These bound the time for one text. Of a reply, only the opening is embedded.
	maxPassages, maxReplyPassages = 64, 2
	// embedBatch is how many texts are embedded, and then saved, at a time.
	embedBatch = 64
)

var errBadVectors = errors.New("the model's vectors are empty, or differ in number or length")

// similarity is a document's nearness to the query.
type similarity struct {
	entry
	cosine float64
}

// similarities returns the cosine between the query and each document's nearest
// passage. It embeds the texts that have no saved vector. What the settings exclude
// is given to no model, and so has no similarity.
func (s *search) similarities(ctx context.Context, c *corpus) ([]similarity, error) {
	text, err := s.maskedText()
	if err != nil {
		return nil, err
	}
	text = subject(text)
	query, err := s.Embedder.Embed(ctx, []string{text[:cutBefore(text, 2*longestSentence, passageBytes)]})
	if err != nil {
		return nil, err
	}
	if len(query) != 1 || len(query[0]) == 0 {
		return nil, errBadVectors
	}
	v := newVectors(s.ws.CacheDir(), s.forgotten, s.Embedder.ID(), query[0], c.size)
	v.load()

	var missing []entry
	similarities, queued, excluded := make([]similarity, 0, c.size), map[key]bool{}, map[string]bool{"": false}
	for e := range c.entries() {
		if _, known := excluded[e.repository()]; !known {
			excluded[e.repository()] = s.ws.Settings.Exclude.Match(e.repository())
		}
		if excluded[e.repository()] {
			continue
		}
		similarities = append(similarities, similarity{entry: e})
		if _, known := v.nearest[e.passages()]; !known && !queued[e.passages()] {
			missing, queued[e.passages()] = append(missing, e), true
		}
	}
	if err := s.embed(ctx, v, missing); err != nil {
		return nil, err
	}
	for i, e := range similarities {
		similarities[i].cosine = float64(v.nearest[e.passages()])
	}
	return similarities, nil
}

// passages identifies what is embedded of a document. Equal texts share their vectors.
func (e entry) passages() key {
	if e.row().reply() {
		return ^e.row().text()
	}
	return e.row().text()
}

func (s *search) embed(ctx context.Context, v *vectors, missing []entry) error {
	if len(missing) == 0 {
		return nil
	}
	s.saved(createVectors(v.path))
	for batch := range slices.Chunk(missing, embedBatch) {
		keys, texts, err := s.passagesOf(ctx, batch)
		if err != nil {
			return err
		}
		var rows []byte
		for start := 0; start < len(texts); start += 2 * embedBatch {
			part := texts[start:min(len(texts), start+2*embedBatch)]
			embedded, err := s.Embedder.Embed(ctx, part)
			if err != nil {
				return err
			}
			if len(embedded) != len(part) || slices.ContainsFunc(embedded, func(e []float32) bool { return len(e) != len(v.query) }) {
				return errBadVectors
			}
			for i, vector := range embedded {
				rows = appendRow(rows, keys[start+i], vector)
			}
		}
		size := vectorSize(len(v.query))
		for row := range slices.Chunk(rows, size) {
			v.compare(row)
		}
		s.saved(appendVectors(v.path, rows, size))
		if s.Progress != nil {
			s.Progress(int64(len(batch)), int64(len(missing)))
		}
	}
	return nil
}

// passagesOf returns the masked passages of the entries, each with its entry's key.
func (s *search) passagesOf(ctx context.Context, entries []entry) (keys []key, texts []string, err error) {
	hits, err := s.read(ctx, entries)
	if err != nil {
		return nil, nil, err
	}
	for i, e := range entries {
		most := maxPassages
		if e.row().reply() {
			most = maxReplyPassages
		}
		for _, passage := range splitPassages(hits[i].Text, most) {
			keys, texts = append(keys, e.passages()), append(texts, passage)
		}
	}
	return keys, texts, nil
}

// splitPassages returns the first passages of text.
func splitPassages(text string, most int) []string {
	var passages []string
	for text = strings.TrimSpace(text); text != "" && len(passages) < most; {
		end := passageEnd(text)
		passages, text = append(passages, strings.TrimSpace(text[:end])), strings.TrimSpace(text[end:])
	}
	return passages
}

// passageEnd returns the end of as many sentences as fit in a passage, and of one at least.
func passageEnd(text string) int {
	if len(text) <= passageBytes {
		return len(text)
	}
	end, limit := 0, cutBefore(text, longestSentence, passageBytes)
	scanner := english.NewFlatScanner(text[:limit])
	for t, ok := scanner.Next(); ok && (end == 0 || t.End <= passageBytes); t, ok = scanner.Next() {
		if endsSentence(t) {
			end = t.End
		}
	}
	return cmp.Or(end, limit)
}
