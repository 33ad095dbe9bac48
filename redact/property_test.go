package redact

import (
	"math/rand/v2"
	"regexp/syntax"
	"slices"
	"strings"
	"testing"

	"github.com/zricethezav/gitleaks/v8/detect"
	"pgregory.net/rapid"
)

// debris is text that has keywords, operators and masks in awkward places.
var debris = rapid.Custom(func(t *rapid.T) string {
	pieces := []string{
		" ", " ", "\n", "=", ": ", `"`, "'", "`", `\`, `\n`, ".", ",", "/", "@", "**", "(", "-", "密码", "。", "\xff",
		"|", "  ", "\t", ")", "{", "}", "<<", "<<<", "value", "name", "login(", "# ", "backup codes", "seed", "%41", ") VALUES (", "+1", "/home/",
		"password", "token", "key", " is ", "curl ", " -u ", "://", "cookie", "data:\n", "eyJ", "END",
		"[redacted:github-token]", "[redacted:", "<alnum:7>", "<alnum:24>", "<hex:32>", "<password:12>",
	}
	example := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 24).Draw(t, "pieces"), "")
	text, _ := expand(seeded(rapid.Uint64().Draw(t, "seed")), example)
	return text
})

func secretExamples() (examples []string) {
	for _, r := range ownRules() {
		examples = append(examples, r.secret...)
	}
	return examples
}

func TestPlantedSecretSurvivesAtNoPosition(t *testing.T) {
	s := new(Scanner)
	keys := rapid.SampledFrom([]string{
		"ghp_<alnum:36>", "AKIA<b32:16>", "sk_live_<alnum:24>", "sk-or-v1-<hex:64>", "npm_<alnum:36>",
		"eyJ<url:17>.eyJ<url:40>.<url:43>", "API_TOKEN=<alnum:32>", "postgres://app:<alnum:20>@db",
	})
	edges := rapid.SampledFrom([]string{" ", "\n", ". ", ", ", "(", ") ", `"`, "`", "。"})
	rapid.Check(t, func(t *rapid.T) {
		// The debris draws from another stream, so that it shares no run with the secret.
		planted, secrets := expand(rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 1)), keys.Draw(t, "key"))
		// The padding moves the secret across the edges of windows and chunks.
		padding := strings.Repeat("an sk npm_ token ", 4000)[:rapid.IntRange(0, 60_000).Draw(t, "offset")]
		text := padding + debris.Draw(t, "before") + " " + edges.Draw(t, "left") + planted + edges.Draw(t, "right") + " " + debris.Draw(t, "after")
		_, unlabelled, _ := strings.Cut(planted, "=")
		echo := debris.Draw(t, "reply") + unlabelled
		if masked, _ := mustRedact(t, s, echo, text); survives(secrets, masked[0]+masked[1]) {
			t.Fatalf("%q survives in %q or %q", planted, masked[0], masked[1][max(0, len(masked[1])-600):])
		}
	})
}

func TestMaskingTwiceChangesNothing(t *testing.T) {
	s := new(Scanner)
	examples := rapid.Map(rapid.SampledFrom(secretExamples()), fill)
	field := rapid.Map(rapid.SliceOfN(rapid.OneOf(debris, examples), 0, 4), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		once, _ := mustRedact(t, s, rapid.SliceOfN(field, 1, 3).Draw(t, "fields")...)
		if twice, findings := mustRedact(t, s, once...); !slices.Equal(once, twice) || len(findings) > 0 {
			t.Fatalf("%q became %q", once, twice)
		}
	})
}

// TestFastScanFindsWhatGitleaksFinds holds the windows, gates and conditions to
// stock gitleaks on whole texts, with matches made from each of its patterns.
// Only what acceptedValue rejects as a false alarm may be left.
func TestFastScanFindsWhatGitleaksFinds(t *testing.T) {
	stock, err := detect.NewDetectorDefaultConfig()
	if err != nil {
		t.Fatal(err)
	}
	var rules []*rule
	for _, r := range builtin().rules {
		if r.stock != nil {
			rules = append(rules, r)
		}
	}
	check := func(t failer, text string) (found int) {
		fast := new(Scanner).scan(text)
		for f, m := range detected(stock, text, span{0, len(text)}) {
			r := rules[slices.IndexFunc(rules, func(r *rule) bool { return r.name == f.RuleID })]
			value, ok := r.acceptedValue(text, m)
			if !ok {
				continue
			}
			found++
			if !slices.ContainsFunc(merge(fast), func(f find) bool { return f.start <= value.start && value.end <= f.end }) {
				t.Fatalf("%s finds %q in %q, and the fast scan does not", r.name, value.of(text), text)
			}
		}
		return found
	}
	for _, r := range rules {
		found := 0
		for seed := uint64(0); found == 0 && seed < 200; seed++ {
			found = check(t, r.keywords[0]+" and so\n"+matchOf(seeded(seed), r.pattern))
		}
		if found == 0 {
			t.Errorf("nothing that %s matches is reported", r.name)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		r := rapid.SampledFrom(rules).Draw(t, "rule")
		check(t, debris.Draw(t, "before")+" "+matchOf(seeded(rapid.Uint64().Draw(t, "seed")), r.pattern)+" "+debris.Draw(t, "after"))
	})
}

// matchOf returns random ASCII that the pattern is likely to match.
func matchOf(rng *rand.Rand, pattern string) string {
	re, _ := syntax.Parse(pattern, syntax.Perl)
	var out strings.Builder
	writeMatch(&out, rng, re)
	return out.String()
}

func writeMatch(out *strings.Builder, rng *rand.Rand, re *syntax.Regexp) {
	times, subs := 1, re.Sub
	switch op := re.Op; {
	case op == syntax.OpLiteral:
		out.WriteString(string(re.Rune))
	case op == syntax.OpCharClass:
		for class := bytesOf(re.Rune); ; {
			if c := byte(rng.IntN(128)); class[c] && (plainBytes[c] || spaces[c]) && (alnums[c] || rng.IntN(4) == 0) {
				out.WriteByte(c)
				return
			}
		}
	case op == syntax.OpAnyChar || op == syntax.OpAnyCharNotNL:
		out.WriteByte('.')
	case op == syntax.OpAlternate:
		subs = subs[rng.IntN(len(subs)):][:1]
	case op == syntax.OpQuest:
		times = rng.IntN(2)
	case op == syntax.OpStar || op == syntax.OpPlus:
		times = 1 + rng.IntN(20)
	case op == syntax.OpRepeat && re.Max < 0:
		times = re.Min + rng.IntN(40)
	case op == syntax.OpRepeat:
		times = re.Min + rng.IntN(re.Max-re.Min+1)
	}
	for range times {
		for _, sub := range subs {
			writeMatch(out, rng, sub)
		}
	}
}

func FuzzRedact(f *testing.F) {
	for _, example := range secretExamples() {
		f.Add(fill(example))
	}
	s := new(Scanner)
	f.Fuzz(func(t *testing.T, text string) {
		once, _ := mustRedact(t, s, text, Clean(text))
		if _, findings := mustRedact(t, s, once...); len(findings) > 0 {
			t.Errorf("%q still has %v", once, findings)
		}
	})
}
