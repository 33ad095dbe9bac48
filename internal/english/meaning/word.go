package meaning

import (
	"cmp"
	"strings"

	"github.com/sluice/sluice/internal/english"
)

// The weights of terms.
const (
	slightWeight = 1 // a word that fits almost any instruction, such as "write"
	commonWeight = 2 // a noun that people often leave out, such as "file"
	plainWeight  = 4
	namedWeight  = 6 // a tool, a style or an identifier
)

// word is one meaning. Inflections, synonyms and typos share it.
type word struct {
	id   Term
	role role
	// stem names the word in the same way in every Reader.
	stem   string
	weight int
	// known says that the lexicon lists the word and its synonyms.
	known    bool
	families []*family
	// phrases start with this word, longest first. A synonym is a phrase of one word.
	phrases []phrase
}

// telling says whether the word says enough to tie two sentences together.
func (w *word) telling() bool { return w.weight >= plainWeight }

// phrase is a run of words, and the words to read in its place.
type phrase struct{ from, to []*word }

// token is a word as it stands in a sentence.
type token struct {
	*word
	// quoted words are mentioned, not used: they negate and connect nothing.
	quoted bool
	// inflected marks what was typed with "-s" or "-ing".
	inflected bool
}

// tokens appends the words and marks of text to into. Quoted says that text is the inside of a span.
func (r *Reader) tokens(into []token, text string, quoted bool) []token {
	scanner := english.NewScanner(text)
	if quoted {
		scanner = english.NewFlatScanner(text)
	}
	asideEnd := 0
	for t, ok := scanner.Next(); ok && len(into) < maxTokens; t, ok = scanner.Next() {
		switch rest := text[t.End:]; {
		case t.Start < asideEnd, t.Text == ":" && !strings.HasPrefix(rest, " "):
		case t.Kind == english.Word && strings.HasPrefix(rest, "__") && r.lookUp(t.Text).role == content:
			into = append(into, token{word: r.lookUp(t.Text + "__"), quoted: quoted})
		case len(t.Text) == len("-s") && t.Text[0] == '-' && isLetters(t.Text[1:]):
			into = append(into, token{word: r.lookUp(t.Text), quoted: quoted})
		case t.Kind <= english.Number:
			for part := range english.Parts(t.Text) {
				into = append(into, token{r.lookUp(part), quoted, isInflected(part)})
			}
		case quoted:
		case t.Kind == english.Code && isLetters(t.Text) && t.Text != "" && r.lookUp(t.Text).weight == 0:
			into = append(into, token{word: r.stemmed(t.Text + "_keyword"), quoted: true})
		case t.Kind <= english.Mask:
			// A sentence that is all one quotation still negates and connects.
			start := len(into)
			into = r.tokens(into, t.Text, true)
			for i := start; i < len(into) && (t.Unclosed || start == 0 && len(rest) < 2); i++ {
				into[i].quoted = false
			}
		case t.Text == "(" && !strings.HasPrefix(rest, "no") && !strings.HasPrefix(rest, "never") && strings.Contains(rest, ")"):
			asideEnd = t.End + strings.IndexByte(rest, ')') + 1
		case t.Kind == english.Pause && !strings.ContainsAny(t.Text, ";；-–—"):
			into = append(into, token{word: r.comma})
		default:
			into = append(into, token{word: r.stop})
		}
	}
	return into
}

func isInflected(form string) bool {
	return strings.HasSuffix(form, "ing") || strings.HasSuffix(form, "s") && !strings.HasSuffix(form, "ss")
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isLetters(s string) bool {
	return !strings.ContainsFunc(s, func(c rune) bool { return c < 'a' || c > 'z' })
}

// lookUp returns the meaning of a word as it was typed.
func (r *Reader) lookUp(form string) *word {
	if w := r.forms[form]; w != nil {
		return w
	}
	bare := strings.ReplaceAll(strings.TrimSuffix(form, "'s"), "'", "")
	w := r.forms[bare]
	if w == nil {
		w = r.stemmed(bare)
	}
	r.forms[form] = w
	return w
}

// stemmed returns the word for a form's stem, making it if it is new.
func (r *Reader) stemmed(form string) *word {
	letters, base := isLetters(form), form
	if letters {
		base = english.Stem(form)
	}
	w := r.stems[base]
	if w == nil && letters && r.corrects {
		w = cmp.Or(r.misspelt(form, r.forms), r.misspelt(base, r.stems))
	}
	switch {
	case w != nil:
	case letters:
		w = r.newWord(content, plainWeight)
		r.learnSpelling(form, w)
		if base != form {
			r.learnSpelling(base, w)
		}
	case isDigit(form[0]):
		w = r.newWord(content, plainWeight)
		w.families = []*family{r.numbers}
	default:
		w = r.newWord(content, namedWeight)
	}
	r.stems[base], w.stem = w, cmp.Or(w.stem, base)
	return w
}

func (r *Reader) newWord(role role, weight int) *word {
	r.count++
	return &word{id: r.count - 1, role: role, weight: weight}
}

// rewrite replaces phrases and synonyms, appending the result to into.
func rewrite(into, tokens []token) []token {
	for len(tokens) > 0 {
		t, n := tokens[0], 1
		into = append(into, t)
		for _, p := range t.phrases {
			if startsWith(tokens, p.from) {
				into, n = into[:len(into)-1], len(p.from)
				for _, w := range p.to {
					into = append(into, token{w, t.quoted, tokens[n-1].inflected})
				}
				break
			}
		}
		tokens = tokens[n:]
	}
	return into
}

func startsWith(tokens []token, words []*word) bool {
	if len(tokens) < len(words) {
		return false
	}
	for i, w := range words {
		if tokens[i].word != w {
			return false
		}
	}
	return true
}
