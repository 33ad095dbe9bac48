package redact

import (
	"strings"
)

// readUnderHeading finds the values that are listed, one on each line, under a heading that labels them.
func readUnderHeading(text string, keyword span) []span {
	if strings.IndexByte(text[keyword.end:min(len(text), keyword.end+maxName)], '\n') < 0 {
		return nil
	}
	line, ok := lineOf(text, keyword, maxSentence)
	if !ok {
		return nil
	}
	heading, l := strings.TrimSpace(line.of(text)), labelAt(text, keyword)
	rest := text[min(l.name.end, line.end):line.end]
	titled := hasAnyPrefix(heading, "#", "**", "==", "<h")
	marked := titled || strings.HasPrefix(heading, "[") || strings.HasSuffix(heading, ":") ||
		hasAnyPrefix(strings.TrimLeft(text[line.end+1:], " |"), "--", "==", "+-", "──")
	if !marked && (!isTitle(heading) || strings.Contains(rest, ".")) || otherSubjects.hasWordOf(rest) || attributeWords.has(lastWord(rest)) {
		return nil
	}
	// Under "Token fixes", where the label only qualifies another noun, hex values are commits.
	plural := strings.EqualFold(text[keyword.end:l.name.end], "s")
	next := rest[blanks.skip(rest, 0, 1):]
	next = next[:letters.skip(next, 0, maxName)]
	qualifies := !plural && next != "" && !continuations.has(next) && !variantWords.has(next) && !strings.EqualFold(next, "list")
	takesHex := marked || plural && strings.TrimSpace(rest) == "" && isTitle(heading)
	return l.listedValues(line, titled, func(name, s string) bool {
		if attributeWords.has(lastWord(name)) || otherSubjects.hasWordOf(name) || otherKinds.hasWordOf(name) || owners.has(name) || qualifies && len(s) != 32 && isHashOrID(s) {
			return false
		}
		first, _, _ := strings.Cut(s, ",")
		return l.isStated(s, marked && name == "", false) || l.isStatedHex(s) && (marked || l.cue() > weakCue) || takesHex && hexes.all(first) && l.cue().accepts(first)
	})
}

// listedValues returns the accepted items of the list under a heading. With inIntro,
// a sentence or a lower heading may come first.
func (l label) listedValues(heading span, inIntro bool, accept func(name, value string) bool) (values []span) {
	text, skipped := l.text, 0
	for row := range linesAfter(text, heading.end) {
		name, v := listItem(text, row)
		s, whole := v.of(text), strings.TrimSpace(row.of(text))
		isIntro := inIntro && (strings.HasPrefix(whole, "##") || strings.TrimRight(whole, ".:") != whole) &&
			!digits.hasRun(whole, 6) && !otherSubjects.hasWordOf(whole) && cueOfName(whole) == noCue
		if isIntro || !alnums.any(whole) || hasAnyPrefix(whole, "```", "<ul>", "<ol>") {
			if skipped++; skipped > 4 {
				break
			}
			continue
		}
		isCall := strings.Contains(s, "(") && strings.HasSuffix(strings.TrimRight(s, ":;"), ")")
		if s == "" || isCall || cueOfName(name+" "+s) != noCue && (name != "" || !digits.any(s)) {
			break // The list has ended, or the line has a label of its own.
		}
		if skipped, inIntro = 0, false; accept(name, s) {
			values = append(values, v)
		}
	}
	return values
}

var listLine = lazyRegexp(`^[ \t|>]*(?:(?:[-*+•]|\d{1,2}[.)]) +(?:\[[ xX]\] +)?|<li>)?(?:([*\w][\w ./*@-]{0,32}?)(?::\**| -| –| —| =| ->| →|) +)??` +
	`(\S+?)(?:</li>)?[ \t\r|]*(?:[ \t][(#].*)?$`)

// describedLine is a line whose long first word is followed by a remark.
var describedLine = lazyRegexp(`^[ \t>]*(?:(?:[-*+•]|\d{1,2}[.)]) +)?(\S{20,}) +(?:[-–—]|<-|//) +(.*)`)

var hexListBytes = setOf(digitChars + "abcdefABCDEF, ")

// listItem reads a line that holds one word or several in hex, perhaps after a bullet and a name.
func listItem(text string, row span) (name string, v span) {
	if row.len() > maxRow || strings.Count(strings.TrimSpace(row.of(text)), " ") > 8 {
		return "", span{}
	}
	if keys := trim(text, row, " \t\r-*,"); keys.len() >= 40 && hexListBytes.all(keys.of(text)) && strings.Contains(keys.of(text), ",") {
		return "", keys
	}
	if m := describedLine().FindStringSubmatchIndex(row.of(text)); m != nil && hasRandomRun(row.of(text)[m[2]:m[3]], 20) {
		return row.of(text)[m[4]:m[5]], unquoted(text, span{m[2], m[3]}.shift(row.start))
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

var recoveryCode = lazyRegexp("^(?:[\\s,;|*•>`\"'\\[\\]-]|\\d{1,2}[.)] |and |```\\w+\\n)*" +
	`(\d{3,4}(?: \d{3,4})+\b|[A-Za-z0-9]{3,8}(?:-[A-Za-z0-9]{3,8})+\b|[A-Za-z0-9]{6,32}\b|[a-z0-9]{4}(?: [a-z0-9]{4}){1,7}\b)`)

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
