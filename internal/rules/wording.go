package rules

import (
	"regexp"
	"strings"
	"sync"

	"github.com/sluice/sluice/internal/observe"
)

// padding matches the words before and after an instruction that add nothing to it.
var padding = sync.OnceValues(func() (before, after *regexp.Regexp) {
	const reminder = `((do ?n[o'’]?t|never) forget|remember|make sure|be sure) to`
	return regexp.MustCompile(`(?i)^((and|also|but|so|then|oh|ok|okay|btw|please|pls|plz|kindly|(can|could|would) you|go ahead and|` +
			`i (want|need|would like|['’]d like) you to|` + reminder + `)[,:]? +)+`),
		regexp.MustCompile(`(?i)(,? +(please|pls|plz|thanks|thank you|as well|too|for me|though|if|and|but))+[.!]*$`)
})

// tidy words a quote as a rule: on one line, and without "and", "please" or "don't forget to".
func tidy(quote string) string {
	text := oneLine(quote)
	before, after := padding()
	tidied := withoutSubject(text[len(before.FindString(text)):])
	if end := strings.TrimRight(tidied, ".!"); end != "" && strings.ContainsRune("eszulohfdtEZSULOHFDT", rune(end[len(end)-1])) {
		tidied = after.ReplaceAllString(tidied, "")
	}
	// "Say please" and "never say thanks" need their last word.
	if len(strings.Fields(tidied)) < 2 || strings.HasSuffix(tidied, "say") || strings.HasSuffix(tidied, "saying") {
		return text
	}
	if strings.ContainsAny(tidied, "`\"") {
		return tidied
	}
	return strings.TrimSpace(apostrophes.Replace(" " + tidied))
}

var apostrophes = strings.NewReplacer(" dont ", " don't ", " Dont ", " Don't ", " doesnt ", " doesn't ", " shouldnt ", " shouldn't ")

// withoutSubject makes an order of "we need to sign tags" or "let's sign tags".
func withoutSubject(text string) string {
	for _, opening := range [...]string{
		"let's ", "let’s ", "lets ", "we need to ", "we also need to ", "we should also ", "we should ", "you need to ", "you should also ", "you should ",
		"make sure you ", "ensure you ",
	} {
		if len(text) > len(opening) && strings.EqualFold(text[:len(opening)], opening) && observe.OpensWithVerb(text[len(opening):]) {
			return text[len(opening):]
		}
	}
	return text
}
