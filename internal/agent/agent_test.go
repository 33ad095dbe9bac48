package agent

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestUserPath(t *testing.T) {
	for _, c := range []struct {
		agent             *Agent
		path, moved, want string
	}{
		{Claude, "CLAUDE.md", "", "/h/.claude/CLAUDE.md"},
		{Claude, "CLAUDE.md", "/m", "/m/CLAUDE.md"},
		{Claude, "~/.claude.json", "", "/h/.claude.json"},
		{Claude, "~/.claude.json", "/m", "/m/.claude.json"},
		{Codex, "~/.agents/skills", "/m", "/h/.agents/skills"},
	} {
		getenv := func(name string) string { return map[string]string{c.agent.HomeVariable: c.moved}[name] }
		if got := filepath.ToSlash(c.agent.UserPath(c.path, "/h", getenv)); got != c.want {
			t.Errorf("%s: %s with the home at %q is %s, want %s", c.agent.Name, c.path, c.moved, got, c.want)
		}
	}
}

func TestLoad(t *testing.T) {
	big := strings.Repeat("x", 30<<10)
	for name, c := range map[string]struct {
		agent *Agent
		// A content of "-> path" makes a symbolic link.
		files, planned map[string]string
		dir, want      string
	}{
		"fallback":             {Claude, map[string]string{"AGENTS.md": "a"}, nil, ".", "AGENTS.md 1"},
		"shadowed fallback":    {Claude, map[string]string{"AGENTS.md": "a", "CLAUDE.md": "c"}, nil, ".", "CLAUDE.md 1, AGENTS.md 0 shadowed"},
		"empty file":           {Claude, map[string]string{"AGENTS.md": "a", "CLAUDE.md": ""}, nil, ".", "CLAUDE.md 0, AGENTS.md 1"},
		"no imports":           {Copilot, map[string]string{"GEMINI.md": "@a.md", "a.md": "a"}, nil, ".", "GEMINI.md 5"},
		"imported":             {Claude, map[string]string{"AGENTS.md": "a", "CLAUDE.md": "@AGENTS.md"}, nil, ".", "CLAUDE.md 10, AGENTS.md 1"},
		"import in a sentence": {Claude, map[string]string{"AGENTS.md": "a", "CLAUDE.md": "(See @AGENTS.md.)"}, nil, ".", "CLAUDE.md 17, AGENTS.md 1"},
		"in its own folder":    {Claude, map[string]string{".claude/CLAUDE.md": "@~/a.md", "a.md": "a"}, nil, ".", ".claude/CLAUDE.md 7"},
		"import cycle":         {Claude, map[string]string{"d/a.md": "@../CLAUDE.md", "CLAUDE.md": "@d/a.md"}, nil, ".", "CLAUDE.md 7, d/a.md 13"},
		"link to planned file": {Claude, map[string]string{"CLAUDE.md": "-> AGENTS.md"}, map[string]string{"AGENTS.md": "new"}, ".", "CLAUDE.md 3"},
		"link loop":            {Claude, map[string]string{"CLAUDE.md": "-> CLAUDE.md"}, nil, ".", "CLAUDE.md 0 unreadable"},
		"link as text":         {Claude, map[string]string{"AGENTS.md": "a", "CLAUDE.md": "AGENTS.md"}, nil, ".", "CLAUDE.md 9, AGENTS.md 0 shadowed"},
		"utf-16":               {Codex, map[string]string{"AGENTS.md": "\xff\xfea\x00"}, nil, ".", "AGENTS.md 0 utf-16"},
		"override":             {Codex, map[string]string{"AGENTS.md": "a", "AGENTS.override.md": "o"}, nil, ".", "AGENTS.override.md 1, AGENTS.md 0 shadowed"},
		"shared limit":         {Codex, map[string]string{"AGENTS.md": big, "d/AGENTS.md": big}, nil, "d", "AGENTS.md 30720, d/AGENTS.md 2048 over-limit"},
		"another agent's":      {Codex, map[string]string{"CLAUDE.md": "c", "d/AGENTS.md": "a"}, nil, ".", "CLAUDE.md 0 not-read"},
		"all of them":          {Copilot, map[string]string{"AGENTS.md": "a", "CLAUDE.md": "c"}, nil, ".", "AGENTS.md 1, CLAUDE.md 1"},
	} {
		files, planned := fstest.MapFS{}, map[string][]byte{}
		for path, content := range c.files {
			files[path] = &fstest.MapFile{Data: []byte(content)}
			if target, ok := strings.CutPrefix(content, "-> "); ok {
				files[path] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
			}
		}
		for path, content := range c.planned {
			planned[path] = []byte(content)
		}
		var got []string
		for _, f := range c.agent.Load(Repository{FS: files, Planned: planned}, c.dir) {
			got = append(got, strings.TrimSpace(fmt.Sprint(f.Path, " ", f.Loaded, " ", f.Cause)))
		}
		if got := strings.Join(got, ", "); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestFilesAroundTheRepository(t *testing.T) {
	for _, c := range []struct {
		file, content string
		loadsShared   bool
	}{
		{"src/CLAUDE.md", "c", false},
		{"src/.claude/CLAUDE.md", "c", false},
		{"CLAUDE.local.md", "c", false},
		{"src/CLAUDE.md", "", true},
		{"src/CLAUDE.md", "@api/AGENTS.md", true},
		{".claude/CLAUDE.md", "c", true},
		{"src/api/CLAUDE.md", "@~/src/api/AGENTS.md", true},
	} {
		home := t.TempDir()
		if err := os.CopyFS(home, fstest.MapFS{c.file: {Data: []byte(c.content)}, "src/api/AGENTS.md": {Data: []byte("a")}}); err != nil {
			t.Fatal(err)
		}
		if f, _ := Claude.Load(RepositoryAt(filepath.Join(home, "src", "api"), home), ".").Find("AGENTS.md"); f.Loaded > 0 != c.loadsShared {
			t.Errorf("with %q in %s: %+v", c.content, c.file, f)
		}
	}
}

func TestImports(t *testing.T) {
	got := Imports([]byte("\ufeff@a.md\r\n\r\n- see @docs/b_c.md#top and `@code.md`, me@example.com\n\n```\n@fenced.md\n```\n\n<!-- @hidden.md -->\n\n@my\\ file.md\n"))
	if want := []string{"a.md", "docs/b_c.md", "my file.md"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestImportsFromCodeInAListItem(t *testing.T) {
	got := Imports([]byte("Run `cat @paragraph.md now`.\n\n- run `cat @a.md now` or **`` @b.md ``**\n- `@code.md`\n"))
	if want := []string{"a.md", "b.md"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEveryRowHasWhatOtherPackagesRelyOn(t *testing.T) {
	for _, a := range All() {
		for field, missing := range map[string]bool{
			"Title": a.Title == "", "HomeFolder": a.HomeFolder == "", "Logs.Folders": len(a.Logs.Folders) == 0,
			"Logs.Producer": a.Logs.Producer == "", "Instructions.User": a.Instructions.User == "",
			"Instructions.Project": len(a.Instructions.Project) == 0, "Headless": a.Headless == nil,
		} {
			if missing {
				t.Errorf("the row for %s lacks %s", a.Name, field)
			}
		}
	}
}
