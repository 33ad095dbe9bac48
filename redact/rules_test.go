package redact

import (
	"crypto/sha256"
	"encoding/base64"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cosmos/go-bip39"
)

var (
	blank     = regexp.MustCompile(`<(~?)(\w+):(\d+)>`)
	alphabets = map[string]string{
		"alnum": alnumChars, "url": alnumChars + "_-", "b64": alnumChars + "+/",
		"b32": upperChars + "234567", "hex": "0123456789abcdef", "digits": digitChars,
	}
)

func generate(rng *rand.Rand, kind string, size int) string {
	switch kind {
	case "basic":
		return base64.StdEncoding.EncodeToString([]byte("deploy:" + generate(rng, "alnum", size)))
	case "password":
		return "Q" + generate(rng, "alnum", size-5) + "4" + string("!#$%&*"[rng.IntN(6)]) + "z" + generate(rng, "alnum", 1)
	}
	out := make([]byte, size)
	for i := range out {
		for out[i] == 0 || (i == 0 || i == size-1) && !alnums[out[i]] {
			out[i] = alphabets[kind][rng.IntN(len(alphabets[kind]))]
		}
	}
	return string(out)
}

// expand fills an example's blanks, and returns the values that must be masked.
func expand(rng *rand.Rand, example string) (text string, secrets []string) {
	text = blank.ReplaceAllStringFunc(example, func(found string) string {
		parts := blank.FindStringSubmatch(found)
		size, _ := strconv.Atoi(parts[3])
		value := generate(rng, parts[2], size)
		if parts[1] == "" {
			secrets = append(secrets, value)
		}
		return value
	})
	return strings.ReplaceAll(text, "<>", ""), secrets
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func fill(example string) string {
	text, _ := expand(seeded(1), example)
	return text
}

// survives reports whether eight characters in a row of any secret are in text.
func survives(secrets []string, text string) bool {
	for _, secret := range secrets {
		for i := 0; i+8 <= len(secret); i++ {
			if strings.Contains(text, secret[i:i+8]) {
				return true
			}
		}
	}
	return false
}

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func mustRedact(t failer, s *Scanner, fields ...string) ([]string, []Finding) {
	t.Helper()
	masked, findings, err := s.Redact(fields...)
	if err != nil {
		t.Fatalf("Redact(%q): %v", fields, err)
	}
	return masked, findings
}

const lead, trail = "Some words before.\n", "\nSome words after."

func TestRuleExamples(t *testing.T) {
	s := new(Scanner)
	for _, r := range ownRules() {
		t.Run(r.name, func(t *testing.T) {
			if r.reason == "" || len(r.secret) == 0 || len(r.benign) == 0 {
				t.Error("a rule needs a reason and examples of both kinds")
			}
			for _, example := range r.secret {
				text, secrets := expand(seeded(1), lead+example+trail)
				if !slices.ContainsFunc(s.scan(text), func(f find) bool { return f.rule == r }) {
					t.Errorf("does not find %q", text)
				}
				masked, _ := mustRedact(t, s, text)
				if survives(secrets, masked[0]) || !strings.HasPrefix(masked[0], lead) || !strings.HasSuffix(masked[0], trail) {
					t.Errorf("%q became %q", example, masked[0])
				}
			}
			for _, example := range r.benign {
				if masked, findings := mustRedact(t, s, fill(example)); len(findings) > 0 {
					t.Errorf("false alarm: %q became %q", example, masked[0])
				}
			}
		})
	}
}

func TestAPhraseWrittenAsAListIsToldByItsChecksum(t *testing.T) {
	for seed := range byte(30) {
		entropy := sha256.Sum256([]byte{seed})
		phrase, err := bip39.NewMnemonic(entropy[:16+seed%2*16])
		if err != nil {
			t.Fatal(err)
		}
		for _, gap := range []string{", ", "\n- ", `", "`} {
			text := "use " + strings.ReplaceAll(phrase, " ", gap)
			if _, findings := mustRedact(t, new(Scanner), text); len(findings) == 0 {
				t.Errorf("does not find %q", text)
			}
		}
	}
}
