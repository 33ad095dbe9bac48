// Package english splits text into words, corrects the spelling of those that
// decide what an instruction means, and reduces words to stems. Its word lists
// are embedded text, parsed on first use.
package english

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Kind says what a token is.
type Kind uint8

// The kinds of token.
const (
	Word      Kind = iota + 1
	Name           // a path, an identifier, a flag or a mention
	Number         // starts with a digit or #
	Code           // `inline code`
	Quotation      // "quoted text"
	Mask           // [redacted:…]
	Pause          // punctuation inside a sentence
	Stop           // the end of a sentence or a line
	Question       // the end of a sentence that asks
)

// Token is a word, a mark, or a span of code or quoted text.
type Token struct {
	Kind Kind
	// Text is a word in lower case and standard spelling, a mark as it was
	// typed, or what is inside a span.
	Text string
	// Start and End are byte offsets in the scanned text.
	Start, End int
	// Unclosed marks a span that has no closing mark and runs to the end of the text.
	Unclosed bool
}

// Scanner splits text into tokens. A copy continues from the same place, which
// is how a caller looks ahead.
type Scanner struct {
	text string
	pos  int
	flat bool
	// abbreviated says that a full stop here would end "e.g.", not a sentence.
	abbreviated bool
	// inverted says that the sentence opened with "¿".
	inverted bool
}

// NewScanner returns a Scanner at the start of text.
func NewScanner(text string) Scanner { return Scanner{text: text} }

// NewFlatScanner returns a Scanner that reads code and quotations as plain text.
func NewFlatScanner(text string) Scanner { return Scanner{text: text, flat: true} }

// Next returns the next token, or false at the end of the text.
func (s *Scanner) Next() (Token, bool) {
	for s.pos < len(s.text) {
		if s.text[s.pos] == ' ' {
			s.pos++
			continue
		}
		t := Token{Start: s.pos}
		r, size := utf8.DecodeRuneInString(s.text[s.pos:])
		s.pos += size
		switch {
		case IsWordRune(r) || strings.ContainsRune("@#./~$-%", r) && s.wordFollows():
			t.Kind, t.Text = s.word(t.Start)
		case r == '\n' || strings.ContainsRune(sentenceMarks, r):
			t.Kind = s.stop(t.Start)
			t.Text = s.text[t.Start:s.pos]
		case r == '¿':
			s.inverted = true
		case strings.ContainsRune(pauseMarks, r):
			t.Kind, t.Text = Pause, s.text[t.Start:s.pos]
		default:
			s.span(r, &t)
		}
		if t.End = s.pos; t.Kind != 0 {
			s.abbreviated = t.Text == "e.g" || t.Text == "i.e" || t.Text == "eg" || t.Text == "ie" || t.Text == "vs"
			return t, true
		}
	}
	return Token{}, false
}

const (
	questionMarks = "?？؟⁇⁈⁉‽\u037e՞፧❓❔"
	sentenceMarks = ".!。！" + questionMarks
	pauseMarks    = ",;:()-–—、，；：،"
)

// stop reads a run of sentence marks. It returns 0 if they end an abbreviation.
func (s *Scanner) stop(start int) Kind {
	s.pos = len(s.text) - len(strings.TrimLeft(s.text[s.pos:], sentenceMarks))
	switch {
	case s.inverted || strings.ContainsAny(s.text[start:s.pos], questionMarks):
		s.inverted = false
		return Question
	case s.abbreviated:
		return 0
	}
	return Stop
}

// EndsQuestion reports whether a word ends with a Chinese, Japanese or Korean
// particle that makes a question with no question mark.
func EndsQuestion(word string) bool {
	last, _ := utf8.DecodeLastRuneInString(word)
	return strings.ContainsRune("吗嗎呢么麼か까", last) || strings.HasSuffix(word, "나요")
}

// IsWordRune reports whether r is a letter, a combining mark or an ASCII digit.
func IsWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.IsLetter(r) || unicode.IsMark(r)
}

