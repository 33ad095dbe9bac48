package redact

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// cue is how surely a label says that its value is a credential.
type cue int

const (
	noCue       cue = iota
	weakCue         // "key", "auth": only an opaque value counts
	tokenCue        // "token", "api key": any generated value
	secretCue       // "secret": a generated value or a strong password
	passwordCue     // "password": nearly any value
)

// labelWords maps each word that can name a credential to its cue.
var labelWords = map[string]cue{
	"password": passwordCue, "passwd": passwordCue, "passphrase": passwordCue, "pass phrase": passwordCue,
	"passcode": passwordCue, "pswd": passwordCue, "pwd": passwordCue, "pw": secretCue, "pass": secretCue, "psk": secretCue,
	"secret": secretCue, "credential": secretCue, "cred": secretCue, "masterauth": passwordCue,
	"token": tokenCue, "bearer": tokenCue, "pat": tokenCue, "pepper": tokenCue,
	"key": weakCue, "auth": weakCue, "authorization": weakCue, "salt": weakCue, "jwt": weakCue, "cookie": weakCue,

	"passwort": passwordCue, "kennwort": passwordCue, "wachtwoord": passwordCue, "lösenord": passwordCue,
	"mot de passe": passwordCue, "contraseña": passwordCue, "senha": passwordCue, "hasło": passwordCue,
	"пароль": passwordCue, "Пароль": passwordCue, "密码": passwordCue, "密碼": passwordCue, "口令": passwordCue,
	"パスワード": passwordCue, "비밀번호": passwordCue,
	"şifre": passwordCue, "Şifre": passwordCue, "şifresi": passwordCue, "şifrem": passwordCue, "parola": passwordCue, "parolası": passwordCue,
	"salasana": passwordCue, "heslo": passwordCue, "jelszó": passwordCue, "adgangskode": passwordCue, "passord": passwordCue,
	"lozinka": passwordCue, "kata sandi": passwordCue, "mật khẩu": passwordCue, "contrasena": passwordCue,
	"clave": weakCue, "chave": weakCue, "clé": weakCue, "schlüssel": weakCue, "ключ": weakCue, "キー": weakCue,
	"токен": tokenCue, "密钥": tokenCue, "秘钥": tokenCue, "令牌": tokenCue, "トークン": tokenCue, "토큰": tokenCue,
}

var labelKeywords = slices.Sorted(maps.Keys(labelWords))

// label is the name in which a keyword lies: DB_PASSWORD, --api-key, clientSecret.
type label struct {
	text          string
	keyword, name span
}

const maxName = 48

// endsWord reports whether a keyword ends a word, unlike the "key" of "keyboard".
func endsWord(text string, keyword span) bool {
	end := keyword.end
	if text[end-1] >= utf8.RuneSelf {
		return true
	}
	if end < len(text) && text[end]|0x20 == 's' {
		end++
	}
	return !letters.at(text, end) || uppers.at(text, keyword.end) && lowers[text[keyword.end-1]]
}

func labelAt(text string, keyword span) label {
	name := keyword
	if text[keyword.end-1] < utf8.RuneSelf {
		name = span{nameBytes.skipBack(text, keyword.start, maxName), nameBytes.skip(text, keyword.end, maxName)}
	}
	return label{text, keyword, name}
}

func (l label) word() string { return strings.ToLower(l.keyword.of(l.text)) }

// qualifier returns the word before the keyword, in the name or in the sentence.
func (l label) qualifier() string {
	end := l.keyword.start
	if end == l.name.start && blanks.at(l.text, end-1) {
		end--
	}
	return lastWord(l.text[nameBytes.skipBack(l.text, end, maxName):end])
}

// isFlag reports whether the label is a command's option.
func (l label) isFlag() bool { return l.text[l.name.start] == '-' }

// isVariable reports whether the label is spelled like an environment variable.
func (l label) isVariable() bool {
	return !lowers.any(l.name.of(l.text)) && l.text[l.name.start] < utf8.RuneSelf
}

func (l label) cue() cue {
	if inBase64(l.text, l.keyword.start) || hasRandomRun(l.name.of(l.text), 20) {
		return noCue
	}
	word, kind := l.word(), l.qualifier()
	c := labelWords[word]
	glued := letters.at(l.text, l.keyword.start-1) && (uppers[l.text[l.keyword.start-1]] || lowers[l.text[l.keyword.start]])
	// A short word is also the end of others: bypass, monkey, compat.
	if glued && len(word) <= 4 && word != "pwd" && word != "auth" && !compounds.has(kind) {
		return noCue
	}
	switch {
	case word == "key" && secretKinds.has(kind):
		c = tokenCue
	case (word == "key" || word == "token") && otherKinds.has(kind):
		return noCue
	case word == "key" && l.isVariable() && l.name.start < l.keyword.start:
		c = tokenCue
	case word == "auth" && l.isVariable():
		c = tokenCue
	case word == "pass" && (compounds.has(kind) && l.name.start < l.keyword.start || l.isVariable() && l.name != l.keyword):
		c = passwordCue
	}
	switch rest := l.text[l.keyword.end:l.name.end]; {
	case variantWords.hasEveryWordOf(rest):
		return c
	case attributeWords.has(lastWord(rest)) && (word != "secret" || !strings.EqualFold(rest, "_id") || !l.isVariable()):
		return noCue
	case l.isVariable():
		return min(c, secretCue)
	}
	return weakCue
}

// cueOfName returns the strongest cue of the labels in a column's title, a field's value or a command.
func cueOfName(name string) (c cue) {
	labelIndex().each(name, func(_ *rule, keyword span) {
		l := labelAt(name, keyword)
		next, _, _ := strings.Cut(strings.TrimLeft(name[l.name.end:], " ."), " ")
		if endsWord(name, keyword) && !attributeWords.has(lastWord(next)) {
			c = max(c, l.cue())
		}
	})
	return c
}

var labelIndex = sync.OnceValue(func() *keywordIndex { return newKeywordIndex([]*rule{{keywords: labelKeywords}}) })

// accepts reports whether v can be the value of a label with this cue, in a
// place where a word or a variable's name could also stand.
func (c cue) accepts(v string) bool {
	switch c {
	case passwordCue:
		return isPassword(v) && !isPublic(v)
	case secretCue:
		return isToken(v) || len(v) >= 8 && isPassword(v) && !isPublic(v) && !isHashOrID(v) && !strings.ContainsAny(v, "-_./:")
	case tokenCue:
		return isToken(v)
	case weakCue:
		// Forty hex digits are usually a commit hash.
		return isOpaqueToken(v) || len(v) >= 32 && len(v) != 40 && alnums.all(v) && isToken(v)
	case noCue:
	}
	return false
}

// acceptGeneric checks a match of generic-api-key, which takes any name that has
// "api", "key" or "access" in it for a credential's.
func acceptGeneric(text string, m match) bool {
	name := text[m.whole.start:m.value.start]
	kind := labelAt(text, span{m.whole.start, m.whole.start + 1}).qualifier()
	// A label of several words is a sentence, which is left to stated-credential.
	if strings.Contains(strings.TrimRight(name, "=>:|?,`'\" \t\n"), " ") || attributeWords.has(lastWord(name)) || otherKinds.has(kind) || otherKinds.hasWordOf(name) {
		return false
	}
	return isOpaqueToken(valueAt(text, m.value.start).of(text))
}
