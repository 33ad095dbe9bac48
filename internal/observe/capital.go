package observe

import "strings"

// Capitalize gives a sentence a capital if it opens with a plain English word.
// It leaves alone whatever may be code, a command or a name, in which case matters.
func Capitalize(text string) string {
	word, _, _ := strings.Cut(text, " ")
	if word == "" || word[0] < 'a' || word[0] > 'z' || strings.Trim(strings.TrimSuffix(word, ","), "abcdefghijklmnopqrstuvwxyz'’") != "" {
		return text
	}
	var buffer [maxTokens]token
	z := newSentenceReader(text)
	if s, ok := z.next(buffer[:]); !ok || !opensPlainly(s.tokens) {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

func opensPlainly(ts tokens) bool {
	switch first, next := ts.at(0), ts.at(1); {
	case first.is(functionWord):
		return true
	case first.is(toolWord | guardedWord), strings.HasPrefix(next.text, "-"):
		return false
	case first.text == "make", first.text == "go":
		// These are also commands, as in "make test" and "go vet".
		return next.is(functionWord)
	default:
		return first.is(verbWord|ruleWord|conductWord|craftWord|screenWord|productWord) || first.is(styleWord) && first.is(pluralForm) || oneOf(next.text, "the", "a", "an", "your")
	}
}

// OpensWithVerb reports whether the text can stand as an order.
func OpensWithVerb(text string) bool {
	z := newSentenceReader(text)
	var buffer [maxTokens]token
	s, _ := z.next(buffer[:])
	return s.at(0).is(verbWord|alwaysWord|forbidWord|ensureWord) && s.at(0).text != "be" && s.at(0).text != "not to"
}
