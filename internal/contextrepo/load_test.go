package contextrepo

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/redact"
)

var (
	testNow     = time.Date(2026, 6, 15, 12, 0, 0, 0, time.UTC)
	testScanner = sync.OnceValues(func() (*redact.Scanner, error) { return redact.New(nil) })
)

// writeRepo makes a link of each text that starts with "-> ".
func writeRepo(t testing.TB, dir string, files map[string]string) string {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if target, ok := strings.CutPrefix(text, "-> "); ok {
			if err := os.Symlink(target, path); err != nil {
				t.Skip(err)
			}
		} else if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func mustOpen(t *testing.T, dir string) *Repo {
	t.Helper()
	scanner, err := testScanner()
	if err != nil {
		t.Fatal(err)
	}
	r, err := Open(dir, scanner)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func mustLoad(t *testing.T, dir string, q Request) *Context {
	t.Helper()
	q.Now = testNow
	c, err := mustOpen(t, dir).Load(q)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func paths(c *Context) string {
	var names []string
	for _, f := range c.Files {
		names = append(names, f.Path)
	}
	return strings.Join(names, " ")
}

func TestEntries(t *testing.T) {
	const body = `Title
=====

<!-- guidance -->
Some prose
on two lines.

Never do these:
* Push to main
  - even a small change

1. Keep going (until 2026-01-31)
<!-- sluice:end -->

` + "```\n# not a heading\n\n- not an item\n```" + `

---
### [2026-01-02] Package manager

- **Context:** Speed.
- **Decision:** Use pnpm. (until 2026-12-31)

## Next
- Last`
	var got []string
	for _, e := range parseEntries(body, 1, true) {
		got = append(got, fmt.Sprintf("%d+%d %d %q %s", e.Line, strings.Count(e.Text, "\n"), len(e.headings), e.Instruction(), e.Expires))
	}
	want := []string{
		`5+1 1 "Some prose on two lines." `, `9+1 2 "Never Push to main" `, `12+0 2 "Never Keep going" 2026-01-31`,
		`15+4 1 "" `, `22+3 1 "Use pnpm." 2026-12-31`, `28+0 2 "Last" `,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

func TestHeadingMakesABan(t *testing.T) {
	for body, want := range map[string]string{
		"## Things I don’t want\n- Emoji": "Never Emoji", "## Never\n- Never guess": "Never guess", "## Never\n- Always ask": "Always ask",
		"## Do's and don'ts\n- Use pnpm": "Use pnpm", "## Do and don't\n- Use pnpm": "Use pnpm", "## Notes\n- Use pnpm": "Use pnpm",
	} {
		if got := parseEntries(body, 1, false)[0].Instruction(); got != want {
			t.Errorf("%q reads as %q", body, got)
		}
	}
}

func TestEntriesKeepEveryWord(t *testing.T) {
	line := rapid.Custom(func(t *rapid.T) string {
		return rapid.SampledFrom([]string{"", "", " ", "\t", "    "}).Draw(t, "indent") +
			rapid.SampledFrom([]string{"", "word", "- word", "-\tword", "1. word", "> word", "```", "| word |", "<div>word", "[word]: x"}).Draw(t, "text")
	})
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(line, 0, 12).Draw(t, "lines")
		words := 0
		for _, e := range parseEntries(strings.Join(lines, "\n"), 1, true) {
			words += strings.Count(e.Text, "word")
			if first, _, _ := strings.Cut(e.Text, "\n"); first != strings.TrimRight(lines[e.Line-1], " \t") {
				t.Fatalf("line %d is not %q", e.Line, first)
			}
		}
		if body := strings.Join(lines, "\n"); words != strings.Count(body, "word") {
			t.Fatalf("%d words are left of %q", words, body)
		}
	})
}

func TestHigherLayerWins(t *testing.T) {
	dir := writeRepo(t, t.TempDir(), map[string]string{
		ManifestFile:   `{"always": ["active/", "process/"], "tiers": {"process": "work", "active": "work"}}`,
		BoundariesFile: "## Never\n- Push to main.\n",
		DecisionsFile:  "### [2026-01-02] Tools\n- **Decision:** Always use pnpm.\n",
		"process/a.md": "- Never push to main.\n- Never use pnpm.\n- Always squash commits.\n- Never squash commits.\n",
		"active/a.md":  "- Always use pnpm.\n- Always push to main.\n",
	})
	want := []Omission{
		{"process/a.md", 2, "contradicts decisions/_active.md:1, which outranks it"},
		{"active/a.md", 2, "contradicts core/boundaries.md:2, which outranks it"},
	}
	if c := mustLoad(t, dir, Request{Tier: Private}); !slices.Equal(c.Omitted, want) || strings.Contains(c.Text, "Never use pnpm") {
		t.Errorf("got %+v", c)
	}
	if c := mustLoad(t, dir, Request{Tier: Work}); !strings.Contains(c.Text, "Never use pnpm") {
		t.Errorf("a private decision overruled a work entry: %+v", c)
	}
}

func TestBudgetTrimsFromTheBottom(t *testing.T) {
	dir := writeRepo(t, t.TempDir(), map[string]string{
		ManifestFile:   `{"always": ["active/a.md", "process/a.md"]}`,
		BoundariesFile: "- Never send mail as me.\n- Never spend money.\n",
		"process/a.md": "# Code\n- Small commits.\n## Tests\n- " + strings.Repeat("long ", 20) + "\n- Short.\n",
		"active/a.md":  "- Go.\n",
	})
	whole := mustLoad(t, dir, Request{Tier: Private})
	lengths := map[int]bool{}
	for budget := 1; budget <= whole.Tokens; budget++ {
		c := mustLoad(t, dir, Request{Tier: Private, Budget: budget})
		lengths[len(c.Text)] = true
		if !strings.HasPrefix(whole.Text, c.Text) || !strings.Contains(c.Text, "money") || strings.HasSuffix(c.Text, "Tests\n") ||
			c.Tokens > budget && len(c.Files) > 1 || len(c.Text) > c.Tokens*plain.BytesPerToken || (len(c.Omitted) == 0) != (c.Text == whole.Text) {
			t.Fatalf("budget %d: %+v", budget, c)
		}
	}
	if len(lengths) != 5 {
		t.Errorf("the text had %d lengths, want the boundaries' and one for each of 4 entries", len(lengths))
	}
}

func TestNothingLeadsOutOrUp(t *testing.T) {
	outer := writeRepo(t, t.TempDir(), map[string]string{"outside.md": "---\ntier: public\n---\n- HIDDEN outside\n"})
	dir := writeRepo(t, filepath.Join(outer, "repo"), map[string]string{
		ManifestFile: fmt.Sprintf(`{"always": ["../outside.md", "open/../../outside.md", %q, "open/", "open/up/*.md", "open/own/", "OPEN/Plans.md",
			"open/**/*.md", "["], "tiers": {"open": "public", "open/PLANS.md": "private"}}`, filepath.Join(outer, "outside.md")),
		"open/a.md": "- Shown.\n", "open/plans.md": "- HIDDEN plans\n", "own/a.md": "- HIDDEN own\n", ".git/config": "HIDDEN git\n",
		"open/again.md": "-> a.md", "open/out.md": "-> ../../outside.md", "open/abs.md": "-> " + filepath.Join(outer, "outside.md"),
		"open/up": "-> ../..", "open/in.md": "-> ../own/a.md", "open/own": "-> ../own", "open/git.md": "-> ../.git/config", "open/loop.md": "-> loop.md",
	})
	if c := mustLoad(t, dir, Request{Tier: Work}); c.Text != "[open/a.md]\n\n- Shown.\n" || len(c.Omitted)+len(c.Warnings) > 0 {
		t.Errorf("got %+v", c)
	}
	c := mustLoad(t, dir, Request{Tier: Private})
	if paths(c) != "open/a.md open/in.md open/plans.md" || !slices.Contains(c.Omitted, Omission{Path: "open/out.md", Reason: "leads out of the repo"}) ||
		c.Omitted[0] != (Omission{Path: "../outside.md", Reason: "the entry at context.json:1 leads out of the repo"}) {
		t.Errorf("got %+v", c)
	}
}

func TestUntilOnAHeadingOrInItalics(t *testing.T) {
	dir := writeRepo(t, t.TempDir(), map[string]string{
		ManifestFile:  `{"always": ["a.md"]}`,
		DecisionsFile: "### [2000-01-01] Freeze (until 2001-01-01)\n- **Decision:** Gone one.\n",
		"a.md": "## Launch (until 2001-01-01)\n- Gone two. (until 2999-01-01)\n### Under it\nGone three.\n## Other\n- Gone four. _(until 2001-01-01)_\n- Kept one.\n\n" +
			"For now (until 2001-01-01):\n- Gone five.\n## Later (until 2999-01-01)\n- Kept two.\n- Gone six (until 2001-01-01).\n",
	})
	c := mustLoad(t, dir, Request{Tier: Private})
	if strings.Contains(c.Text, "Gone") || strings.Count(c.Text, "Kept") != 2 || len(c.Omitted) != 6 {
		t.Errorf("got %+v", c)
	}
}

func TestBadLabelIsPrivateAndNamed(t *testing.T) {
	dir := writeRepo(t, t.TempDir(), map[string]string{
		ManifestFile: `{"always": ["p/"], "tiers": {"p": "public", "core": "public"}}`,
		"p/tier.md":  "---\ntier: wrok\n---\n- A.\n", "p/theirs.md": "---\ntier: wrok\nabout: parents\n---\n- B.\n",
		"p/day.md": "---\nexpires: 01/02/2026\n---\n- C.\n", BoundariesFile: "---\ntier: [\n---\n- D.\n",
	})
	if c := mustLoad(t, dir, Request{Tier: Work}); c.Text != "" || len(c.Omitted)+len(c.Warnings) > 0 {
		t.Errorf("got %+v", c)
	}
	c := mustLoad(t, dir, Request{Tier: Private})
	if paths(c) != "core/boundaries.md p/tier.md" || len(c.Warnings) != 4 || !strings.Contains(c.Warnings[3], `p/tier.md: the tier "wrok"`) {
		t.Errorf("got %+v", c)
	}
}

func TestSavedAnotherWay(t *testing.T) {
	load := func(save func(string) string) *Context {
		return mustLoad(t, writeRepo(t, t.TempDir(), map[string]string{
			ManifestFile:   save("{\n\"load_by_task\": [{\"task\": \"code\", \"why\": \"Any change\", \"files\": [\"process\\\\a.md\"]}]\n}\n"),
			"process/a.md": save("---\ntier: work\n---\n# Café\n- One.\n- Two. (until 2020-01-01)\n"),
		}), Request{Tier: Work, Task: "code"})
	}
	clean := load(func(s string) string { return s })
	if clean.Text != "[process/a.md]\n\n# Café\n\n- One.\n" || clean.Omitted[0].Line != 6 {
		t.Fatalf("got %+v", clean)
	}
	for name, save := range map[string]func(string) string{
		"BOM":    func(s string) string { return "\ufeff" + s },
		"CRLF":   strings.NewReplacer("\n", "\r\n").Replace,
		"CR":     strings.NewReplacer("\n", "\r").Replace,
		"spaces": strings.NewReplacer("\n", "  \n").Replace,
		"UTF-16": func(s string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return encoded
		},
	} {
		if c := load(save); !reflect.DeepEqual(c, clean) {
			t.Errorf("%s: got %+v", name, c)
		}
	}
}

func TestMatchTask(t *testing.T) {
	tasks := []route{{name: "code_review"}, {name: "coding"}, {name: "writing"}, {name: "Planning"}, {name: "garden", description: "Roses and compost"}}
	for query, want := range map[string]string{
		"Code Review": "code_review", "planning": "Planning", "code": "coding", "review this pull request": "code_review",
		"please review my code": "code_review", "fix the failing test": "coding", "write a function that parses dates": "coding",
		"write a blog post about the API": "writing", "write to Sam": "writing", "update README.md": "writing",
		"what goes in the next sprint?": "Planning", "prune the rose": "garden", "bake bread": "", "?!": "", "": "",
	} {
		if got := matchTask(tasks, query); got != want {
			t.Errorf("%q chose %q, want %q", query, got, want)
		}
	}
}

func TestOpenListsDeadEntriesAndUnlistedFiles(t *testing.T) {
	r := mustOpen(t, writeRepo(t, t.TempDir(), map[string]string{
		ManifestFile: "{\"load_by_task\": {\"code\": {\"about\": \"Any change\",\n\"files\": [\"a.md\", \"gone.md\"]}}}",
		"a.md":       "- Soon. (until 2026-06-15)\n- Over. (until 2026-06-14)\n", "notes/b.md": "---\nexpires: 2026-06-14\n---\n",
	}))
	if !slices.Equal(r.Dead, []DeadEntry{{"gone.md", 2, "matches no file"}}) || len(r.Files) != 2 {
		t.Fatalf("got %+v", r)
	}
	a, b := r.Files[0], r.Files[1]
	if !a.Listed || b.Listed || b.Expires != "2026-06-14" || a.Entries[0].Expires != "2026-06-15" {
		t.Errorf("got %+v and %+v", a, b)
	}
}

func TestNoBreakSpacesAreSpaces(t *testing.T) {
	text := strings.ReplaceAll("- Stay.\n- Over. (until 2026-06-14)\n", " ", "\u00a0")
	entries := mustOpen(t, writeRepo(t, t.TempDir(), map[string]string{"a.md": text})).Files[0].Entries
	if len(entries) != 2 || entries[0].Expires != "" || entries[1].Expires != "2026-06-14" {
		t.Errorf("got %+v", entries)
	}
}

func TestChanged(t *testing.T) {
	dir := writeRepo(t, t.TempDir(), map[string]string{ManifestFile: `{"always": ["p/"]}`, "p/a.md": "- One.\n"})
	for _, change := range []map[string]string{{"p/a.md": "- Two.\n"}, {"p/b.md": ""}, {ManifestFile: "{}"}} {
		time.Sleep(50 * time.Millisecond)
		r := mustOpen(t, dir)
		before := r.Changed()
		if writeRepo(t, dir, change); before || !r.Changed() {
			t.Errorf("%v: changed before is %t, and after %t", change, before, r.Changed())
		}
	}
}

// BenchmarkLoad is what the start hook pays for a repo that fills the default budget.
func BenchmarkLoad(b *testing.B) {
	entries := strings.Repeat("- Keep the notes of each service beside its own runbook, with their dates.\n", 28)
	dir := writeRepo(b, b.TempDir(), map[string]string{BoundariesFile: entries, DecisionsFile: entries, CommunicationFile: entries})
	scanner, _ := testScanner()
	for b.Loop() {
		if _, err := Load(dir, scanner, Request{Tier: Private, Now: testNow}); err != nil {
			b.Fatal(err)
		}
	}
}

func TestLoadsAgreesWithTheLoader(t *testing.T) {
	names := []string{"a.md", "process/code.md", "process/deep/code.md"}
	for _, entry := range []string{"process", " process/ ", "process/**", "**/*.md", "**/code.md", "Process/Code.md", "*", "*/deep", "proc*", "/process/*.md"} {
		files := map[string]string{ManifestFile: fmt.Sprintf(`{"always_load": [%q]}`, entry)}
		for _, name := range names {
			files[name] = "- " + name
		}
		loaded := strings.Fields(paths(mustLoad(t, writeRepo(t, t.TempDir(), files), Request{Tier: Private})))
		for _, name := range names {
			if got := Loads(entry, name); got != slices.Contains(loaded, name) {
				t.Errorf("Loads(%q, %q) = %v, but the loader gives %q", entry, name, got, loaded)
			}
		}
	}
}
