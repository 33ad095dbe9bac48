package recall

import (
	"hash/fnv"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/sluice/sluice/internal/english"
)

// key is the hash of a term or a text. The index holds keys, and no text.
type key = uint64

func keyOf(text string) key {
	hash := fnv.New64a()
	hash.Write([]byte(text))
	return hash.Sum64()
}

// term is one searchable unit of a text.
type term struct {
	key key
	// weak marks a term that a query uses only if it has no other: a stop word,
	// or one character out of a run of Chinese or Japanese.
	weak bool
	// joined marks a term that covers several: a whole identifier, or a pair of characters.
	joined bool
	// position counts the terms before this one that are not joined.
	position int
	Span
}

// Span is a part of a text, in bytes.
type Span struct{ Start, End int }

// analyzer splits texts into terms. It remembers the words that it has stemmed,
// and is not safe for concurrent use.
type analyzer struct {
	words    map[string]term
	terms    []term
	position int
}

// analyze returns the terms of text, which are valid until the next call.
func (a *analyzer) analyze(text string) []term {
	a.terms, a.position = a.terms[:0], 0
	scanner := english.NewFlatScanner(text)
	for t, ok := scanner.Next(); ok; t, ok = scanner.Next() {
		switch span := (Span{t.Start, t.End}); {
		case t.Kind == english.Word && isPlain(t.Text) && !hasMixedCase(text[t.Start+1:t.End]):
			a.add(t.Text, span)
		case t.Kind == english.Word, t.Kind == english.Name, t.Kind == english.Number:
			a.addCompound(text, span)
		}
	}
	return a.terms
}

func isPlain(word string) bool {
	for i := range len(word) {
		if c := word[i]; (c < 'a' || c > 'z') && c != '\'' {
			return false
		}
	}
	return true
}

func hasMixedCase(text string) bool {
	return strings.ContainsFunc(text, unicode.IsUpper) && strings.ContainsFunc(text, unicode.IsLower)
}

func (a *analyzer) lookUp(word string) term {
	t, known := a.words[word]
	if !known {
		folded := fold(word)
		t = term{key: keyOf(english.Stem(folded)), weak: english.IsStopWord(folded)}
		if a.words == nil {
			a.words = map[string]term{}
		}
		a.words[strings.Clone(word)] = t
	}
	return t
}

func (a *analyzer) add(word string, at Span) {
	t := a.lookUp(word)
	t.position, t.Span = a.position, at
	a.terms = append(a.terms, t)
	a.position++
}

// addCompound adds the parts of a path, an identifier or the like. Parts that
// make one name are also joined, so that maxRetries, max_retries and MAXRETRIES meet.
func (a *analyzer) addCompound(text string, whole Span) {
	var name []Span
	endName := func() {
		if len(name) > 1 {
			at := Span{name[0].Start, name[len(name)-1].End}
			a.addJoined(strings.ReplaceAll(strings.ReplaceAll(text[at.Start:at.End], "_", ""), "-", ""), at, a.position-len(name))
		}
		name = name[:0]
	}
	for part, class := range parts(text, whole) {
		if class == unspaced || len(name) > 0 && strings.Trim(text[name[len(name)-1].End:part.Start], "_-") != "" {
			endName()
		}
		if class == unspaced {
			a.addCharacters(text, part)
			continue
		}
		// C++ and C# are not C.
		if rest := text[part.End:whole.End]; rest == "++" || rest == "#" {
			part.End = whole.End
		}
		a.add(text[part.Start:part.End], part)
		name = append(name, part)
	}
	endName()
}

func (a *analyzer) addJoined(word string, at Span, position int) {
	a.terms = append(a.terms, term{key: a.lookUp(word).key, joined: true, position: position, Span: at})
}

// addCharacters adds each character of a script that has no spaces, and each pair.
func (a *analyzer) addCharacters(text string, run Span) {
	previous := -1
	for start := run.Start; start < run.End; {
		end := start + norm.NFKC.NextBoundaryInString(text[start:run.End], true)
		a.add(text[start:end], Span{start, end})
		a.terms[len(a.terms)-1].weak = end-start < run.End-run.Start
		if previous >= 0 {
			a.addJoined(text[previous:end], Span{previous, end}, a.position-2)
		}
		previous, start = start, end
	}
}

type class int

const (
	separator class = iota
	lower
	upper
	digit
	unspaced
)

func classOf(r rune) class {
	switch {
	case r >= 'ก' && (unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai) || strings.ContainsRune("ーｰﾞﾟ", r)):
		return unspaced
	case unicode.IsUpper(r):
		return upper
	case unicode.IsDigit(r):
		return digit
	case english.IsWordRune(r):
		return lower
	}
	return separator
}

// parts splits text[whole] at punctuation, and where the script or the letter case changes.
func parts(text string, whole Span) iter.Seq2[Span, class] {
	return func(yield func(Span, class) bool) {
		start, last := whole.Start, separator
		for i, r := range text[whole.Start:whole.End] {
			at, class := whole.Start+i, classOf(r)
			if r >= utf8.RuneSelf && unicode.IsMark(r) {
				continue
			}
			if startsPart(last, class, text[at:whole.End]) {
				if last != separator && !yield(Span{start, at}, last) {
					return
				}
				start = at
			}
			last = class
		}
		if last != separator {
			yield(Span{start, whole.End}, last)
		}
	}
}

// startsPart reports whether a new part starts at the first character of rest.
func startsPart(last, next class, rest string) bool {
	switch {
	case last == separator, next == separator, (last == unspaced) != (next == unspaced):
		return true
	case next == upper && last == upper:
		// HTTPServer has two parts, but URLs has one.
		return len(rest) > 2 && classOf(rune(rest[1])) == lower && classOf(rune(rest[2])) == lower && rest[2] < utf8.RuneSelf
	}
	return next == upper && last == lower
}

// fold takes away letter case, width and the accents of Latin, Greek and Cyrillic letters.
func fold(word string) string {
	const firstAccent, lastAccent = '\u0300', '\u036f'
	return strings.Map(func(r rune) rune {
		if firstAccent <= r && r <= lastAccent {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(word))
}
