package redact

import (
	"encoding/base64"
	"encoding/hex"
	"net/url"
	"regexp"
	"strings"
	"testing"
)

func TestBareLoginInBase64(t *testing.T) {
	for decoded, want := range map[string]int{"ci:<alnum:20>": 1, "User:<alnum:20>": 0, "cursor:<alnum:20>": 0, "order:<hex:32>": 0} {
		if _, findings := mustRedact(t, new(Scanner), "echo "+base64.StdEncoding.EncodeToString([]byte(fill(decoded)))); len(findings) != want {
			t.Errorf("%s: %v", decoded, findings)
		}
	}
}

func TestEncodedCredentials(t *testing.T) {
	b64 := func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }
	for name, encode := range map[string]func(string) string{
		"base64": b64,
		"url":    func(s string) string { return base64.RawURLEncoding.EncodeToString([]byte(s)) },
		"twice":  func(s string) string { return b64(b64(s)) },
		"wrapped": func(s string) string {
			return strings.TrimSpace(regexp.MustCompile(".{76}").ReplaceAllString(b64(s), "$0\n"))
		},
		"hex":     func(s string) string { return hex.EncodeToString([]byte(s)) },
		"percent": url.QueryEscape,
	} {
		const before, after = "see https://example.com/a?b=", "\nand tell me"
		for _, example := range []string{"REGION=eu-west-1\nLOG_LEVEL=debug\nDB_PASSWORD=<password:16>\n", "postgres://app:<alnum:16>@db/orders"} {
			masked, findings := mustRedact(t, new(Scanner), before+encode(fill(example))+after)
			if len(findings) != 1 || masked[0] != before+maskOpen+findings[0].Rule+maskClose+after {
				t.Errorf("%s: %q became %q", name, example, masked[0])
			}
		}
		if masked, findings := mustRedact(t, new(Scanner), before+encode("the password is required, says /login?next=1")+after); len(findings) > 0 {
			t.Errorf("%s: false alarm: %q", name, masked[0])
		}
	}
}
