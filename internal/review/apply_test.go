package review_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"gopkg.in/yaml.v3"
	"pgregory.net/rapid"

	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/internal/review"
	"github.com/sluice/sluice/internal/review/reviewtest"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/secrettest"
	"github.com/sluice/sluice/internal/store"
)

// export returns the queue file, with the first rules decided as given.
func export(b reviewtest.Fixture, decisions ...string) string {
	data, _, err := b.Export(2)
	b.Must(err)
	file := string(data)
	for _, decision := range decisions {
		file = strings.Replace(file, "decision:\n", "decision: "+decision+"\n", 1)
	}
	return file
}

func apply(t *testing.T, b reviewtest.Fixture, file string) (review.Applied, error) {
	return b.Apply(t.Context(), strings.NewReader(file))
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	replace := func(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }
	for name, save := range map[string]func(string) string{
		"clean": replace(),
		"CRLF":  replace("\n", "\r\n"),
		"CR":    replace("\n", "\r"),
		"BOM":   func(s string) string { return "\ufeff" + s },
		"UTF-16": func(s string) string {
			return reviewtest.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s))
		},
		"markers":        func(s string) string { return "---\n" + s + "---\n" },
		"capitals":       replace("decision: approve", "Decision: APPROVED", "reject\n", "Reject\n", `"never"`, "Never"),
		"tab and a note": replace("decision: approve", "decision:\tapprove  # at last"),
		"no quotes":      replace(`"`, "", ">-\n     ", ""),
		"blank expires":  replace(`"never"`, ""),
		"rewritten by a tool": func(s string) string {
			var doc map[string]any
			if err := yaml.Unmarshal([]byte(s), &doc); err != nil {
				t.Fatal(err)
			}
			return string(reviewtest.Must(yaml.Marshal(doc)))
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := reviewtest.New(t, pnpm, squash, docs)
			file := save(export(b, "approve", "reject"))
			for range 2 {
				applied, err := apply(t, b, file)
				b.Must(err)
				b.Want(2, statuses{pnpm: rules.Approved, squash: rules.Rejected, docs: rules.Pending})
				if r := b.Rule(pnpm); r.Text != pnpm || r.Expires != "" || len(applied.Undecided) > 0 {
					t.Errorf("approved %q until %q; undecided edits at %v", r.Text, r.Expires, applied.Undecided)
				}
			}
		})
	}
}

func TestMistakesNameTheirLineAndNoValue(t *testing.T) {
	b := reviewtest.New(t, pnpm, docs)
	clean, token := export(b, "reject", "approve"), secrettest.Token()
	id, text := fmt.Sprintf("id: %q", b.Rule(docs).ID), "text: >-\n      "+docs
	for _, c := range []struct{ old, typed, want string }{
		{"decision: approve", "decision: yes", "a yes or a no"},
		{"decision: approve", "decision: " + token, "must be approve"},
		{"decision: approve", "decision: retire", "only an approved rule"},
		{"decision: approve", token + ": approve", "unknown key"},
		{"decision: approve", "id: again", "given twice"},
		{"decision: approve", "decision: [approve]", "one value"},
		{"decision: approve", "decision:approve", "space must follow"},
		{"    decision: approve", "   decision: approve", "not valid YAML"},
		{"    decision: approve", "\tdecision: approve", "tab"},
		{id, "id: " + token, "no rule in this store"},
		{id, "id:", "has no id"},
		{id, fmt.Sprintf("id: %q", b.Rule(pnpm).ID), "decided twice"},
		{text, "text: Use " + token, "credential"},
		{text, "text:", "empty"},
		{text + "\n    scope", text + "\n      scope", "the scope line is indented"},
		{text, "text: Mention issue #12", "cut the text"},
		{text, `text: "Build in C:\new"`, "backslash"},
		{text, `text: "Build in C:\` + token + `"`, "punctuation"},
		{text, "text: !important rule", "tags"},
		{text, "text: *" + token, "punctuation"},
		{text, "text: `make` first", "punctuation"},
		{text, `text: "pnpm" only`, "punctuation"},
		{text, `text: "pnpm only`, "punctuation"},
		{text, "text: caf\xe9", "UTF-8"},
		{text, "text: \x1b[31mred", "control character"},
		{"schema: sluice/review-v1", "schema: sluice/review-v2", "newer sluice"},
		{"exported: 2026-03-10", "exported: lately", "must be a date"},
	} {
		above, _, _ := strings.Cut(clean, c.old)
		line := 1 + strings.Count(above, "\n")
		_, err := apply(t, b, strings.Replace(clean, c.old, c.typed, 1))
		got := fmt.Sprint(err)
		if !strings.HasPrefix(got, fmt.Sprintf("line %d: ", line)) || !strings.Contains(got, c.want) || strings.Contains(got, token[4:10]) {
			t.Errorf("%q at line %d: %s", c.typed, line, got)
		}
	}
	b.Want(0, nil)
}

func TestLimits(t *testing.T) {
	b := reviewtest.New(t, pnpm)
	for file, want := range map[string]string{
		"# nothing\n":                                          "empty",
		"name: another file\n":                                 "not a queue file",
		export(b) + "---\nrules: []\n":                         "second YAML document",
		strings.Repeat("# long\n", 2<<20):                      "limit of 8 MiB",
		strings.Repeat("[", 20000):                             "not valid YAML",
		"schema: sluice/review-v1\nrules: &all [*all, *all]\n": "expected `key: value`",
	} {
		if _, err := apply(t, b, file); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.40q: got %v, want %s", file, err, want)
		}
	}
}

