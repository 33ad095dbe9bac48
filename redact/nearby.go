package redact

import "strings"

// passwordSymbols are seldom inside any word but a password.
const (
	passwordSymbols = "!@#$%^&"
	symbolsAndStar  = passwordSymbols + "*"
)

var passwordBytes = setOf(alnumChars + passwordSymbols + "*+._-")

// readNearby finds the word around a symbol, if it has all four kinds of
// character and logging in is talked of close by.
func readNearby(text string, symbol span) span {
	if !alnums.at(text, symbol.end) || !alnums.at(text, symbol.start-1) {
		return span{}
	}
	if text[symbol.start] == '%' && hexes.skip(text, symbol.end, 2) == symbol.end+2 {
		return span{} // It is an escape in a URL.
	}
	start := passwordBytes.skipBack(text, symbol.start, maxName)
	word := strings.Trim(text[start:passwordBytes.skip(text, symbol.end, maxName)], "*.")
	// Issue numbers, versions and arithmetic bring the other symbols into ordinary words.
	if len(word) > maxName || !isStrongPassword(word) || !isRandom(word) && (len(word) < 10 || text[symbol.start] != '!') {
		return span{}
	}
	start += strings.Index(text[start:], word)
	around := strings.ToLower(text[max(0, start-2*maxSentence):min(len(text), symbol.end+maxSentence)])
	if !containsAny(around, "passw", "pwd", "login", "log in", "sign in", "cred", "user", "admin", "access code", "sql", " -u ") {
		return span{}
	}
	return span{start, start + len(word)}
}
