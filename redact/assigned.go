package redact

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// maxValue is the longest value that is read after a label.
const maxValue = 16 << 10

// assignment matches what lies between a name and its value in the common
// languages and file formats, and in Markdown.
var assignment = sync.OnceValue(func() *regexp.Regexp {
	const (
		quote    = `\\{0,3}["'\x60]`
		space    = `[ \t\x{a0}]*`
		nextLine = `(?:[|>][-+]?)?[ \t]*(?:\r?\n|\\n)[ \t]+`
	)
	return regexp.MustCompile(`^(?:` + strings.Join([]string{
		quote + `?,?(?:\s|\\n)+` + quote + `?(?i:value)` + quote + `?[:=]` + space,      // name="…" value="…", and Kubernetes' env
		`,ParameterValue=|" \{\s+(?:(?:type|sensitive|description) .*\s+)*default += +`, // CloudFormation, Terraform
		quote + `,` + quote + `value` + quote + `:`,
		`(?::[ \t]*&?| )(?i:string|str|secretstr)[ \t]*=` + space, // a typed declaration
		quote + `?\]?(?:\*\*)?` + space + `(?::=|=>|->|\?=|={1,3}|:|：|＝|\| )(?:\*\*)?(?:` + nextLine + `|` + space + `)`,
		quote + `?>(?:<!\[CDATA\[)?`,
		`(?:` + quote + `,[ \t]*|\()(` + quote + `)`, // arguments of a call
	}, "|") + `)`)
})

var assignmentBytes = setOf("\\\"'`]*:=-?|>(,\n\xef\xc2")

// readAssigned finds the value in "label = value" and in "--label value".
func readAssigned(text string, keyword span) span {
	l := labelAt(text, keyword)
	next := blanks.skip(text, l.name.end, 32)
	start := -1
	if assignmentBytes.at(text, next) || hasAnyPrefix(text[next:], "string", "value") {
		if m := assignment().FindStringSubmatchIndex(text[l.name.end:min(len(text), next+160)]); m != nil {
			start = l.name.end + m[1] - (m[3] - m[2])
		}
	}
	if start < 0 && l.isFlag() && next > l.name.end && !strings.HasPrefix(text[next:], "-") {
		start = next
	}
	if start < 0 {
		return span{}
	}
	v := valueAt(text, start)
	if v.len() < 4 || !l.takes(v, text[l.name.end:start]) {
		return span{}
	}
	return v.whole(text)
}

// takes reports whether v, assigned with the given operator, is a credential.
func (l label) takes(v value, operator string) bool {
	c, s := l.cue(), v.of(l.text)
	if c.accepts(s) {
		return true
	}
	// These forms hold data, where code would hold an expression. In a sentence,
	// backticks mark code.
	data := v.quote != "" && v.quote != "`" && !strings.ContainsAny(operator, ",(|") ||
		operator == "=" && (l.isVariable() || l.isFlag() || l.name.start > 0 && l.text[l.name.start-1] == ';') && !code(s)
	if c == passwordCue && data && !public(s) {
		return literal(s) && !(uppers.at(s, 0) && plainWord(strings.TrimRight(s, "?")) && !l.isVariable()) // "Confirm" is a caption.
	}
	// context-kit takes any 16 characters for the value of one of its few labels.
	if len(s) < 16 || !genericBytes.all(s) || !strings.ContainsAny(operator, ":=") || c < tokenCue {
		return false
	}
	if c == tokenCue && l.word() != "bearer" && !strings.EqualFold(l.kind(), "api") && !strings.EqualFold(l.kind(), "access") {
		return false
	}
	variable := !data && !strings.Contains(s, "-") && !lowers.all(s)
	return !variable && !code(s) && !public(s) && literal(s)
}

// value is a candidate credential, without its quotes.
type value struct {
	span
	quote string
}

// maxJudged is how much of a value is read to judge it. It bounds the work for each keyword.
const maxJudged = 256

var quotes = [][2]string{
	{`"`, `"`}, {`'`, `'`}, {"`", "`"}, {`\"`, `\"`}, {`\\\"`, `\\\"`}, {"**", "**"},
	{"“", "”"}, {"‘", "’"}, {"「", "」"}, {"«", "»"},
}

func valueAt(text string, start int) value { return readValue(text, start, maxJudged) }

// whole returns the value with any part that was too long to judge.
func (v value) whole(text string) span {
	if v.len() < maxJudged/2 {
		return v.span
	}
	return readValue(text, v.start-len(v.quote), maxValue).span
}

func readValue(text string, start, limit int) value {
	rest := text[start:min(len(text), start+limit)]
	if alnums.at(rest, 0) {
		return value{span: span{start, start + bareLen(rest)}}
	}
	for _, q := range quotes {
		inner, ok := strings.CutPrefix(rest, q[0])
		if !ok || q[0] == "**" && strings.HasPrefix(inner, "*") {
			continue
		}
		start += len(q[0])
		// A quote that closes a string, as in "password=" + x, opens no value.
		if inner == "" || strings.IndexByte(" \n,;)]", inner[0]) >= 0 {
			return value{span: span{start, start}}
		}
		if strings.HasPrefix(inner, "`") && q[0] == "**" {
			return readValue(text, start, limit)
		}
		n := quotedLen(inner, q[1])
		if n < 0 {
			return value{span: span{start, start + bareLen(inner)}}
		}
		return value{span{start, start + n}, q[0]}
	}
	return value{span: span{start, start + bareLen(rest)}}
}

// quotedLen returns where the quote closes on this line, or -1.
func quotedLen(s, closing string) int {
	for i := 0; i < len(s) && s[i] != '\n'; i++ {
		if strings.HasPrefix(s[i:], closing) {
			return i
		}
		if s[i] == '\\' {
			i++
		}
	}
	return -1
}

// bareLen returns the length of the unquoted value that starts s.
func bareLen(s string) int {
	n := 0
	for n < len(s) {
		if n = alnums.skip(s, n, len(s)); n == len(s) {
			break
		}
		r, size := utf8.DecodeRuneInString(s[n:])
		if endsValue(s[n:]) || !wordBytes[s[n]] && !(r >= utf8.RuneSelf && unicode.In(r, unicode.Latin, unicode.Cyrillic)) {
			break
		}
		n += size
	}
	if v := strings.TrimRight(s[:n], `.,;:?)]}>\`); !strings.HasSuffix(s[:n], "...") || len(v) >= 20 {
		return len(v)
	}
	return n // The ellipsis marks it as cut short.
}

// endsValue reports whether s starts with what follows a value: the next pair
// of a query or a connection string, a closing tag, or an escaped line end.
func endsValue(s string) bool {
	switch s[0] {
	case ';', '&', ',':
		end := nameBytes.skip(s, 1, 32)
		if s[0] == ';' && blanks.at(s, end) {
			end = letters.skip(s, end+1, 16) // User Id=
		}
		return end > 1 && strings.HasPrefix(s[end:], "=") || strings.HasPrefix(s, "&&")
	case '<', '\\', '*', ']':
		return hasAnyPrefix(s, "</", `\n`, `\r`, "]]>") || strings.HasPrefix(s, "**") && !wordBytes.at(strings.TrimLeft(s[2:], ".,"), 0)
	}
	return false
}
