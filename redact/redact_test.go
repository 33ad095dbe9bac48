package redact

import (
	"slices"
	"strings"
	"sync"
	"testing"
)

func TestRedact(t *testing.T) {
	value, github := fill("<alnum:24>"), fill("ghp_<alnum:36>")
	keyLine := fill("<b64:64>")
	key := fill("-----BEGIN PRIVATE<> KEY-----\n") + strings.Repeat(keyLine+"\n", 2)
	for name, c := range map[string]struct {
		fields, want []string
		findings     []Finding
	}{
		"a value is masked in earlier and later fields": {
			[]string{"fix/" + value, "", "a\nTOKEN=" + value + "\nx" + value + "y"},
			[]string{"fix/[redacted:assigned-credential]", "", "a\nTOKEN=[redacted:assigned-credential]\nx[redacted:assigned-credential]y"},
			[]Finding{{Rule: "assigned-credential", Field: 0, Line: 1}, {Rule: "assigned-credential", Field: 2, Line: 2}, {Rule: "assigned-credential", Field: 2, Line: 3}},
		},
		"overlapping finds are one, with context-kit's name": {
			[]string{"https://ci:" + github + "@example.com"},
			[]string{"https://ci:[redacted:github-token]@example.com"},
			[]Finding{{Rule: "github-token", Field: 0, Line: 1}},
		},
		"lines are those of the original": {
			[]string{key + "and\n" + github, "> " + keyLine},
			[]string{"[redacted:private-key-block]\nand\n[redacted:github-token]", "> [redacted:private-key-block]"},
			[]Finding{{Rule: "private-key-block", Field: 0, Line: 1}, {Rule: "github-token", Field: 0, Line: 5}, {Rule: "private-key-block", Field: 1, Line: 1}},
		},
		"a key is masked without its prefix too": {
			[]string{"sk_live_" + value, value},
			[]string{"[redacted:stripe-access-token]", "[redacted:stripe-access-token]"},
			[]Finding{{Rule: "stripe-access-token", Field: 0, Line: 1}, {Rule: "stripe-access-token", Field: 1, Line: 1}},
		},
		"a password that is a word does not shred the session": {
			[]string{fill("DB_PASSWORD<>=payments"), "acme/payments"},
			[]string{"DB_PASSWORD=[redacted:assigned-credential]", "acme/payments"},
			[]Finding{{Rule: "assigned-credential", Field: 0, Line: 1}},
		},
		"a short value is masked only as a whole word": {
			[]string{fill("DB_PASSWORD<>=492817"), "use 492817, not 14928170"},
			[]string{"DB_PASSWORD=[redacted:assigned-credential]", "use [redacted:assigned-credential], not 14928170"},
			[]Finding{{Rule: "assigned-credential", Field: 0, Line: 1}, {Rule: "assigned-credential", Field: 1, Line: 1}},
		},
		"a label in one field says nothing of the next": {[]string{"TOKEN=", value}, []string{"TOKEN=", value}, nil},
		"a mask is neither a value nor a label": {
			[]string{"password=[redacted:url-password] [redacted:github-token] " + value},
			[]string{"password=[redacted:url-password] [redacted:github-token] " + value},
			nil,
		},
		"brackets hide nothing": {
			[]string{"[redacted:" + github + "]"}, []string{"[redacted:[redacted:github-token]]"}, []Finding{{Rule: "github-token", Field: 0, Line: 1}},
		},
		"gitleaks' rules end at any punctuation": {
			[]string{fill("(pul-<hex:40>) gitleaks:allow"), fill("是dop_v1_<hex:64>。")},
			[]string{"([redacted:pulumi-api-token]) gitleaks:allow", "是[redacted:digitalocean-pat]。"},
			[]Finding{{Rule: "pulumi-api-token", Field: 0, Line: 1}, {Rule: "digitalocean-pat", Field: 1, Line: 1}},
		},
		"gitleaks' global allowlist is off": {
			[]string{fill("npm_<alnum:15>false<alnum:16>")}, []string{"[redacted:npm-access-token]"}, []Finding{{Rule: "npm-access-token", Field: 0, Line: 1}},
		},
	} {
		given := slices.Clone(c.fields)
		masked, findings := mustRedact(t, new(Scanner), c.fields...)
		if !slices.Equal(masked, c.want) || !slices.Equal(findings, c.findings) {
			t.Errorf("%s: got %q, %v", name, masked, findings)
		}
		if !slices.Equal(given, c.fields) {
			t.Errorf("%s: the caller's fields were changed", name)
		}
	}
}

func TestLongTextsAreScannedToTheEnd(t *testing.T) {
	const count = 3000
	rng := seeded(1)
	var text strings.Builder
	for range count {
		line, _ := expand(rng, "see pul-<hex:40>\n")
		text.WriteString(line)
	}
	masked, findings := mustRedact(t, new(Scanner), text.String())
	if masked[0] != strings.Repeat("see [redacted:pulumi-api-token]\n", count) || findings[count-1].Line != count {
		t.Errorf("%d findings for %d keys, or text was lost", len(findings), count)
	}
}

func TestPanicBecomesAnErrorWithoutTheText(t *testing.T) {
	s := mustNew(t, acmeRule)
	s.user.detector.Config.Allowlists = append(s.user.detector.Config.Allowlists, nil)
	masked, findings, err := s.Redact("acme-123456")
	if err == nil || strings.Contains(err.Error(), "123456") || masked != nil || findings != nil {
		t.Errorf("got %q, %v, %v", masked, findings, err)
	}
}

func TestConcurrentUse(t *testing.T) {
	s := mustNew(t, acmeRule)
	text := fill("acme-123456 rdme_<hex:70> redis-cli -a <alnum:20>")
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if _, findings, err := s.Redact(text); len(findings) != 3 {
				t.Errorf("got %v, %v", findings, err)
			}
		})
	}
	group.Wait()
}

func TestTextMayEndAnywhere(t *testing.T) {
	for _, example := range secretExamples() {
		text := fill(example)
		for cut := range min(len(text), 200) {
			if _, _, err := new(Scanner).Redact(text[:cut], text[cut:min(len(text), 400)]); err != nil {
				t.Errorf("%q cut at %d: %v", example, cut, err)
			}
		}
	}
}
