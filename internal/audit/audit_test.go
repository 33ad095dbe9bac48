package audit

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"
)

const today = "2026-06-15"

// findings returns "file:line kind target" for each, with "?" after one that is not certain.
func findings(t *testing.T, opts Options) []string {
	t.Helper()
	report, err := Run(t.Context(), opts, today, nil)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, f := range report.Findings {
		got = append(got, fmt.Sprintf("%s:%d %s %s%s", f.File, f.Line, f.Kind, f.Target, map[bool]string{false: "?"}[f.Certain]))
	}
	return got
}

func write(t rapid.TB, opts Options, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(opts.Dir, name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

const project = `
-- Makefile --
include rules.mk
FLAGS := a:b
build check: deps
	echo ghost:
image-%:
-- rules.mk --
release:
-- web/package.json --
{"scripts": {"dev": "vite", "test:unit": "vitest"}, "devDependencies": {"prisma": "1", "eslint": "1"}}
-- web/src/store/cart.ts --
-- docs/set up.md --
-- docs/style_guide.md --
-- cmd/shop/main.go --
`

func TestReferences(t *testing.T) {
	opts := folder(t, project)
	for text, want := range map[string]string{
		"Read [this](docs/intro.md#top).":                 "1 dead docs/intro.md",
		"Read [this][1].\n\n[1]: docs/intro.md":           "1 dead docs/intro.md",
		"## Data ([schema](docs/schema.md))":              "1 dead docs/schema.md",
		"Read\n[it](/docs/intro.md).":                     "2 dead /docs/intro.md",
		"@docs/old_notes.md":                              "1 dead docs/old_notes.md",
		"The entry is `cmd/shop/serve.go:12`.":            "1 dead cmd/shop/serve.go?",
		"State is in **store/user.ts**.":                  "1 dead store/user.ts?",
		"For the flags, go to `docs/flags.md`.":           "1 dead docs/flags.md?",
		"Run `make ghost`.":                               "1 dead make ghost",
		"```sh\n# lint\n$ CI=1 make lint # slow\n```":     "3 dead make lint",
		"```sh\nmake build lint\n```":                     "2 dead make lint",
		"```\ncd web && npm run test:e2e -- --watch\n```": "2 dead npm run test:e2e",
		"Run `pnpm lint`.":                                "1 dead pnpm lint",
		"Run `bash cmd/release.sh --now`.":                "1 dead cmd/release.sh?",
		"Run `source cmd/setup.sh`.":                      "1 dead cmd/setup.sh?",
		"```\n├── store/\n│   ├── cart.ts\n│   └── user.ts\n└── ui/\n    └── menu.ts\n```": "4 dead store/user.ts?",

		"Hooks go in `web/src/hooks/`. A fixture belongs under `cmd/fixtures/` or `web/fixtures/`.":  "",
		"{\n  \"page\": \"Start at [setup](setup.md) or docs/start.md\"\n}":                          "",
		"## Avoid\n- Helpers piled into `web/src/misc.ts`":                                           "",
		"For example, [orders](docs/orders.md) links a page.":                                        "",
		"Format with `pnpm format`, where available.":                                                "",
		"Ports go in `web/compose.override.yml`.":                                                    "",
		"The package starts at cmd/shop/__init__.py today.":                                          "",
		"Call `cmd/migrate.sh` in `billing/`. The billing repository holds `cmd/pay.go`.":            "",
		"If two teams ever come to share this code, the best home for it is `web/shared/`.":          "",
		"Semua rute yang baru ada di `cmd/shop/rute.go`.":                                            "",
		"[a](docs/set%20up.md), [b](<docs/set up.md>), [c](#top), [d](https://example.com/a.md)":     "",
		"[a](../other/README.md), [b](/pricing), [c](url), [d](docs/style_guide)":                    "",
		"Ask @maria about @types/node and `@docs/gone.md`.\n\n@docs/style_guide.md":                  "",
		"`store/cart.ts`, `store/cart`, `store/cart.js` and `main.go` matter.":                       "",
		"Import `net/http` and `example.com/shop/cart.go`; send `application/json`.":                 "",
		"Tests are `cmd/<name>/a.go`, `cmd/*/b.go`, `cmd/foo.go` and `docs/path/to/c.md`.":           "",
		"The bundle is `web/dist/app.js`, and keys are in `web/.env.local`.":                         "",
		"Create `docs/plan.md` first. `cmd/shop/old.go` was removed.":                                "",
		"Criar a função em `cmd/shop/pedido.go`.":                                                    "",
		"One file a page, e.g. `docs/billing.md`.":                                                   "",
		"`make check`, `make release`, `make image-api`, `make -C vendor lib`, `make sure it works`": "",
		"`npm run dev`, `yarn run prisma`, `pnpm install`, `npm run <script>`, `bun test`":           "",
		"```sh\ncd ../infra\nmake deploy\n```":                                                       "",
		"```python\nmake ghost\n```\n<!-- [a](gone.md) -->":                                          "",
	} {
		write(t, opts, "AGENTS.md", text+"\n")
		if got := strings.TrimPrefix(strings.Join(findings(t, opts), ", "), "AGENTS.md:"); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestFindings(t *testing.T) {
	for name, test := range map[string]struct {
		archive string
		want    []string
	}{
		"a Makefile that includes what cannot be read": {"-- Makefile --\ninclude $(SDK)/rules.mk\n-- AGENTS.md --\nRun `make flash`.\n", nil},
		"a sample project":          {"-- examples/a/AGENTS.md --\n[a](gone.md)\n", nil},
		"a copy of another project": {"-- notes/vendor-snapshots/a/SKILL.md --\n[a](gone.md)\n", nil},
		"a skill's own pages": {
			"-- CLAUDE.md --\nBe brief.\n-- skills/ship/SKILL.md --\n-- skills/ship/AGENTS.md --\nRead [this](gone.md) and `skills/a.go`.\n",
			[]string{"skills/ship/AGENTS.md:1 dead gone.md"},
		},
		"indented front matter": {"-- .github/instructions/go.instructions.md --\n---\n  applyTo: '**'\n---\nUse tabs.\n", nil},
		"an imported file":      {"-- CLAUDE.md --\n@docs/a.md\n-- docs/a.md --\n\n@b.md\n", []string{"docs/a.md:2 dead b.md"}},
		"a skill": {
			"-- .agents/skills/ship/SKILL.md --\n---\ndescription: " + strings.Repeat("a", 1100) + "\n---\nFollow [the list](steps.md) and `.agents/a.go`.\n",
			[]string{".agents/skills/ship/SKILL.md:2 unread copilot?", ".agents/skills/ship/SKILL.md:4 dead steps.md"},
		},
		"a shadowed file":   {"-- AGENTS.md --\nUse tabs.\n-- CLAUDE.md --\nBe brief.\n", []string{"AGENTS.md:1 unread claude?"}},
		"a file pointed to": {"-- AGENTS.md --\nUse tabs.\n-- CLAUDE.md --\nRead AGENTS.md.\n", nil},
		"subfolders' files": {
			"-- CLAUDE.md --\n@AGENTS.md\n-- AGENTS.md --\nRead `api/AGENTS.md` there.\n-- api/AGENTS.md --\nUse tabs.\n-- web/AGENTS.md --\nBe brief.\n",
			[]string{"web/AGENTS.md:1 unread claude?"},
		},
		"a route to them all": {"-- CLAUDE.md --\nFollow the nearest AGENTS.md.\n-- web/AGENTS.md --\nBe brief.\n", nil},
		"a file that is cut":  {"-- AGENTS.md --\n" + strings.Repeat("#"+strings.Repeat("-", 1022)+"\n", 40), []string{"AGENTS.md:33 unread codex"}},
		"a wrong name": {
			"-- .github/instructions/go.md --\nUse tabs.\n",
			[]string{".github/instructions/go.md:1 unread .github/instructions/go.instructions.md?"},
		},
		"orphans": {
			"-- AGENTS.md --\nSee agent_docs/db.md.\n-- agent_docs/db.md --\n-- agent_docs/ui.md --\n-- docs/agents/pricing-bot.md --\n" +
				"-- .cursor/rules/a.mdc --\n---\nglobs:\n---\n-- .cursor/rules/b.mdc --\n---\nglobs: *.go\n---\n-- .claude/rules/c.md --\n",
			[]string{".cursor/rules/a.mdc:1 orphan .cursor/rules/a.mdc?", "agent_docs/ui.md:1 orphan agent_docs/ui.md?"},
		},
		"a duplicate and a contradiction": {
			"-- .github/copilot-instructions.md --\n- Run the linter before committing.\n- Use tabs for indentation.\n" +
				"-- AGENTS.md --\n- Use spaces for indentation.\n- Always run the linter before you commit.\n",
			[]string{"AGENTS.md:1 contradiction .github/copilot-instructions.md:2?", "AGENTS.md:2 duplicate .github/copilot-instructions.md:1?"},
		},
		"a contradiction in one file": {
			"-- AGENTS.md --\n# Git\nAlways squash commits before merging.\n# Never\n- Squash commits before merging\n",
			[]string{"AGENTS.md:4 contradiction AGENTS.md:2?"},
		},
		"branches and operators": {
			"-- AGENTS.md --\n- Check for `uv.lock` → use `uv`\n- Check for `poetry.lock` → use `poetry`\n" +
				"-- GEMINI.md --\nUse `===` for ALL comparisons (never `==`)\nAlways use `===` for comparison (never use `==` for comparison)\n", nil,
		},
		"headings that ban nothing below them": {
			"-- AGENTS.md --\n# Anti-flake rules\n- Always seed the random generator\n# No surprises\n- Always pin every dependency version\n" +
				"-- GEMINI.md --\nAlways seed the random generator.\nAlways pin every dependency version.\n",
			[]string{"GEMINI.md:1 duplicate AGENTS.md:2?", "GEMINI.md:2 duplicate AGENTS.md:4?"},
		},
		"opposite words about other things": {
			"-- AGENTS.md --\nFor hotfixes, follow this file.\nNever merge a branch that you have not tested.\n" +
				"-- GEMINI.md --\nFor hotfixes, skip this file.\nNever merge or test a branch yourself.\n", nil,
		},
		"lines that each file may have": {
			"-- AGENTS.md --\nThis file tells an assistant how to work on the code here.\n# Recent work\n- Finished the second half of the billing migration\n" +
				"-- web/AGENTS.md --\nThis file tells an assistant how to work on the code here.\n# Recent work\n- Finished the second half of the billing migration\n", nil,
		},
		"a shared description, and a shared order": {
			"-- AGENTS.md --\nThe shop is a small storefront for second-hand bicycles.\nRead the schema notes before changing a table.\n" +
				"-- GEMINI.md --\nThe shop is a small storefront for second-hand bicycles.\nRead the schema notes before changing a table.\n",
			[]string{"GEMINI.md:2 duplicate AGENTS.md:2?"},
		},
		"parallel lines": {
			"-- AGENTS.md --\n- Always restart the local billing worker after changing its queue settings (see staging)\n" +
				"- Always restart the local billing worker after changing its queue settings (see production)\n", nil,
		},
		"folders with their own ways": {
			"-- AGENTS.md --\nUse tabs for indentation.\n-- a/AGENTS.md --\nUse spaces for indentation.\nNever push to main.\n-- b/AGENTS.md --\nNever push to main.\n", nil,
		},
		"expiry": {
			"-- AGENTS.md --\n---\nexpires: 2026-06-14\n---\n- Deploys are frozen. (until 2026-06-01)\n- Skip the slow suite (until 2026-06-15)\n" +
				"- Use the mirror until 2026-01-31.\n- Node 18 was required until 2025-01-01.\n",
			[]string{"AGENTS.md:2 expired 2026-06-14", "AGENTS.md:4 expired 2026-06-01", "AGENTS.md:6 expired 2026-01-31?"},
		},
		"a context repo": {`
-- context.json --
{"always_load": [],
 "load_by_task": {"code": ["process/code.md", "process/gone.md"]}}
-- README.md --
-- core/boundaries.md --
Never:
- Force-push to main
-- decisions/2026-01.md --
Use npm for installs. (until 2026-02-01)
-- process/code.md --
- Always force-push to main.
-- process/writing.md --
`, []string{"context.json:2 dead process/gone.md", "process/code.md:1 contradiction core/boundaries.md:2?", "process/writing.md:1 orphan process/writing.md?"}},
		"a damaged manifest":             {"-- context.json --\n{\"always_load\": [\n", []string{"context.json:1 unread "}},
		"another program's context.json": {"-- context.json --\n{}\n-- notes.md --\n", nil},
	} {
		t.Run(name, func(t *testing.T) {
			if got := findings(t, folder(t, test.archive)); !slices.Equal(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestSavedForms(t *testing.T) {
	const text = "---\ntitle: a\n---\n# Guide\n\nRead [this](gone.md).\n\n```sh\nmake ghost\n```\n"
	wide, err := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+text)))
	if err != nil {
		t.Fatal(err)
	}
	opts := folder(t, project)
	for _, saved := range []string{text, "\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r"), string(wide)} {
		write(t, opts, "GEMINI.md", saved)
		want := []string{"GEMINI.md:6 dead gone.md", "GEMINI.md:9 dead make ghost"}
		if saved == string(wide) {
			want = slices.Insert(want, 0, "GEMINI.md:1 unread copilot")
		}
		if got := findings(t, opts); !slices.Equal(got, want) {
			t.Errorf("%q: got %q", saved, got)
		}
	}
}

func TestAnyMarkdownIsPlacedInItsFile(t *testing.T) {
	pieces := []string{"\n", "\n\n", "- ", "# ", "> ", "`", "```", "[", "](", ")", "@", "a/b.md", "Never ", "go. ", "|", "*", "_", " ", "\t", "é", "\\", "<b>", "&amp;", "  \n"}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 40).Draw(t, "pieces"), "")
		parsed, last := parseMarkdown([]byte(text)), 1+strings.Count(text, "\n")
		for _, s := range parsed.sentences {
			if s.line < 1 || s.line > last || s.text == "" {
				t.Fatalf("sentence %q is on line %d of %d", s.text, s.line, last)
			}
		}
		for _, r := range parsed.references {
			if r.line < 1 || r.line > last {
				t.Fatalf("reference %q is on line %d of %d", r.target, r.line, last)
			}
		}
	})
}

func TestContradictions(t *testing.T) {
	opts := folder(t, "")
	for _, test := range []struct {
		a, b string
		want bool
	}{
		{"Always commit fixtures.", "Don't commit fixtures.", true},
		{"Use npm for installs.", "Use pnpm instead of npm.", true},
		{"Add comments to every function.", "Do not add comments.", true},
		{"Strings - use single quotes.", "Strings - use double quotes.", true},
		{"Fixtures should mirror production traffic.", "Don't commit fixtures.", false},
		{`4XX replies: log a "client failure" line`, `5XX replies: log a "server failure" line`, false},
		{"Never release a package that fails schema validation.", "Run schema validation before package release.", false},
		{"Keep session files under `~/.shop/` — never write at startup.", "Keep startup session files under `~/.shop/`.", false},
	} {
		write(t, opts, "AGENTS.md", test.a)
		write(t, opts, "GEMINI.md", test.b)
		if got := findings(t, opts); slices.Contains(got, "GEMINI.md:1 contradiction AGENTS.md:1?") != test.want {
			t.Errorf("%q and %q: got %q", test.a, test.b, got)
		}
	}
}
