package meaning

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"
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
	id     Term
	role   role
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
}

// tokens splits lower-case text into words and marks, appending them to into.
func (r *Reader) tokens(into []token, text string) []token {
	quoted := false
	for len(text) > 0 && len(into) < maxTokens {
		c, size := utf8.DecodeRuneInString(text)
		switch n := wordLength(text); {
		case n > 0:
			size = n
			w := r.lookUp(text[:n])
			if quoted && w.weight == 0 && len(into) > 0 && !into[len(into)-1].quoted && strings.HasPrefix(text[n:], "`") {
				w = r.stemmed(text[:n] + "_keyword")
			}
			into = append(into, token{w, quoted})
		case c == '`' || c == '"' || c == '“' || c == '”':
			quoted = !quoted && strings.ContainsAny(text[size:], "`\"”")
		case quoted:
		case c == '(' && !strings.HasPrefix(text, "(no") && !strings.HasPrefix(text, "(never") && strings.Contains(text, ")"):
			size = strings.IndexByte(text, ')') + 1
		case c == ',' || c == '(' || c == ')' || strings.HasPrefix(text, ": "):
			into = append(into, token{word: r.comma})
		case strings.ContainsRune(".;!?\n—–", c) || strings.HasPrefix(text, " - ") || strings.HasPrefix(text, " -- "):
			into = append(into, token{word: r.stop})
		}
		text = text[size:]
	}
	return into
}

// wordLength returns the length of the word that starts text. Names such as
// os.path, .env, %w and c++ are whole words, and a number ends before its unit.
func wordLength(text string) int {
	number, n := isDigit(text[0]), 0
	for n < len(text) {
		c, size := utf8.DecodeRuneInString(text[n:])
		next, _ := utf8.DecodeRuneInString(text[n+size:])
		switch {
		case number:
			if !unicode.IsDigit(c) && (c != '.' || !unicode.IsDigit(next)) {
				return n
			}
		case inWord(c), n > 0 && (c == '+' || c == '#'):
		case !inWord(next):
			return n
		case c == '.', n == 0 && (c == '%' || c == '@'), text[0] == '@' && (c == '-' || c == '/'), n > 0 && (c == ':' || c == '\'' || c == '’'):
		default:
			return n
		}
		n += size
	}
	return n
}

func inWord(c rune) bool {
	if c < utf8.RuneSelf {
		return 'a' <= c && c <= 'z' || '0' <= c && c <= '9' || c == '_'
	}
	return unicode.IsLetter(c) || unicode.IsMark(c)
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
	bare := form
	if strings.ContainsAny(form, "'’") {
		bare = strings.NewReplacer("'s", "", "’s", "", "'", "", "’", "").Replace(form)
	}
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
		base = stem(form)
	}
	w := r.stems[base]
	if w == nil && letters && r.ready {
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
	r.stems[base] = w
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
					into = append(into, token{w, t.quoted})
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
