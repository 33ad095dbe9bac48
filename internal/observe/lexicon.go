package observe

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"sync"
)

// class is a set of the parts that a word can play in a sentence.
type class uint64

// Classes that come from the lists in grammar.go and vocabulary.go.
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
	personWord = youWord | weWord | iWord
)

// entry is what the lexicon knows of one spelling.
type entry struct {
	// text is the usual spelling, in lower case.
	text  string
	class class
	// phrases are those that end in this word, longest first.
	phrases []phrase
}

// phrase is a run of words that acts as one, such as "from now on".
type phrase struct {
	text  string
	class class
	// hint ends the last word but one, and rules out most places at a glance.
	hint byte
}

// wordList gives a class to words. An underscore joins the words of a phrase.
type wordList struct {
	class class
	words string
}

type lexicon map[string]*entry

// english is built on first use, so that verbs that observe nothing pay nothing.
var english = sync.OnceValue(func() lexicon {
	lex := make(lexicon, 4096)
	for _, list := range grammar {
		for text := range strings.FieldsSeq(list.words) {
			lex.add(text, list.class|functionWord)
		}
	}
	for _, list := range vocabulary {
		for text := range strings.FieldsSeq(list.words) {
			first, _, _ := strings.Cut(text, "_")
			lex.add(text, list.class|inflection(text)|inflection(first)&gerundForm)
			if topic := list.class & (workWord | screenWord | productWord); topic != 0 && !strings.Contains(text, "_") {
				lex.addInflections(text, topic)
			}
		}
	}
	for right, wrong := range misspellings {
		for text := range strings.FieldsSeq(wrong) {
			lex[text] = lex.entry(right)
		}
	}
	return lex
})

func (lex lexicon) entry(text string) *entry {
	e := lex[text]
	if e == nil {
		e = &entry{text: text, class: inflection(text)}
		lex[text] = e
	}
	return e
}

func (lex lexicon) add(text string, c class) {
	words := strings.Split(text, "_")
	last := lex.entry(words[len(words)-1])
	if len(words) == 1 {
		last.class |= c
		if last.class&functionWord != 0 {
			last.class &^= (pluralForm | gerundForm | pastForm) &^ c
		}
		return
	}
	for _, w := range words {
		lex.entry(w)
	}
	text = strings.Join(words, " ")
	if i := slices.IndexFunc(last.phrases, func(p phrase) bool { return p.text == text }); i >= 0 {
		last.phrases[i].class |= c
		return
	}
	last.phrases = append(last.phrases, phrase{text, c, text[strings.LastIndexByte(text, ' ')-1]})
	slices.SortStableFunc(last.phrases, func(a, b phrase) int { return cmp.Compare(len(b.text), len(a.text)) })
}

// addInflections lets "commits" and "committing" share the topic of "commit".
// It makes some spellings that no one writes, which cost nothing.
func (lex lexicon) addInflections(text string, topic class) {
	stem, last := text[:len(text)-1], text[len(text)-1:]
	forms := []string{text + "s", text + "ing", text + "ed", text + last + "ing", text + last + "ed"}
	switch last {
	case "e":
		forms = []string{text + "s", stem + "ing", text + "d"}
	case "y":
		forms = append(forms[:3], stem+"ies", stem+"ied")
	case "h", "s", "x":
		forms = append(forms[1:3], text+"es")
	}
	for _, form := range forms {
		if e := lex.entry(form); e.class&functionWord == 0 {
			e.class |= topic
		}
	}
}

// compound classes a name by its parts: "@docs/agents.md" holds rules, and
// "mocks/stubs" is two words rather than a path.
func (lex lexicon) compound(name []byte) class {
	cut := bytes.LastIndexAny(name, "/@")
	last := lex[string(name[cut+1:])]
	if bytes.HasSuffix(name, []byte(".mdc")) || last != nil && last.class&ruleWord != 0 && bytes.HasSuffix(name, []byte(".md")) {
		return ruleWord
	}
	if first := lex[string(name[:max(0, cut)])]; first != nil && last != nil {
		return (first.class | last.class) & (workWord | screenWord | productWord | pluralForm)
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
