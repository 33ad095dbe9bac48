package embed

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// tokenizer is BERT's WordPiece. Text that spells a special token is only text.
type tokenizer struct {
	ids                  map[string]int
	unknown, first, last int
	lowerCase            bool
}

func newTokenizer(vocabulary string, lowerCase bool) (*tokenizer, error) {
	t := &tokenizer{ids: make(map[string]int, strings.Count(vocabulary, "\n")), lowerCase: lowerCase}
	id := 0
	for line := range strings.Lines(vocabulary) {
		t.ids[strings.TrimRight(line, "\r\n")] = id
		id++
	}
	for _, special := range []struct {
		name string
		id   *int
	}{{"[UNK]", &t.unknown}, {"[CLS]", &t.first}, {"[SEP]", &t.last}} {
		var ok bool
		if *special.id, ok = t.ids[special.name]; !ok {
			return nil, fmt.Errorf("%s lacks the token %s", vocabularyFile, special.name)
		}
	}
	return t, nil
}

// encode returns the first tokens of text, between the two that enclose an input.
func (t *tokenizer) encode(text string, limit int) []int {
	ids := []int{t.first}
	for word := range strings.FieldsSeq(t.normalise(text)) {
		if ids = t.appendPieces(ids, word); len(ids) >= limit {
			break
		}
	}
	return append(ids[:min(len(ids), limit-1)], t.last)
}

// normalise puts spaces around each mark and ideograph, which are words of their own.
func (t *tokenizer) normalise(text string) string {
	if t.lowerCase {
		text = strings.ToLower(norm.NFD.String(text))
	}
	var out strings.Builder
	for _, r := range text {
		switch {
		case unicode.IsSpace(r):
			out.WriteByte(' ')
		case r == utf8.RuneError, unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co), t.lowerCase && unicode.Is(unicode.Mn, r):
		case unicode.IsPunct(r), r < utf8.RuneSelf && unicode.IsSymbol(r), r >= '㐀' && unicode.Is(unicode.Han, r):
			out.WriteString(" " + string(r) + " ")
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// appendPieces splits a word into the longest known pieces, from its start.
func (t *tokenizer) appendPieces(ids []int, word string) []int {
	const longestWord = 100
	if utf8.RuneCountInString(word) > longestWord {
		return append(ids, t.unknown)
	}
	before, prefix := len(ids), ""
	for end := len(word); word != ""; {
		id, known := t.ids[prefix+word[:end]]
		switch {
		case end == 0:
			return append(ids[:before], t.unknown)
		case known:
			ids, word, prefix = append(ids, id), word[end:], "##"
			end = len(word)
		default:
			end--
		}
	}
	return ids
}
