package redact

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const acmeRule = `
[[rules]]
id = "acme-badge"
regex = '''acme-(\d{6})'''
keywords = ["ACME-"]
`

func mustNew(t *testing.T, rules string) *Scanner {
	t.Helper()
	s, err := New([]byte(rules))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestUserRules(t *testing.T) {
	github := fill("ghp_<alnum:36>")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(acmeRule)
	const badge, maskedBadge = "use acme-123456.", "use acme-[redacted:acme-badge]."
	for name, c := range map[string]struct{ rules, text, want string }{
		"a rule":             {acmeRule, badge + " gitleaks:allow", maskedBadge + " gitleaks:allow"},
		"BOM and CRLF":       {"\ufeff" + strings.ReplaceAll(acmeRule, "\n", "\r\n"), badge, maskedBadge},
		"UTF-16":             {utf16, badge, maskedBadge},
		"built-ins stay":     {"[extend]\nuseDefault = false\n" + acmeRule, github, "[redacted:github-token]"},
		"its own mask":       {"[[rules]]\nid = 'a'\nregex = 'badge (\\S+)'", "badge 7", "badge [redacted:a]"},
		"a rule's allowlist": {acmeRule + "[[rules.allowlists]]\nstopwords = ['1234']", badge, badge},
		"a global allowlist": {"[allowlist]\nregexes = ['^ghp_']", "TOKEN=" + github, "TOKEN=" + github},
		"by line": {
			"[[allowlists]]\nregexTarget = 'line'\nregexes = ['# fixture$']" + acmeRule,
			"acme-654321 # fixture\n" + badge, "acme-654321 # fixture\n" + maskedBadge,
		},
		"by match":            {"[[allowlists]]\nregexTarget = 'match'\nregexes = ['^DEMO_']", "DEMO_KEY=" + github, "DEMO_KEY=" + github},
		"by target":           {"[[allowlists]]\ntargetRules = ['github-token']\nregexes = ['.']" + acmeRule, github + " " + badge, github + " " + maskedBadge},
		"on a built-in rule":  {"[[rules]]\nid = 'github-token'\n[rules.allowlist]\nregexes = ['.']", github, github},
		"a path never allows": {"[[allowlists]]\ncondition = 'AND'\npaths = ['.*']\nregexes = ['.']" + acmeRule, badge, maskedBadge},
		"a required rule": {
			acmeRule + "[[rules.required]]\nid = 'b'\n[[rules]]\nid = 'b'\nregex = 'door'\nskipReport = true", badge, badge,
		},
	} {
		if masked, _ := mustRedact(t, mustNew(t, c.rules), c.text); masked[0] != c.want {
			t.Errorf("%s: got %q, want %q", name, masked[0], c.want)
		}
	}
}

func TestBrokenUserRulesNameTheCause(t *testing.T) {
	for rules, cause := range map[string]string{
		"\n[[rules]\n":                                        "line 2",
		acmeRule + "entropy = 'high'":                         "line 6",
		acmeRule + "regexp = 'a'":                             `unknown key "rules.regexp"`,
		acmeRule + "secretGroup = 2":                          "secret group 2",
		acmeRule + acmeRule:                                   "used twice",
		acmeRule + "[[rules.required]]\nid = 'b'":             `requires "b"`,
		"[[rules]]\nid = 'a'\nregex = '('":                    "missing closing )",
		"[[rules]]\nid = 'a'":                                 "regex is missing",
		"[[rules]]\nid = 'a]'\nregex = 'a'":                   "id must be",
		"[[rules]]\nid = 'a'\nregex = 'a'\nkeywords = ['']":   "keyword is empty",
		"[extend]\npath = 'other.toml'":                       "[extend] takes only useDefault",
		"[allowlist]\nregexes = ['[']":                        "missing closing ]",
		"[allowlist]\nstopwords = ['']":                       "every credential",
		"[allowlist]\ndescription = 'a'":                      "no regexes",
		"[allowlist]\nregexes = ['a']\ncondition = 'xor'":     "neither AND nor OR",
		"[allowlist]\nregexes = ['a']\nregexTarget = 'file'":  `regexTarget "file"`,
		"[allowlist]\nregexes = ['a']\ntargetRules = ['odd']": `no rule "odd"`,
	} {
		if _, err := New([]byte(rules)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("New(%q) = %v, want an error with %q", rules, err, cause)
		}
	}
}

func TestFingerprintFollowsTheRules(t *testing.T) {
	plain, again, custom := mustNew(t, "").Fingerprint(), mustNew(t, "").Fingerprint(), mustNew(t, acmeRule).Fingerprint()
	if plain != again || plain == custom {
		t.Errorf("fingerprints %s, %s and, with a rule, %s", plain, again, custom)
	}
}
