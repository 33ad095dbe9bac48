package audit

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/sluice/sluice/redact"
)

// folder writes a txtar archive to a new folder, and returns options that read it.
func folder(t testing.TB, archive string) Options {
	t.Helper()
	dir := t.TempDir()
	if err := txtar.Write(txtar.Parse([]byte(archive)), dir); err != nil {
		t.Fatal(err)
	}
	scanner, err := redact.New(nil)
	if err != nil {
		t.Fatal(err)
	}
	return Options{Dir: dir, Getenv: func(string) string { return "" }, Scanner: scanner}
}

func TestFind(t *testing.T) {
	opts := folder(t, `
-- AGENTS.md --
---
title: guide
---
The service is small. Always run the linter
before you commit.

@docs/style_guide.md

## Never
- Push to main

`+"```\nSquash your commits.\n```"+`
-- docs/style_guide.md --
Use tabs for indentation
Keep functions short
`)
	opts.UserHome = folder(t, "-- .claude/CLAUDE.md --\n- ❌ Add emojis to commit messages\n").Dir
	in, err := ReadInstructions(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	for wording, want := range map[string]string{
		"Run the linter before committing.": "AGENTS.md:4 false",
		"Don't push to main.":               "AGENTS.md:10 false",
		"Use spaces for indentation.":       "docs/style_guide.md:1 true",
		"Keep functions short.":             "docs/style_guide.md:2 false",
		"No emojis in commit messages.":     filepath.Join(".claude", "CLAUDE.md") + ":1 false",
		"Squash your commits.":              "",
	} {
		lines, err := in.Find(wording)
		var got []string
		for _, l := range lines {
			got = append(got, fmt.Sprintf("%s:%d %t", strings.TrimPrefix(l.File, opts.UserHome+string(os.PathSeparator)), l.Line, l.Opposite))
		}
		if err != nil || strings.Join(got, ", ") != want {
			t.Errorf("Find(%q) = %q, %v; want %q", wording, got, err, want)
		}
	}
}
