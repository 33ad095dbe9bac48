package observe

import (
	"strings"

	"github.com/sluice/sluice/internal/english"
)

// maxTokens bounds a sentence. What runs on for longer is not a rule.
const maxTokens = 96

// token is a word, a phrase, a pause or an opaque span, with its place in the line.
type token struct {
	// text is a word in lower case and standard spelling, or a span as it was typed.
	text       string
	class      class
	start, end int
}

func (t *token) is(c class) bool { return t.class&c != 0 }

// tokens is a run of tokens that can be read past either end.
type tokens []token

// noToken is what at returns past either end. It is never written to.
var noToken token

func (ts tokens) at(i int) *token {
	if uint(i) >= uint(len(ts)) {
		return &noToken
	}
	return &ts[i]
}

// skip returns the first place from i whose token has none of the classes.
func (ts tokens) skip(i int, c class) int {
	for ts.at(i).is(c) {
		i++
	}
	return i
}

// index returns the first place whose token has one of the classes, or -1.
func (ts tokens) index(c class) int {
	for i := range ts {
		if ts[i].is(c) {
			return i
		}
	}
	return -1
}

// count returns how many tokens have one of the classes.
func (ts tokens) count(c class) (n int) {
	for i := range ts {
		if ts[i].is(c) {
			n++
		}
	}
	return n
}

func (ts tokens) classes() (all class) {
	for i := range ts {
		all |= ts[i].class
	}
	return all
}

// sentence is the tokens up to a full stop or the end of a line.
type sentence struct {
	tokens
	// end is where it ends in the line, after any full stop.
	end      int
	question bool
}

// sentenceReader splits one line into sentences, and gives each token its classes.
type sentenceReader struct {
	lex     *lexicon
	line    string
	scanner english.Scanner
}

func newSentenceReader(line string) sentenceReader {
	return sentenceReader{loadLexicon(), line, english.NewScanner(line)}
}

// next returns the next sentence, in buf's memory. A sentence of more than
// maxTokens is cut there.
func (z *sentenceReader) next(buf tokens) (sentence, bool) {
	s := sentence{tokens: buf[:0]}
	for t, ok := z.scanner.Next(); ok; t, ok = z.scanner.Next() {
		switch ends := t.Kind == english.Stop || t.Kind == english.Question; {
		case ends && len(s.tokens) > 0:
			s.end, s.question = t.End, t.Kind == english.Question
			return s, true
		case !ends && len(s.tokens) < maxTokens:
			class, phrases := z.lex.classify(t)
			if t.Kind > english.Number {
				t.Text = z.line[t.Start:t.End]
			}
			s.tokens = joinPhrase(append(s.tokens, token{t.Text, class, t.Start, t.End}), phrases)
		}
	}
	s.end = len(z.line)
	return s, len(s.tokens) > 0
}

// joinPhrase makes one token of the last few, if they spell one of the phrases.
// Shorter phrases among them were joined already, so the texts are compared.
func joinPhrase(ts tokens, phrases []phrase) tokens {
	before := ts.at(len(ts) - 2).text
	for i := range phrases {
		p := &phrases[i]
		if before == "" || before[len(before)-1] != p.hint {
			continue
		}
		rest := p.text
		for first := len(ts) - 1; first >= 0 && strings.HasSuffix(rest, ts[first].text); first-- {
			if rest = rest[:len(rest)-len(ts[first].text)]; rest == "" {
				return append(ts[:first], token{p.text, p.class, ts[first].start, ts[len(ts)-1].end})
			}
			rest = strings.TrimSuffix(rest, " ")
		}
	}
	return ts
}
