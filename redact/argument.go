package redact

import (
	"strings"
)

// passwordPlaces is where well-known functions take a password, counted from 0.
var passwordPlaces = map[string]int{
	"getconnection": 2, "mysqli_connect": 2, "mysql_connect": 2, "mysqli": 2, "pdo": 2, "sequelize": 2, "plainauth": 2, "odbc_connect": 2, "ldap_bind": 2, "ftp_login": 2,
	"login": 1, "logon": 1, "signin": 1, "sign_in": 1, "authenticate": 1, "auth": 1, "simple_bind_s": 1, "userpassword": 1, "oci_connect": 1,
	"passwordauthentication": 1, "usernamepasswordcredentials": 1, "signinwithemailandpassword": 2, "wifi.begin": 1,
}

// readArguments finds the credentials among the strings that are passed to a function that logs in.
func readArguments(text string, keyword span) (values []span) {
	open := nameBytes.skip(text, keyword.end, maxName)
	if text[keyword.end-1] == '(' {
		open = keyword.end - 1
	} else if hasAnyPrefix(text[open:], ".new(", ".encode(", ".decode(", ".verify(") {
		open = letters.skip(text, open+1, maxName)
	}
	if !strings.HasPrefix(text[open:], "(") {
		return nil
	}
	name := strings.ToLower(text[nameBytes.skipBack(text, keyword.start, maxName):open])
	place, known := passwordPlaces[name]
	args, _ := arguments(text, open+1)
	for i, v := range args {
		s := v.of(text)
		if v.quote == "" || s == "" || strings.Contains(s, " ") {
			continue
		}
		key := i > 0 && len(s) == 32 && alnums.all(s) && isToken(s)
		chosen := isStrongPassword(s) && (i > 0 || strings.ContainsAny(s, passwordSymbols)) && (strings.ContainsAny(s, symbolsAndStar) || !strings.ContainsAny(s, "-_./:"))
		if known && i == place && isPassword(s) || chosen || key || isOpaqueToken(s) && hasRandomRun(s, 16) {
			values = append(values, v.span)
		}
	}
	return values
}

// arguments reads the list that starts at an offset, just after its opening
// parenthesis, and returns the offset after it. Only an argument that starts
// with a string has a value.
func arguments(text string, at int) (args []value, end int) {
	args = make([]value, 1)
	first, depth := true, 0
	for limit := min(len(text), at+maxWord); at < limit; at++ {
		switch c := text[at]; {
		case c == '"' || c == '\'':
			n := quotedLen(text[at+1:limit], text[at:at+1])
			if n < 0 {
				return args, at
			}
			if first {
				args[len(args)-1] = value{span{at + 1, at + 1 + n}, text[at : at+1]}
			}
			at, first = at+n+1, false
		case c == ',' && depth == 0:
			args, first = append(args, value{}), true
		case c == ')' && depth == 0:
			return args, at + 1
		case c == '(' || c == '{' || c == '[':
			if depth, first = depth+1, false; depth > 4 {
				return args, at
			}
		case c == ')' || c == '}' || c == ']':
			depth--
		case !spaces[c] && !hasAnyPrefix(text[at:], "N'", `b"`, "b'", `@"`):
			first = false
		}
	}
	return args, at
}

var (
	readsPassword     = lazyRegexp(`(?i)passw|passphrase|sudo -S|kinit|cryptsetup|sshpass|unlock|\blogin\b|-token\b|secrets? (?:set|put|create|add)|pass insert`)
	hereOperatorBytes = setOf("<-~")
)

// readHereText finds a credential in a here-string or a here-document, whose command says that it reads one.
func readHereText(text string, operator span) (values []span) {
	line, _ := lineOf(text, operator, maxExamined)
	if strings.HasSuffix(text[:operator.start], "<") {
		return nil
	}
	start := blanks.skip(text, hereOperatorBytes.skip(text, operator.end, 1), 8)
	if strings.HasPrefix(text[start:], "$'") {
		start++
	}
	word := valueAt(text, start)
	isString := strings.HasPrefix(text[operator.start:], "<<<")
	if powerShell := text[operator.start] == '@'; powerShell != (word.len() == 0) || powerShell && operator.end != line.end {
		return nil
	}
	words := hereWords(text, word, line, isString)
	if len(words) == 0 {
		return nil
	}
	command := text[line.start:operator.start] + text[min(word.end, line.end):line.end]
	c, certain := cueOfName(command), readsPassword().MatchString(command)
	for _, v := range words {
		if user, _, paired := strings.Cut(v.of(text), ":"); paired && nameBytes.all(user) && strings.Contains(command, "chpasswd") {
			v.start += len(user) + 1
		}
		s := v.of(text)
		if s == "" || !certain && c == noCue || strings.Contains(strings.TrimRight(s, "="), "=") && !isStrongPassword(s) || isPublic(s) {
			continue
		}
		if certain && (isPassword(s) || isString && isOptionValue(s) && s[0] != '$') || isOpaqueToken(s) || c >= tokenCue && (c.accepts(s) || isStrongPassword(s)) {
			values = append(values, v)
		}
	}
	return values
}

// hereWords returns the lines of a here-string, or the first lines of a here-document while each is one word.
func hereWords(text string, word value, line span, isString bool) (words []span) {
	if isString {
		at := word.start
		for part := range strings.SplitSeq(word.whole(text).of(text), `\n`) {
			words = append(words, span{at, at + len(part)})
			at += len(part) + len(`\n`)
		}
		return words
	}
	for row := range linesAfter(text, line.end) {
		row = trim(text, row, " \t\r>")
		if len(words) == 8 || row.len() > 0 && row.of(text) == word.of(text) || strings.Contains(row.of(text), " ") {
			break
		}
		words = append(words, row)
	}
	return words
}
