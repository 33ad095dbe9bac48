package redact

import (
	"strings"
	"unicode/utf8"
)

const (
	// maxDistance is how many words may lie between a label and its value.
	maxDistance = 9
	// maxSentence bounds the bytes in which a value may start.
	maxSentence = 120
	// longWord is the length from which lower-case letters alone may be a credential.
	longWord = 12
)

var (
	gapBytes     = setOf(" \t\r\n.,;:!?()[]{}<>=|-")
	unusualBytes = setOf(upperChars + digitChars + passwordSymbols)
	foreignBytes = byteRange(utf8.RuneSelf, 0xFF, "")
	closingBytes = setOf("\"'`*")
)

// readStated finds the value in a sentence such as "the password for staging
// is …". The further a word is from its label, the more it must look generated.
func readStated(text string, keyword span) span {
	l := labelAt(text, keyword)
	if v := l.valueBefore(); v.len() > 0 {
		return v
	}
	ahead := text[l.name.end:min(len(text), l.name.end+maxSentence+longWord)]
	inFileName := strings.HasPrefix(ahead, ".") && digits.at(ahead, 1)
	if inFileName || hasAnyPrefix(ahead, "/", `\`, "+", "@") || !unusualBytes.any(ahead) && !lowers.hasRun(ahead, longWord) {
		return span{} // The label is part of a path, or only plain words follow.
	}
	s := sentence{text: text, at: closingBytes.skip(text, l.name.end, 3), linked: true}
	s.quotedName = hasAnyPrefix(ahead, `":`, `':`, `",`)
	if strings.HasPrefix(ahead, "'s ") {
		s.at++
	}
	for ; s.distance <= maxDistance && !s.ended && s.at < min(len(text), l.name.end+maxSentence); s.distance++ {
		v := s.next()
		word := v.of(text)
		switch {
		case word == "":
			continue
		case strings.HasPrefix(word, "***"):
			return span{}
		case l.isStated(word, s.linked && !s.aside, s.ended), s.purpose && !s.ended && l.isStatedHex(word):
			return withSiblings(text, v)
		case otherSubjects.has(lastWord(word)):
			return span{}
		}
		if s.linked = linkingWords.has(word); s.distance == 0 {
			s.purpose, s.aside = word == "for", !s.linked && !continuations.has(word)
		}
		if strings.HasPrefix(text[s.at:], "'s") {
			s.at, s.linked = s.at+2, true
		}
	}
	return span{}
}

// sentence walks the words that follow a label.
type sentence struct {
	text         string
	at, distance int
	// linked is set where a value is expected: after the label, "is" or a colon.
	linked bool
	// ended is set on the first word of the next sentence, which may still be
	// what this one announced.
	ended bool
	// purpose is set after "token for", and aside after "password reset", where
	// the label only qualifies another noun.
	purpose, aside bool
	// quotedName is set if the label is a key in JSON.
	quotedName bool
}

// next returns the next word, or nothing if that is not in ASCII.
func (s *sentence) next() value {
	// Pairs in JSON or in a call are no sentence: only the label's own value counts.
	if s.distance > 0 && (s.quotedName || hasAnyPrefix(s.text[s.at-1:], `":`, `",`, `':`, `',`, `"}`)) {
		s.ended = true
		return value{}
	}
	start := skipFence(s.text, gapBytes.skip(s.text, s.at, 16))
	if gap := s.text[s.at:start]; gap != " " {
		announces := strings.Contains(gap, ":") || s.distance > 0 && s.linked
		s.ended = strings.ContainsAny(gap, ".;?!\n")
		s.linked = announces && !strings.ContainsAny(gap, ".;?") || s.linked && strings.Trim(gap, " \t-(>") == ""
	}
	v := valueAt(s.text, start)
	if v.len() > 0 && (s.text[start] < utf8.RuneSelf || v.quote != "") {
		s.at = v.end + len(v.quote)
		return v
	}
	s.at = min(len(s.text), max(start+1, foreignBytes.skip(s.text, start, maxSentence)))
	s.linked = containsAny(s.text[start:s.at], "是", "为", "為", "は", "는", "은", "：", "—", "–", "→", "é", "è")
	return value{}
}

// isStated reports whether a word of the label's sentence is its value.
func (l label) isStated(word string, linked, ended bool) bool {
	if len(word) < 6 || len(word) < longWord && isPlainWord(word) {
		return false
	}
	if strings.Contains(word, " ") {
		return linked && hasRandomRun(word, 8) && !isHashOrID(word) && !strings.ContainsAny(word, "=(/") && l.cue() == passwordCue
	}
	if !digits.any(word) && !isRandom(word) && !strings.ContainsAny(word, passwordSymbols) || strings.ContainsAny(strings.TrimRight(word, "="), "=") {
		return false
	}
	c := l.cue()
	if name := l.name.of(l.text); strings.EqualFold(name, "pass") || name == "passwd" {
		return linked && isStrongPassword(word) && !strings.ContainsAny(word, "_/") // They are more often a verb and a command.
	}
	if linked && (!ended || c < secretCue) {
		return c.accepts(word) && (c < secretCue || isRandom(word) || !strings.ContainsAny(word, "_/:") && strings.Count(word, "-") != 1)
	}
	return c != noCue && len(word) >= 20 && isOpaqueToken(word) || c >= secretCue && isStrongPassword(word)
}

// isStatedHex reports whether a word far from the label is hex of a key's length, not a commit's.
func (l label) isStatedHex(word string) bool {
	return len(word) == 32 && alnums.all(word) && l.cue() != noCue && isToken(word)
}

// withSiblings returns a value and any like it that follow in a list.
func withSiblings(text string, v value) span {
	all := v.whole(text)
	for range 16 {
		comma := min(len(text), all.end+len(v.quote))
		if !strings.HasPrefix(text[comma:], ",") {
			break
		}
		if v = valueAt(text, spaces.skip(text, comma+1, 16)); !isOpaqueToken(v.of(text)) || strings.Contains(strings.TrimRight(v.of(text), "="), "=") {
			break
		}
		all.end = v.end
	}
	return all
}

// valueBefore finds the value in "use … as the password" and "… is my token".
func (l label) valueBefore() span {
	end := l.name.start
	for range 4 {
		if !blanks.at(l.text, end-1) {
			break
		}
		start := letters.skipBack(l.text, end-1, 16)
		if word := l.text[start : end-1]; (word == "as" || word == "is" || word == "for") && blanks.at(l.text, start-1) {
			start--
			for limit := max(0, start-maxExamined); start > limit && !spaces[l.text[start-1]]; {
				start--
			}
			v := valueAt(l.text, start)
			if s := v.of(l.text); len(s) >= 8 && l.isStated(s, word != "for" && (!isHashOrID(s) || len(s) == 32), false) && (isRandom(s) || isStrongPassword(s)) {
				return v.span
			}
			break
		}
		end = start
	}
	return span{}
}

// skipFence passes over the line that opens a Markdown code block.
func skipFence(text string, at int) int {
	if !strings.HasPrefix(text[at:], "```") {
		return at
	}
	if end := letters.skip(text, at+3, 12); spaces.at(text, end) {
		return spaces.skip(text, end, 16)
	}
	return at + 3
}
