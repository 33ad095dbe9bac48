package meaning

import (
	"hash/fnv"
	"slices"
	"strings"

	"github.com/sluice/sluice/internal/english"
)

// These bound the work for one sentence. A rule that people can follow is far shorter.
const (
	maxTokens = 120
	maxClaims = 6
	maxTerms  = 20
)

// Reader reads sentences that are to be compared with each other. It takes the
// first spelling that it sees for the right one, so callers read in a fixed order.
type Reader struct {
	// forms are words as typed, stems their stems, and shortened those less a letter.
	forms, stems, shortened map[string]*word
	count                   Term
	comma, stop, withdraw   *word
	withdrawing             []*word
	numbers                 *family
	// corrects says that a new word may be taken for a typo of a known one.
	corrects bool

	typed, read []token
	parser      parser
}

// NewReader returns a Reader that knows the lexicon.
func NewReader() *Reader {
	r := NewLiteralReader()
	r.corrects = true
	return r
}

// StopCorrecting keeps the typos that the Reader has learnt, and has it correct
// no more. From then on the order of reading changes nothing.
func (r *Reader) StopCorrecting() { r.corrects = false }

// NewLiteralReader returns a Reader that corrects no typos in content words, so
// that what it makes of a text does not depend on what it has read before.
func NewLiteralReader() *Reader {
	r := &Reader{forms: make(map[string]*word, 1<<11), stems: make(map[string]*word, 1<<11), shortened: make(map[string]*word, 1<<13)}
	r.comma, r.stop, r.withdraw = r.newWord(comma, 0), r.newWord(stop, 0), r.newWord(withdraw, 0)
	r.numbers = &family{topic: r.newWord(content, 0).id, loose: true}
	for _, form := range english.Negations() {
		r.addGrammar(strings.ReplaceAll(form, "'", ""), "negator")
	}
	var withdrawing string
	for name, forms := range english.Table(grammarTable) {
		if name == "withdraw" {
			withdrawing = forms
			continue
		}
		for form := range strings.FieldsSeq(forms) {
			r.addGrammar(form, name)
		}
	}
	for meant, forms := range english.Table(phraseTable) {
		r.addPhrases(r.words(meant), strings.Split(forms, ","))
	}
	for about, rivals := range english.Table(rivalTable) {
		r.addFamily(about, rivals, false)
	}
	for about, rivals := range english.Table(qualityTable) {
		r.addFamily(about, rivals, true)
	}
	r.withdrawing = r.words(withdrawing)
	return r
}

func (r *Reader) words(text string) []*word {
	var words []*word
	for _, t := range r.tokens(nil, text, false) {
		words = append(words, t.word)
	}
	return words
}

// addGrammar adds a verb with its inflections, and any other word only as it is
// written: "not" must not claim "note", nor "off" "of".
func (r *Reader) addGrammar(form, row string) {
	switch role := roles[row]; role {
	case content:
		r.lookUp(form).weight = map[string]int{"slight": slightWeight, "common": commonWeight}[row]
	case reverser:
		w := r.lookUp(form)
		w.role, w.known = role, true
	case choose, prefer, place, keep, replace:
		w := r.lookUp(form)
		w.role, w.weight = role, 0
	default:
		w := r.newWord(role, 0)
		r.forms[form], w.stem = w, form
		r.learnSpelling(form, w)
	}
}

func (r *Reader) addPhrases(meant []*word, forms []string) {
	for _, w := range meant {
		w.known = true
	}
	for _, form := range forms {
		from := r.words(form)
		first := from[0]
		first.phrases = append(first.phrases, phrase{from, meant})
		slices.SortStableFunc(first.phrases, func(a, b phrase) int { return len(b.from) - len(a.from) })
	}
}

// Read reads one instruction.
func (r *Reader) Read(text string) *Sentence {
	r.typed = r.tokens(r.typed[:0], text, false)
	return r.sentence(text)
}

// ReadRetraction reads a sentence that is known to take something back. "Forget
// what I said about squashing" then opposes a rule for squashing or against it.
func (r *Reader) ReadRetraction(text string) *Sentence {
	r.typed = r.tokens(r.typed[:0], text, false)
	for i, t := range r.typed {
		if slices.Contains(r.withdrawing, t.word) {
			r.typed[i].word = r.withdraw
		}
	}
	return r.sentence(text)
}

func (r *Reader) sentence(text string) *Sentence {
	r.read = rewrite(r.read[:0], r.typed)
	s := &Sentence{claims: r.parser.parse(r.read), sides: sidesOf(text)}

	var topics [64]Term
	found := topics[:0]
	for i := range s.claims {
		c := &s.claims[i]
		note := func(topic Term) {
			c.mask |= 1 << (topic % 64)
			if !slices.Contains(found, topic) {
				found = append(found, topic)
			}
		}
		for _, t := range c.terms {
			s.weight += t.weight
			if t.telling() {
				if !slices.Contains(found, t.id) {
					s.Size++
				}
				note(t.id)
			}
			for _, f := range t.families {
				note(f.topic)
			}
		}
		s.Key = mix(s.Key + c.hash())
	}
	s.Topics = slices.Clone(found)
	s.vague = s.Size == 1 && r.pointsAfterVerb()
	if len(found) == 0 || s.vague || s.sides != (sides{}) || r.parser.clipped || len(r.typed) >= maxTokens {
		// The claims are not all that it says, so only the same text is the same.
		h := fnv.New64a()
		_, _ = h.Write([]byte(strings.ToLower(text))) // A hash never fails.
		s.Key = h.Sum64()
	}
	return s
}

// pointsAfterVerb reports whether an everyday word that was just read is followed by "it", "that" or the like.
func (r *Reader) pointsAfterVerb() bool {
	for i, t := range r.read[min(1, len(r.read)):] {
		if r.read[i].weight == plainWeight && (t.role == pronoun || t.stem == "this" || t.stem == "that" || t.stem == "these") {
			return true
		}
	}
	return false
}
