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
	unusualBytes = setOf(upperChars + digitChars + "!@#$%^&")
	closingBytes = setOf("\"'`*")
)

// readStated finds the value in a sentence such as "the password for staging
// is …". The further a word is from its label, the more it must look generated.
func readStated(text string, keyword span) span {
	l := labelAt(text, keyword)
	if v := l.valueBefore(); v.len() > 0 {
		return v
	}
	if ahead := text[l.name.end:min(len(text), l.name.end+maxSentence+longWord)]; !unusualBytes.any(ahead) && !lowers.hasRun(ahead, longWord) {
		return span{}
	}
	if l.name.end < len(text) && strings.IndexByte(`/\+@`, text[l.name.end]) >= 0 {
		return span{} // It is part of a path.
	}
	at, linked, ended := l.name.end, true, false
	if at = closingBytes.skip(text, at, 3); strings.HasPrefix(text[l.name.end:], "'s ") {
		at++
	}
	for distance := 0; distance <= maxDistance && !ended && at < l.name.end+maxSentence; distance++ {
		start := skipFence(text, gapBytes.skip(text, at, 16))
		if start == len(text) {
			break
		}
		if gap := text[at:start]; gap != " " {
			announces := strings.Contains(gap, ":") || distance > 0 && linked
			// The first word after a sentence may still be what it announced.
			ended = strings.ContainsAny(gap, ".;?!\n")
			linked = announces && !strings.ContainsAny(gap, ".;?") || linked && strings.Trim(gap, " \t-(>") == ""
		}
		v := valueAt(text, start)
		word := v.of(text)
		switch {
		case v.len() == 0 || text[start] >= utf8.RuneSelf && v.quote == "":
			at = foreignEnd(text, start)
			linked = containsAny(text[start:at], "是", "为", "為", "は", "는", "은", "：", "—", "–", "→", "é", "è")
			continue
		case linked && v.quote != "" && strings.Contains(word, " ") && l.cue() == passwordCue && hasRandomRun(word, 8) && literal(word):
			return v.span
		case len(word) >= 6 && !(len(word) < longWord && lowers.all(word[1:]) && letters[word[0]]):
			if l.states(word, linked, ended) {
				return withSiblings(text, v)
			}
			if strings.HasPrefix(word, "***") {
				return span{}
			}
		case otherSubjects.has(word):
			return span{}
		}
		at, linked = v.end+len(v.quote), links.has(word)
		if strings.HasPrefix(text[min(at, len(text)):], "'s") {
			at, linked = at+2, true
		}
	}
	return span{}
}

// states reports whether a word of the label's sentence is its value.
func (l label) states(word string, linked, ended bool) bool {
	if !digits.any(word) && !random(word) && !strings.ContainsAny(word, "!@#$%^&") || strings.ContainsAny(strings.TrimRight(word, "="), "=") {
		return false
	}
	c := l.cue()
	if c == secretCue && l.word() == "pass" {
		return linked && strong(word) // It is more often the verb.
	}
	if linked && (!ended || c < secretCue) {
		return c.accepts(word) && (c < secretCue || random(word) || !strings.ContainsAny(word, "_/:") && strings.Count(word, "-") != 1)
	}
	return c != noCue && len(word) >= 20 && opaque(word) || c >= secretCue && strong(word)
}

// withSiblings returns a value and any like it that follow in a list.
func withSiblings(text string, v value) span {
	all := v.whole(text)
	for range 16 {
		comma := min(len(text), all.end+len(v.quote))
		if !strings.HasPrefix(text[comma:], ",") {
			break
		}
		if v = valueAt(text, spaces.skip(text, comma+1, 16)); !opaque(v.of(text)) || strings.Contains(strings.TrimRight(v.of(text), "="), "=") {
			break
		}
		all.end = v.end
	}
	return all
}

// strong reports whether v looks like a password with no cue but its own shape.
func strong(v string) bool {
	mixed := uppers.any(v) && lowers.any(v) && digits.any(v)
	return len(v) >= 8 && mixed && (random(v) || strings.ContainsAny(v, "!@#$%^&*")) && password(v) && !public(v)
}

// unmistakable reports whether v has all four kinds of character, and no words.
func unmistakable(v string) bool {
	return strings.ContainsAny(strings.TrimRight(v, "!"), "!@#$%^&") && random(v) && strong(v)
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
			start = start - 1
			for limit := max(0, start-maxJudged); start > limit && !spaces[l.text[start-1]]; {
				start--
			}
			v := valueAt(l.text, start)
			if s := v.of(l.text); len(s) >= 8 && l.states(s, word != "for" && (!hexName(s) || len(s) == 32), false) && (random(s) || strong(s)) {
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

// foreignEnd returns the end of the non-ASCII word, or of the one byte, at start.
func foreignEnd(text string, start int) int {
	end := start + 1
	for end < min(len(text), start+maxSentence) && text[end] >= utf8.RuneSelf && text[start] >= utf8.RuneSelf {
		end++
	}
	return end
}
