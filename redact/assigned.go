package redact

import (
	"regexp"
	"strings"
	"sync"
)

// assignment matches what lies between a name and its value in the common
// languages and file formats, and in Markdown.
var assignment = sync.OnceValue(func() *regexp.Regexp {
	const (
		quote    = `\\{0,3}["'\x60]`
		space    = `[ \t\x{a0}]*`
		nextLine = `(?:[|>][-+]?)?[ \t]*(?:\r?\n|\\n)[ \t]+(?:- )?`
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
	if v.len() < 4 || !l.isAssigned(v, text[l.name.end:start]) {
		return span{}
	}
	return v.whole(text)
}

// isTranslation reports whether s is a caption in another language, as in a file of translations.
func isTranslation(s string) bool {
	return len(s) < maxName && !digits.any(s) && !strings.ContainsAny(s, symbolsAndStar) && (foreignBytes.any(s) || labelWords[strings.ToLower(s)] != noCue)
}

// isAssigned reports whether v, assigned with the given operator, is a credential.
func (l label) isAssigned(v value, operator string) bool {
	c, s := l.cue(), v.of(l.text)
	if strings.Contains(operator, ",") && !strings.Contains(strings.ToLower(operator), "value") {
		return c.accepts(s) && (isToken(s) || isStrongPassword(s)) // It may be the next item of a list.
	}
	if isTranslation(s) && !l.isVariable() {
		return false
	}
	if c.accepts(s) {
		return true
	}
	// These forms hold data, where code would hold an expression. In a sentence,
	// backticks mark code.
	data := v.quote != "" && v.quote != "`" && !strings.ContainsAny(operator, "(|") ||
		operator == "=" && (l.isVariable() || l.isFlag() || l.name.start > 0 && l.text[l.name.start-1] == ';') && !isExpression(s)
	if c == passwordCue && data && !isPublic(s) {
		caption := uppers.at(s, 0) && isPlainWord(strings.TrimRight(s, "?")) && !l.isVariable()
		return isLiteral(s) && !caption
	}
	// context-kit takes any 16 characters for the value of one of its few labels.
	if len(s) < 16 || !genericBytes.all(s) || !strings.ContainsAny(operator, ":=") || c < tokenCue {
		return false
	}
	if c == tokenCue && l.word() != "bearer" && !strings.EqualFold(l.qualifier(), "api") && !strings.EqualFold(l.qualifier(), "access") {
		return false
	}
	variable := !data && !strings.Contains(s, "-") && !lowers.all(s)
	return !variable && !isExpression(s) && !isPublic(s) && isLiteral(s)
}
