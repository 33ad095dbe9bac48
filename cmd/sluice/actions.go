package main

// A GitHub Actions runner obeys a line that starts with "::" and any that holds
// "##[". Under one, only annotations may look like either.

import (
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/syncrepo"
)

// actionsRunner is where workflow commands go. Its zero value drops them.
type actionsRunner struct {
	commands  io.Writer
	workspace string
}

// underActions escapes workflow commands in the app's output if a runner is reading it. Annotations
// go to stdout unless that is kept for JSON; the runner reads both streams.
func (a *app) underActions(json bool) actionsRunner {
	if a.getenv("GITHUB_ACTIONS") != "true" {
		return actionsRunner{}
	}
	runner := actionsRunner{a.stdout, a.getenv("GITHUB_WORKSPACE")}
	stdout := actionsFilter{a.stdout, "## ["}
	if json {
		runner.commands, stdout.marker = a.stderr, `##\u005b`
	}
	a.stdout, a.stderr = stdout, actionsFilter{a.stderr, "## ["}
	return runner
}

// actionsFilter escapes workflow commands. It relies on each write being whole lines.
type actionsFilter struct {
	out io.Writer
	// marker stands in for "##[".
	marker string
}

func (f actionsFilter) Write(lines []byte) (int, error) {
	text := strings.ReplaceAll(string(lines), "##[", f.marker)
	if strings.Contains(text, "::") {
		// The runner skips any white space before a command.
		text = regexp.MustCompile(`(?m)^([\pZ\t]*::)`).ReplaceAllString(text, "./$1")
	}
	_, err := io.WriteString(f.out, text)
	return len(lines), err
}

// annotation is a note at a line of a file. Its level is error or warning.
type annotation struct {
	level, file    string
	line           int
	title, message string
}

// annotate marks each problem of a store at its file and line.
func (r actionsRunner) annotate(s store.Store, problems []syncrepo.Problem) {
	notes := make([]annotation, len(problems))
	for i, p := range problems {
		notes[i] = annotation{"error", p.File, p.Line, string(p.Kind), p.Message}
	}
	r.mark(s.Dir, notes)
}

// mark prints annotations on files that are named relative to dir.
func (r actionsRunner) mark(dir string, notes []annotation) {
	if r.commands == nil {
		return
	}
	folder, err := filepath.Rel(r.workspace, dir)
	if err != nil || !filepath.IsLocal(folder) {
		folder = "."
	}
	message := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", "##[", "## [")
	property := strings.NewReplacer(":", "%3A", ",", "%2C")
	for _, n := range notes {
		file := oneLine(filepath.ToSlash(filepath.Join(folder, n.file)))
		fmt.Fprintf(r.commands, "::%s file=%s,line=%d,title=%s::%s\n",
			n.level, property.Replace(message.Replace(file)), max(n.line, 1), n.title, message.Replace(oneLine(n.message)))
	}
}