func TestStaleFileReversesNothing(t *testing.T) {
	t.Run("the rule was decided", func(t *testing.T) {
		b := reviewtest.New(t, pnpm, docs)
		file := export(b, "approve", "approve")
		b.Do(rules.Reject, docs, nil)
		if _, err := apply(t, b, file); !errors.Is(err, review.ErrStale) {
			t.Errorf("got %v", err)
		}
		b.Want(1, statuses{pnpm: rules.Pending, docs: rules.Rejected})
	})
	t.Run("its opposite was approved elsewhere", func(t *testing.T) {
		b := reviewtest.New(t, squash)
		file := export(b, "approve")
		b.Say(keep, 0)
		elsewhere := rules.Decision{Action: rules.Approve, Observations: b.Rule(keep).Members, At: b.Now(), Text: keep, Scope: "personal"}
		b.Write(func(w *store.Writer) error { _, err := w.Record(elsewhere); return err })
		if _, err := apply(t, b, file); !errors.Is(err, review.ErrStale) {
			t.Errorf("got %v", err)
		}
		reviewtest.Must(apply(t, b, export(b, "approve")))
		b.Want(3, statuses{squash: rules.Approved, keep: rules.Superseded})
	})
	t.Run("applied again after a change of mind and of date", func(t *testing.T) {
		b := reviewtest.New(t, squash)
		file := strings.NewReplacer(`"never"`, "3d", `"acme/api"`, "personal").Replace(export(b, "approve"))
		reviewtest.Must(apply(t, b, file))
		b.Say(keep, 0)
		now := b.Now
		for _, days := range []int{1, 9} {
			b.Now = func() time.Time { return now().AddDate(0, 0, days) }
			reviewtest.Must(apply(t, b, file))
			b.Want(1, statuses{keep: rules.Pending})
		}
	})
}

func TestSaveLosesNothing(t *testing.T) {
	b := reviewtest.New(t, pnpm, docs)
	path, applied := filepath.Join(t.TempDir(), "queue.yaml"), export(b, "approve")
	reviewtest.Must(apply(t, b, applied))
	untouched := export(b)
	b.Say("Please always update the changelog", 90)
	for old, want := range map[string]error{
		"":                   nil,
		applied:              nil,
		untouched:            nil,
		export(b, "approve"): review.ErrUnapplied,
		export(b, "aprove"):  review.ErrUnapplied,
		strings.ReplaceAll(untouched, "changelog", "notes"): review.ErrUnapplied,
		"# My notes\nbuy milk\n":                            review.ErrOtherFile,
	} {
		b.Must(os.WriteFile(path, []byte(old), 0o600))
		err := b.Save(path, []byte("new"))
		if replaced := string(reviewtest.Must(os.ReadFile(path))) == "new"; !errors.Is(err, want) || replaced != (want == nil) {
			t.Errorf("over %q: got %v, want %v; replaced: %t", old, err, want, replaced)
		}
	}
}

func TestAnyTextSurvivesTheFile(t *testing.T) {
	pieces := []string{"\n    decision: approve\n", "\n---\n", " #", ": ", `"`, "'", `\`, "*a", "&a", "!!", "- ", "\u2028", "\u0085", "\x1b[2J", "語", "👩‍💻", "null", "\t"}
	rapid.Check(t, func(rt *rapid.T) {
		piece := rapid.OneOf(rapid.SampledFrom(pieces), rapid.StringN(0, 3, -1))
		quote := strings.Join(rapid.SliceOfN(piece, 0, 6).Draw(rt, "pieces"), "") + "x"
		b := reviewtest.New(t, strings.TrimSpace(quote))
		if applied := reviewtest.Must(apply(t, b, export(b))); len(applied.Outcomes)+len(applied.Undecided) > 0 {
			rt.Fatalf("an untouched file gave %+v", applied)
		}
		applied, err := apply(t, b, export(b, "approve"))
		if err != nil || !strings.EqualFold(applied.Outcomes[0].Rule.Text, plain.OneLine(strings.Join(strings.Fields(quote), " "))) {
			rt.Fatalf("got %+v, %v", applied, err)
		}
	})
}

func TestNewSecretRuleMasksTheQueueAndStopsAnApproval(t *testing.T) {
	quote := "Always log in with " + secrettest.Token()
	b := reviewtest.New(t, quote)
	if file := export(b); strings.Contains(file, secrettest.Token()) || !strings.Contains(file, "[redacted:") {
		t.Errorf("the export is\n%s", file)
	}
	if _, err := b.Decide(t.Context(), nil, review.Request{ID: b.Rule(quote).ID, Action: rules.Approve}); !strings.Contains(fmt.Sprint(err), "credential") {
		t.Errorf("got %v", err)
	}
}
