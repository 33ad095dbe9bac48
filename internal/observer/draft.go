package observer

import (
	"slices"
	"strings"
	"unicode"
)

// draft returns the model's wording as it is stored with t's session, or "". A
// session's answer must hold no text of another, or forgetting that one would
// leave the text behind. A known rule has its wording where it was first found.
func (c checker) draft(text, key string, t *turn) (string, error) {
	text = strings.Join(strings.Fields(expansionUnescaper.Replace(text)), " ")
	hasWording := func(k knownRule) bool { return k.key == key && k.worded }
	if len(text) > maxDraft || slices.ContainsFunc(c.known, hasWording) || c.quotesOtherSession(text, t) {
		return "", nil
	}
	// Joining lines can complete a credential.
	err := c.scanner.Mask(&text)
	return text, err
}

// quotesOtherSession reports whether draft has a phrase that the prompt holds only outside t's session.
func (c checker) quotesOtherSession(draft string, t *turn) bool {
	return slices.ContainsFunc(phrases(draft), func(phrase string) bool {
		return len(c.phrases[phrase]) > 0 && !slices.Contains(c.phrases[phrase], t.session())
	})
}

// phrases returns every run of words in text that is too long to recur by chance.
func phrases(text string) []string {
	const length = 6
	var runs []string
	for all := words(text); len(all) >= length; all = all[1:] {
		runs = append(runs, strings.Join(all[:length], " "))
	}
	return runs
}

// words returns the runs of letters and digits in text, in lower case.
func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) })
}
