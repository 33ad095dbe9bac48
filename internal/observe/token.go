package observe

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// maxTokens bounds a sentence. What runs on for longer is not a rule.
	maxTokens = 96
	// maxWord is longer than any word in the lexicon.
	maxWord = 32
)

// token is a word, a phrase, a pause or an opaque span, with its place in the line.
type token struct {
	// text is the lexicon's spelling or, for a word it lacks, the writer's.
	// Only a name keeps its capitals.
	text       string
	class      class
	start, end int
}

func (t *token) is(c class) bool { return t.class&c != 0 }

// tokens is a run of tokens that can be read past either end.
type tokens []token

// nothing stands past either end of a run of tokens. It is never written to.
var nothing token

func (ts tokens) at(i int) *token {
	if uint(i) >= uint(len(ts)) {
		return &nothing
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

// tokenizer splits one line into sentences.
type tokenizer struct {
	lex  lexicon
	line string
	pos  int
}

// next returns the next sentence, in buf's memory. A sentence of more than
// maxTokens is cut there.
func (z *tokenizer) next(buf tokens) (sentence, bool) {
	s := sentence{tokens: buf[:0]}
	for z.pos < len(z.line) {
		start := z.pos
		if z.line[start] == ' ' {
			z.pos++
			continue
		}
		r, size := utf8.DecodeRuneInString(z.line[start:])
		z.pos += size
		t := token{start: start}
		var phrases []phrase
		switch {
		case isWordRune(r) || strings.ContainsRune("@#./~$-", r) && z.wordFollows():
			t, phrases = z.word(start)
		case r == '.' || r == '!' || r == '?':
			for z.pos < len(z.line) && strings.IndexByte(".!?", z.line[z.pos]) >= 0 {
				z.pos++
			}
			if len(s.tokens) > 0 && !isAbbreviation(s.at(len(s.tokens)-1).text) {
				s.end, s.question = z.pos, strings.Contains(z.line[start:z.pos], "?")
				return s, true
			}
		case strings.ContainsRune(",;:()-–—", r):
			t.class = pauseForm
		default:
			if t.class = z.span(r); t.class == codeForm {
				t.class |= z.program(start)
			}
		}
		if t.class != 0 && t.text == "" {
			t.text = z.line[start:z.pos]
		}
		if t.end = z.pos; t.text != "" && len(s.tokens) < maxTokens {
			if s.tokens = append(s.tokens, t); phrases != nil {
				s.tokens = joinPhrase(s.tokens, phrases)
			}
		}
	}
	s.end = len(z.line)
	return s, len(s.tokens) > 0
}

func isAbbreviation(text string) bool {
	return text == "e.g" || text == "i.e" || text == "eg" || text == "ie" || text == "vs"
}

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.IsLetter(r) || unicode.IsMark(r)
}

// wordFollows reports whether the punctuation just read leads into a word, as
// in "--force" or "a.go", rather than standing by itself.
func (z *tokenizer) wordFollows() bool {
	rest := z.line[z.pos:]
	if len(rest) > 1 && (rest[0] == '-' || rest[0] == '/' || rest[0] == '_') {
		rest = rest[1:]
	}
	r, _ := utf8.DecodeRuneInString(rest)
	return isWordRune(r)
}

// word reads the word at start, and returns the phrases that it may end.
func (z *tokenizer) word(start int) (token, []phrase) {
	var lower [maxWord]byte
	var shape class
	n := 0
	line, pos := z.line, start
	for ; pos < len(line) && line[pos] != ' '; n++ {
		c := line[pos]
		if 'a' <= c && c <= 'z' {
			pos++
		} else {
			z.pos = pos
			c = z.unusual(start, &shape)
			if pos = z.pos; c == 0 {
				break
			}
		}
		lower[uint(n)%maxWord] = c
	}
	z.pos = pos
	t := token{text: z.line[start:z.pos], class: shape, start: start}
	if n <= maxWord {
		if e := z.lex[string(lower[:n])]; e != nil {
			t.text, t.class = e.text, e.class
			return t, e.phrases
		}
	}
	if c := t.text[0]; c == '#' || '0' <= c && c <= '9' {
		t.class = numberForm
	} else if shape == 0 {
		if t.text[0] < 'a' {
			t.text = strings.ToLower(t.text)
		}
		t.class = inflection(t.text)
	} else if n <= maxWord {
		t.class = z.lex.compound(lower[:n])
	}
	return t, nil
}

// unusual reads a character other than a lower-case letter. It returns the byte
// that stands for it in the lexicon, or 0 where the word has ended.
func (z *tokenizer) unusual(start int, shape *class) byte {
	at := z.pos
	r, size := utf8.DecodeRuneInString(z.line[at:])
	z.pos += size
	switch {
	case 'A' <= r && r <= 'Z':
		if at > start && z.line[at-1] >= 'a' {
			*shape = nameForm
		}
		return byte(r) | 0x20
	case isWordRune(r):
		return byte(min(r, utf8.RuneSelf))
	case (r == '\'' || r == '’') && z.wordFollows():
		return '\''
	case r == '-' && z.wordFollows():
		return '-'
	case at == start, r == '/', strings.ContainsRune("._:@=\\", r) && z.wordFollows():
		*shape = nameForm
		return byte(r)
	}
	z.pos = at
	return 0
}

// span skips inline code, a quotation or a mask that opens with the rune just
// read, and returns its class. It returns 0 for any other rune.
func (z *tokenizer) span(open rune) class {
	rest := z.line[z.pos:]
	var closer string
	form := quotedForm
	switch open {
	case '`':
		ticks := len(rest) - len(strings.TrimLeft(rest, "`"))
		closer, form = z.line[z.pos-1:z.pos+ticks], codeForm
		z.pos += ticks
	case '[':
		if !strings.HasPrefix(rest, "redacted:") {
			return 0
		}
		closer, form = "]", maskForm
	case '"', '“', '«', '\'', '‘':
		if before, _ := utf8.DecodeLastRuneInString(z.line[:z.pos-utf8.RuneLen(open)]); isWordRune(before) {
			return 0
		}
		closer = closingQuote[open]
	default:
		return 0
	}
	// A span that is never closed takes the rest of the line.
	for {
		i := strings.Index(z.line[z.pos:], closer)
		if i < 0 {
			z.pos = len(z.line)
			return form
		}
		z.pos += i + len(closer)
		if apostrophe := open == '\'' || open == '‘'; !apostrophe || !z.wordFollows() {
			return form
		}
	}
}

// program returns the topic of the inline code just read, if it starts with a tool's name.
func (z *tokenizer) program(start int) class {
	name, _, _ := strings.Cut(strings.Trim(z.line[start:z.pos], "`"), " ")
	if e := z.lex[strings.ToLower(name)]; e != nil {
		return e.class & (toolWord | styleWord | ruleWord)
	}
	return 0
}

var closingQuote = map[rune]string{'"': `"`, '“': "”", '«': "»", '\'': "'", '‘': "’"}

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
