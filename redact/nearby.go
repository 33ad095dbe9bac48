package redact

import "strings"

// passwordSymbols are seldom inside any word but a password.
const passwordSymbols = "!@#$%^&"

var chosenBytes = setOf(alnumChars + passwordSymbols + "*+._-")

// readNearby finds the word around a symbol, if it is random, has all four
// kinds of character, and logging in is talked of close by.
func readNearby(text string, symbol span) span {
	if !alnums.at(text, symbol.end) {
		return span{}
	}
	start := chosenBytes.skipBack(text, symbol.start, maxName)
	word := strings.Trim(text[start:chosenBytes.skip(text, symbol.end, maxName)], "*.")
	if len(word) > maxName || !random(word) || !strong(word) {
		return span{}
	}
	start += strings.Index(text[start:], word)
	around := strings.ToLower(text[max(0, start-2*maxSentence):min(len(text), symbol.end+maxSentence)])
	if !containsAny(around, "passw", "pwd", "login", "log in", "sign in", "cred", "user", "admin", "access code", "psql") {
		return span{}
	}
	return span{start, start + len(word)}
}
