package observe

import (
	"cmp"
	_ "embed" // The word lists.
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/sluice/sluice/internal/english"
)

// class is a set of the parts that a word can play in a sentence.
type class uint64

// Classes that come from the lists in words/.
const (
	fillerWord class = 1 << iota
	joinWord
	sequenceWord
	reasonWord
	functionWord
	definiteWord
	deicticWord
	anaphorWord
	youWord
	weWord
	iWord
	askingWord
	auxiliaryWord
	modalWord
	negativeWord
	forbidWord
	ensureWord
	preferWord
	wishWord
	decideWord
	alwaysWord
	standingWord
	everyWord
	occasionWord
	recurringWord
	contrastWord
	fleetingWord
	hedgeWord
	reportWord
	ruleWord
	recordWord
	retractWord
	remindWord
	politeWord
	verdictWord
	waiveWord
	merelyWord
	calendarWord
	verbWord
	taskVerb
	mannerVerb
	mentalVerb
	processWord
	codeWord
	styleWord
	toolWord
	conductWord
	guardedWord
	screenWord
	productWord
	projectWord

	// The rest come from a token's shape.
	pluralForm
	gerundForm
	pastForm
	nameForm   // a path, an identifier or a mention
	numberForm // starts with a digit or #
	codeForm   // `inline code`
	quotedForm // "a quotation"
	maskForm   // [redacted:…]
	pauseForm  // punctuation inside a sentence
)

const (
	craftWord  = processWord | codeWord
	workWord   = craftWord | styleWord | toolWord | conductWord
	topicWord  = workWord | screenWord | productWord
	personWord = youWord | weWord | iWord
)

// entry is what the lexicon knows of one spelling.
type entry struct {
	class class
	// phrases are those that end in this word, longest first.
	phrases []phrase
}

// phrase is a run of words that acts as one, such as "from now on".
type phrase struct {
	text  string
	class class
	// hint is the last byte of the last word but one, for a quick mismatch.
	hint byte
}

// classNames are the names of the classes in the word lists, in the order of their bits.
const classNames = `filler join sequence reason function definite deictic anaphor you we i asking auxiliary modal negative
	forbid ensure prefer wish decide always standing every occasion recurring contrast fleeting hedge report rule record
	retract remind polite verdict waive merely calendar verb task manner mental process code style tool conduct guarded
	screen product project plural gerund past`

var (
	//go:embed words/grammar.txt
	grammarTable string
	//go:embed words/vocabulary.txt
	vocabularyTable string
)

// listedWords yields each word or phrase of a table, with the classes of its row.
func listedWords(table string) iter.Seq2[string, class] {
	return func(yield func(string, class) bool) {
		known := strings.Fields(classNames)
		for names, words := range english.Table(table) {
			var c class
			for name := range strings.FieldsSeq(names) {
				c |= 1 << slices.Index(known, name)
			}
			for word := range strings.FieldsSeq(words) {
				if !yield(strings.ReplaceAll(word, "_", " "), c) {
					return
				}
			}
		}
	}
}

type lexicon struct {
	words map[string]*entry
	// topics is by stem, so that "commits" and "committing" share the topic of "commit".
	topics map[string]class
}

// loadLexicon builds it on first use, so that verbs that observe nothing pay nothing.
var loadLexicon = sync.OnceValue(func() *lexicon {
	lex := &lexicon{make(map[string]*entry, 2048), make(map[string]class, 1024)}
	for _, text := range english.Negations() {
		lex.add(text, negativeWord|functionWord)
	}
	for text, c := range listedWords(grammarTable) {
		lex.add(text, c|functionWord)
	}
	for text, c := range listedWords(vocabularyTable) {
		first, _, phrase := strings.Cut(text, " ")
		lex.add(text, c|inflection(text)|inflection(first)&gerundForm)
		if !phrase && inflection(text) == 0 {
			lex.topics[english.Stem(text)] |= c & topicWord
		}
	}
	for text, e := range lex.words {
		if e.class&functionWord == 0 {
			e.class |= lex.inflected(text)
		}
	}
	return lex
})

func (lex *lexicon) entry(text string) *entry {
	if lex.words[text] == nil {
		lex.words[text] = &entry{class: inflection(text)}
	}
	return lex.words[text]
}

func (lex *lexicon) add(text string, c class) {
	cut := strings.LastIndexByte(text, ' ')
	last := lex.entry(text[cut+1:])
	if cut < 0 {
		last.class |= c
		if last.class&functionWord != 0 {
			last.class &^= (pluralForm | gerundForm | pastForm) &^ c
		}
		return
	}
	if i := slices.IndexFunc(last.phrases, func(p phrase) bool { return p.text == text }); i >= 0 {
		last.phrases[i].class |= c
		return
	}
	last.phrases = append(last.phrases, phrase{text, c, text[cut-1]})
	slices.SortStableFunc(last.phrases, func(a, b phrase) int { return cmp.Compare(len(b.text), len(a.text)) })
}

// classify returns a token's classes, and the phrases that it may end.
func (lex *lexicon) classify(t english.Token) (class, []phrase) {
	if e := lex.words[t.Text]; e != nil && t.Kind <= english.Number {
		return e.class, e.phrases
	}
	switch t.Kind {
	case english.Word:
		return lex.inflected(t.Text), nil
	case english.Name:
		return lex.compound(t.Text), nil
	case english.Code:
		program, _, _ := strings.Cut(t.Text, " ")
		return codeForm | lex.word(strings.ToLower(program))&(toolWord|styleWord|ruleWord), nil
	default:
		return shapes[t.Kind], nil
	}
}

var shapes = [...]class{english.Number: numberForm, english.Quotation: quotedForm, english.Mask: maskForm, english.Pause: pauseForm}

func (lex *lexicon) word(text string) class {
	if e := lex.words[text]; e != nil {
		return e.class
	}
	return lex.inflected(text)
}

// inflected returns the form and topic of an inflected word, and 0 for any other.
func (lex *lexicon) inflected(text string) class {
	form := inflection(text)
	if form == 0 {
		return 0
	}
	return form | lex.topics[english.Stem(text)]
}

// compound classes a name by its parts: "@docs/agents.md" holds rules, and
// "mocks/stubs" is two words rather than a path.
func (lex *lexicon) compound(name string) class {
	cut := strings.LastIndexAny(name, "/@")
	first, last := lex.word(name[:max(0, cut)]), lex.word(name[cut+1:])
	switch {
	case strings.HasSuffix(name, ".mdc") || last&ruleWord != 0 && strings.HasSuffix(name, ".md"):
		return ruleWord
	case first&^pluralForm != 0 && last&^pluralForm != 0:
		return (first | last) & (topicWord | pluralForm)
	}
	return nameForm
}

// inflection guesses a word's form from its ending.
func inflection(text string) class {
	n := len(text)
	switch {
	case n > 2 && text[n-1] == 's' && strings.IndexByte("siu'", text[n-2]) < 0:
		return pluralForm
	case n > 4 && text[n-3:] == "ing" && strings.ContainsAny(text[:n-3], "aeiouy"):
		return gerundForm
	case n > 3 && text[n-2:] == "ed" && text[n-3] != 'e':
		return pastForm
	}
	return 0
}