// wordFollows reports whether the punctuation just read leads into a word, as
// in "--force" or "a.go", rather than standing by itself.
func (s *Scanner) wordFollows() bool {
	rest := s.text[s.pos:]
	if len(rest) > 1 && (rest[0] == '-' || rest[0] == '/' || rest[0] == '_') {
		rest = rest[1:]
	}
	r, _ := utf8.DecodeRuneInString(rest)
	return IsWordRune(r)
}

// word reads the word, name or number at start.
func (s *Scanner) word(start int) (Kind, string) {
	kind, plain := Word, true
	for s.pos = start; s.pos < len(s.text) && s.text[s.pos] != ' '; {
		if c := s.text[s.pos]; 'a' <= c && c <= 'z' {
			s.pos++
			continue
		}
		more := s.wordRune(start)
		if more == 0 {
			break
		}
		kind, plain = max(kind, more), false
	}
	text := s.text[start:s.pos]
	if !plain {
		text = strings.Map(foldRune, text)
	}
	if c := text[0]; c == '#' || '0' <= c && c <= '9' {
		return Number, text
	}
	return kind, spell(text)
}

// wordRune reads a character other than a lower-case letter. It returns what the
// character makes of the word, or 0, without moving, where the word has ended.
func (s *Scanner) wordRune(start int) Kind {
	at := s.pos
	r, size := utf8.DecodeRuneInString(s.text[at:])
	s.pos += size
	switch {
	case 'A' <= r && r <= 'Z' && at > start && s.text[at-1] >= 'a':
		return Name
	case IsWordRune(r), strings.ContainsRune("'’-", r) && s.wordFollows():
		return Word
	case foldRune(r) == '\'' && at > start && s.text[at-1]|0x20 == 'n' && startsWithWord(s.text[s.pos:], 't'):
		return Word // "don;t", with a neighbouring key for the apostrophe.
	case at == start, r == '/', strings.ContainsRune("._:@=\\", r) && s.wordFollows(), r == ':' && strings.HasPrefix(s.text[s.pos:], "//"),
		r == '+' || r == '#' && !s.wordFollows():
		return Name
	}
	s.pos = at
	return 0
}

// startsWithWord reports whether the first word of text is the one letter.
func startsWithWord(text string, letter byte) bool {
	return text != "" && text[0]|0x20 == letter && (len(text) == 1 || text[1] == ' ')
}

func foldRune(r rune) rune {
	if strings.ContainsRune("’‘´`;", r) {
		return '\''
	}
	return unicode.ToLower(r)
}

var closingQuote = map[rune]string{'"': `"`, '“': "”", '«': "»", '\'': "'", '‘': "’"}

// span reads the inline code, quotation or mask that opens with the rune just
// read. It leaves t as it is for any other rune.
func (s *Scanner) span(open rune, t *Token) {
	rest, closer := s.text[s.pos:], closingQuote[open]
	switch before, _ := utf8.DecodeLastRuneInString(s.text[:t.Start]); {
	case open == '[' && strings.HasPrefix(rest, "redacted:"):
		t.Kind, closer = Mask, "]"
	case s.flat:
		return
	case open == '`':
		s.pos += len(rest) - len(strings.TrimLeft(rest, "`"))
		t.Kind, closer = Code, s.text[t.Start:s.pos]
	case closer != "" && !IsWordRune(before):
		t.Kind = Quotation
	default:
		return
	}
	for inner := s.pos; ; {
		i := strings.Index(s.text[s.pos:], closer)
		if i < 0 {
			t.Text, t.Unclosed, s.pos = s.text[inner:], true, len(s.text)
			return
		}
		t.Text, s.pos = s.text[inner:s.pos+i], s.pos+i+len(closer)
		if apostrophe := open == '\'' || open == '‘'; !apostrophe || !s.wordFollows() {
			return
		}
	}
}
