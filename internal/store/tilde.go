package store

import "strings"

// Tilde writes the paths under home in text with ~, so that a store does not
// carry the user's account name or depend on where their home is.
func Tilde(text, home string) string {
	home = strings.TrimRight(home, `/\`)
	if len(home) < 3 || !strings.Contains(text, home) {
		return text
	}
	var out strings.Builder
	copied := 0
	for at := 0; ; at += len(home) {
		i := strings.Index(text[at:], home)
		if i < 0 {
			return out.String() + text[copied:]
		}
		at += i
		// Neither /srv/home/dev nor /home/devon is the home /home/dev.
		after := strings.TrimPrefix(text[at+len(home):], ".")
		if (at == 0 || !inFileName(text[at-1])) && (after == "" || !inFileName(after[0])) {
			out.WriteString(text[copied:at] + "~")
			copied = at + len(home)
		}
	}
}

func inFileName(c byte) bool {
	return c == '_' || c == '-' || c == '.' || c == '~' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}
