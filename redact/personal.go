package redact

import (
	"fmt"
	"math"
	"strings"
)

// personalRules find personal data, by the name under which a user asks for
// each. They rank last, so a credential that overlaps one is still a credential.
var personalRules = map[string]*rule{
	"email": {name: "email-address", keywords: []string{"@", "%40"}, read: readEmail, rank: personalRank},
	"phone": {name: "phone-number", keywords: strings.Split("+("+digitChars, ""), read: readPhone, rank: personalRank},
	"home":  {name: "home-folder", keywords: []string{"/home/", "/users/", `\users\`, `\home\`}, read: readHome, rank: personalRank},
}

const personalRank = math.MaxInt

// WithPersonal returns a scanner that also masks the given kinds of personal
// data: "email", "phone" and "home", which is the name in anyone's home folder
// but ownHome. Their findings have Personal set.
func (s *Scanner) WithPersonal(ownHome string, kinds ...string) (*Scanner, error) {
	if len(kinds) == 0 {
		return s, nil
	}
	var rules []*rule
	for _, kind := range kinds {
		if personalRules[kind] == nil {
			return nil, fmt.Errorf("cannot mask %q: the choices are email, phone and home", kind)
		}
		rules = append(rules, personalRules[kind])
	}
	with := *s
	with.personal = newKeywordIndex(rules)
	ownHome = strings.TrimRight(ownHome, `/\`)
	with.ownName = ownHome[strings.LastIndexAny(ownHome, `/\`)+1:]
	with.source += fmt.Sprintf("\x00%q %q", kinds, with.ownName)
	return &with, nil
}

// appendPersonal adds the personal data in text to finds.
func (s *Scanner) appendPersonal(finds []find, text string) []find {
	if s.personal == nil {
		return finds
	}
	s.personal.each(text, func(r *rule, hit span) {
		value := r.read(text, hit)
		if value.len() > 0 && !strings.EqualFold(value.of(text), s.ownName) {
			finds = append(finds, find{value, r})
		}
	})
	return finds
}

var (
	mailboxBytes = setOf(alnumChars + "._+-'")
	domainBytes  = setOf(alnumChars + ".-")
	// fileEndings follow an @ in a file's name, as in logo@2x.png and getty@tty1.service.
	fileEndings = wordsOf("png jpg jpeg gif svg webp js ts tsx jsx json css service socket timer patch tgz yml yaml x")
	// sharedHomes belong to no person.
	sharedHomes = wordsOf("shared public default all user username you me name runner node ubuntu linuxbrew vscode app")
	accentBytes = setOf("\xc3\xc4\xc5\xd0\xd1")
)

func readEmail(text string, at span) span {
	start := mailboxBytes.skipBack(text, at.start, 64)
	for start >= 2 && accentBytes[text[start-2]] && at.start-start < 64 {
		start = mailboxBytes.skipBack(text, start-2, 64)
	}
	mailbox := strings.TrimLeft(text[start:at.start], ".'-+_")
	domain := strings.TrimRight(text[at.end:domainBytes.skip(text, at.end, 253)], ".-")
	dot := strings.LastIndexByte(domain, '.')
	if mailbox == "" || mailbox == "git" || dot < 1 || len(domain)-dot < 3 || !letters.all(domain[dot+1:]) || fileEndings.has(domain[dot+1:]) {
		return span{}
	}
	return span{at.start - len(mailbox), at.end + len(domain)}
}

// phoneNumber matches international and North American numbers, and as its
// group any other number, which needs a word that calls it one.
var phoneNumber = lazyRegexp(`^(?:\+[1-9](?:[ .-]?\(?\d\)?){7,14}|(?:1[ .-])?(?:\([2-9]\d\d\) ?|[2-9]\d\d[.-])\d{3}[ .-]\d{4}|` +
	`\(?0[1-9]\d{1,3}\)?[ -]\d{3,4}[ -]?\d{3,4}|0[1-9](?:[ .]\d\d){4}|(\(?\d(?:\)?[ ./-]?\d){6,13}))\b`)

var phoneBytes = setOf(digitChars + "+() ./-")

func readPhone(text string, first span) span {
	start := first.start
	end := phoneBytes.skip(text, start, 32)
	if end-start < 7 || domainBytes.at(text, start-1) || start > 0 && strings.IndexByte("+/_", text[start-1]) >= 0 {
		return span{}
	}
	m := phoneNumber().FindStringSubmatchIndex(text[start:min(len(text), end+1)])
	if m == nil || text[start] == '+' && strings.Count(text[start:start+m[1]], ".") == 1 {
		return span{} // One dot makes a signed decimal.
	}
	before := strings.ToLower(text[max(0, start-24):start])
	if m[2] >= 0 && (!containsAny(before, "phone", "tel:", "tel.", "tel ", "mobile", "cell", "call me", "whatsapp", "fax") || isDate(text[start:])) {
		return span{}
	}
	return span{start, start + m[1]}
}

func isDate(s string) bool { return len(s) >= 10 && s[4] == '-' && s[7] == '-' && !digits.at(s, 10) }

var userNameBytes = byteRange(0x80, 0xFF, alnumChars+"._-")

func readHome(text string, parent span) span {
	// The folder is at the root, or follows a drive or a mount point; /users/ in lower case is a URL's.
	before := text[max(0, parent.start-8):parent.start]
	mounted := strings.HasSuffix(before, "/c") || strings.HasSuffix(before, "/var") || strings.HasSuffix(before, `\n`) || text[parent.start] == '\\' && containsAny(before, ":", "Ubuntu")
	if (domainBytes.at(text, parent.start-1) && !mounted) || parent.of(text) == "/users/" && !strings.HasSuffix(before, ":") {
		return span{}
	}
	start := parent.end
	if strings.HasPrefix(text[start:], `\`) {
		start++
	}
	end := userNameBytes.skip(text, start, 64)
	if surname := userNameBytes.skip(text, end+1, 32); blanks.at(text, end) && uppers.at(text, end+1) && hasAnyPrefix(text[surname:], `\`, "/") {
		end = surname
	}
	name := strings.TrimRight(text[start:end], ".")
	if sharedHomes.has(name) {
		return span{}
	}
	return span{start, start + len(name)}
}
