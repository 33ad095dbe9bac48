package redact

import (
	"regexp"
	"strings"
	"sync"
)

// readUnderHeading finds the values that are listed, one on each line, under a heading that labels them.
func readUnderHeading(text string, keyword span) (values []span) {
	if strings.IndexByte(text[keyword.end:min(len(text), keyword.end+maxName)], '\n') < 0 {
		return nil
	}
	line, ok := lineOf(text, keyword, maxSentence)
	if !ok {
		return nil
	}
	heading, l := strings.TrimSpace(line.of(text)), labelAt(text, keyword)
	rest := text[min(l.name.end, line.end):line.end]
	marked := hasAnyPrefix(heading, "#", "**", "[", "==") || strings.HasSuffix(heading, ":") ||
		hasAnyPrefix(strings.TrimLeft(text[line.end+1:], " |"), "--", "==", "+-", "──")
	if !marked && (!isTitle(heading) || strings.Contains(rest, ".")) || otherSubjects.hasWordOf(rest) || attributeWords.has(lastWord(rest)) {
		return nil
	}
	skipped := 0
	for row := range linesAfter(text, line.end) {
		if s := strings.TrimSpace(row.of(text)); !alnums.any(s) || strings.HasPrefix(s, "```") {
			if skipped++; skipped > 3 {
				break
			}
			continue
		}
		name, v := listItem(text, row)
		s := v.of(text)
		isCall := strings.Contains(s, "(") && strings.HasSuffix(strings.TrimRight(s, ":;"), ")")
		if s == "" || isCall || cueOfName(name+" "+s) != noCue && (name != "" || !digits.any(s)) {
			break // The list has ended, or the line has a label of its own.
		}
		describes := attributeWords.has(lastWord(name)) || otherSubjects.hasWordOf(name) || otherKinds.hasWordOf(name) || owners.has(name)
		if skipped = 0; !describes && (l.isStated(s, marked && name == "", false) || l.isStatedHex(s) && (marked || l.cue() > weakCue)) {
			values = append(values, v)
		}
	}
	return values
}

var listLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[ \t|>]*(?:(?:[-*+•]|\d{1,2}[.)]) +)?(?:([*\w][\w ./*@-]{0,32}?)(?::\**| -| –| —| =| ->| →|) +)?(\S+)[ \t\r|]*(?:[ \t][(#].*)?$`)
})

// listItem reads a line that holds one word, perhaps after a bullet and a name.
func listItem(text string, row span) (name string, v span) {
	if row.len() > maxRow || strings.Count(strings.TrimSpace(row.of(text)), " ") > 8 {
		return "", span{}
	}
	m := listLine().FindStringSubmatchIndex(row.of(text))
	if m == nil {
		return "", span{}
	}
	if m[2] >= 0 {
		name = row.of(text)[m[2]:m[3]]
	}
	return name, unquoted(text, trim(text, span{m[4], m[5]}.shift(row.start), ","))
}

var recoveryCode = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("^(?:[\\s,;|*•>`\"'\\[\\]-]|\\d{1,2}[.)] |and |```\\w+\\n)*" +
		`(\d{3,4}(?: \d{3,4})+\b|[A-Za-z0-9]{3,8}(?:-[A-Za-z0-9]{3,8})+\b|[A-Za-z0-9]{6,32}\b|[a-z0-9]{4}(?: [a-z0-9]{4}){1,7}\b)`)
})

// readRecoveryCodes finds the list of codes that follows its name.
func readRecoveryCodes(text string, keyword span) (codes []span) {
	at := letters.skip(text, keyword.end, 1)
	intro := text[at:min(len(text), at+maxName)]
	if i := strings.IndexAny(intro, ":=\n"); i >= 0 && !digits.hasRun(intro[:i], 3) && !otherSubjects.hasWordOf(intro[:i]) && !containsAny(intro[:i], " are ", " is ") {
		at += i + 1
	} else if i := max(strings.Index(intro, " are "), strings.Index(intro, " is ")); i >= 0 && !otherSubjects.hasWordOf(intro[:i]) {
		at = letters.skip(text, at+i+1, 3)
	}
	for {
		m := recoveryCode().FindStringSubmatchIndex(text[at:min(len(text), at+maxSentence)])
		if m == nil {
			return codes
		}
		code := span{m[2], m[3]}.shift(at)
		s := code.of(text)
		generated := digits.any(s) && !technicalTerms.hasEveryWordOf(s) && (isRandom(s) || !lowers.hasRun(s, 4) || codes != nil) || hexes.all(s) || !letters.any(s) || isRandom(s)
		if !generated || len(s) < 8 && codes == nil || isPlaceholder(s) {
			return codes
		}
		codes, at = append(codes, code), code.end
	}
}
