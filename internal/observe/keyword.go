package observe

import (
	_ "embed" // The word list.
	"hash/fnv"
	"slices"
	"strings"

	"github.com/sluice/sluice/internal/english"
	"github.com/sluice/sluice/internal/english/meaning"
)

// Keyword is a content word of a clause, packed into one number: a hash of its
// stem, three flags and its weight.
type Keyword uint64

const (
	weightBits Keyword = 1<<3 - 1
	againstBit Keyword = 1 << 3
	routineBit Keyword = 1 << 4
	customBit  Keyword = 1 << 5
	flagBits           = weightBits | againstBit | routineBit | customBit

	// TellingWeight is the weight of a word that says what an instruction is about.
	TellingWeight = 4
	// maxKeywords bounds the keywords of one clause.
	maxKeywords = 14
	// PairDistance is how many places apart two keywords can be and still make a phrase.
	PairDistance = 3
)

// Word is the same for every form and synonym of a word.
func (k Keyword) Word() uint64 { return uint64(k &^ flagBits) }

// Weight is from 1, for a word such as "write" or a number, to TellingWeight.
func (k Keyword) Weight() int { return int(k & weightBits) }

// Against reports whether the clause bans or removes what the word names.
func (k Keyword) Against() bool { return k&againstBit != 0 }

// Specific reports whether the word is telling, and not one that any session has.
func (k Keyword) Specific() bool { return k&routineBit == 0 && k.Weight() == TellingWeight }

// NamesCustom reports whether the word is a tool, a style or a point of conduct,
// on which people have standing views.
func (k Keyword) NamesCustom() bool { return k&customBit != 0 }

// Keywords returns the keywords of a rule's text. It is safe for concurrent use.
func Keywords(text string) []Keyword {
	reader := analyzers.Get().(*keywordReader)
	defer analyzers.Put(reader)
	return reader.keywords(text)
}

func isChore(keywords []Keyword) bool { return !slices.ContainsFunc(keywords, Keyword.Specific) }

//go:embed words/requests.txt
var requestTable string

type keywordReader struct {
	reader  *meaning.Reader
	errands map[string]bool
	// flags is by stem.
	flags           map[string]Keyword
	practices, bans practiceIndex
}

func newKeywordReader() *keywordReader {
	r := &keywordReader{meaning.NewLiteralReader(), map[string]bool{}, map[string]Keyword{}, practiceIndex{}, practiceIndex{}}
	practices := 0
	for name, words := range english.Table(requestTable) {
		if name == practiceRow || name == faultRow || name == banRow {
			practices++
			r.addPractice(practices, name, words)
			continue
		}
		for word := range strings.FieldsSeq(words) {
			if name == "errand" {
				r.errands[strings.ReplaceAll(word, "_", " ")] = true
				continue
			}
			r.flag(word, routineBit)
		}
	}
	for word, c := range listedWords(vocabularyTable) {
		if c&(styleWord|toolWord|conductWord) != 0 {
			r.flag(word, customBit)
		}
	}
	return r
}

func (r *keywordReader) flag(word string, flag Keyword) {
	if found := r.reader.Keywords(word); len(found) == 1 {
		r.flags[found[0].Stem] |= flag
	}
}

func (r *keywordReader) keywords(text string) []Keyword {
	found := r.reader.Keywords(text)
	keywords := make([]Keyword, min(len(found), maxKeywords))
	for i, k := range found[:len(keywords)] {
		hash := fnv.New64a()
		_, _ = hash.Write([]byte(k.Stem)) // A hash never fails.
		keywords[i] = Keyword(hash.Sum64())<<6 | Keyword(min(k.Weight, TellingWeight)) | r.flags[k.Stem]
		if k.Against {
			keywords[i] |= againstBit
		}
	}
	return keywords
}
