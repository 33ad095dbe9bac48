package main

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sluice/sluice/internal/publish"
	"github.com/sluice/sluice/internal/rules"
)

// publishJSON is the result of publish.
type publishJSON struct {
	Status string `json:"status"`
	*publish.Plan
	Commands []string `json:"commands"`
}

// publishMemoryCommand spells a context-kit command for the plugin, if its
// variable is set, else for the memorykit package.
func (a *app) publishMemoryCommand(args []string) string {
	words := []string{"memorykit"}
	if root := a.getenv("CONTEXT_KIT_MEMORY_ROOT"); root != "" {
		words = []string{"python3", shellWord(filepath.Join(root, "scripts", "memory-provider.py"))}
	}
	for _, arg := range args {
		words = append(words, shellWord(arg))
	}
	return a.safe(strings.Join(words, " "))
}

// publishLabel spells a path for a diff or a summary.
func (a *app) publishLabel(path string) string {
	return a.safe(filepath.ToSlash(a.path(path)))
}

func (a *app) publishReport(plan *publish.Plan, opts publishOptions) error {
	result := publishJSON{"dry-run", plan, []string{}}
	if opts.Write {
		result.Status = "published"
	}
	for _, args := range plan.Commands {
		result.Commands = append(result.Commands, a.publishMemoryCommand(args))
	}
	if !opts.json {
		a.publishText(result, opts)
	} else if err := printJSON(a.stdout, result); err != nil {
		return err
	}
	if slices.ContainsFunc(plan.Skipped, func(s publish.Skipped) bool { return s.NeedsPerson }) {
		return errAttention
	}
	return nil
}

func (a *app) publishText(result publishJSON, opts publishOptions) {
	for _, c := range result.Changes {
		a.publishDiff(c.Diff)
		a.printf("\n")
	}
	a.printf("%s\n", a.publishSummary(result, opts.Write))
	for _, s := range result.Skipped {
		a.printf("Left out %s: %s.\n", oneLine(s.ID), oneLine(s.Reason))
	}
	for _, s := range result.Suggestions {
		a.printf("\nOnly you write under core/. For rule %s, add to %s:\n\n%s\n", s.ID, a.publishLabel(s.File), s.Line)
	}
	if result.Pointer != "" {
		a.printf("\nAn agent finds the repo through this line, in ~/.copilot/copilot-instructions.md,\n"+
			"~/.claude/CLAUDE.md or ~/.codex/AGENTS.md:\n\n%s\n", oneLine(result.Pointer))
	}
	if len(result.Commands) > 0 {
		when := "After --write"
		if opts.Write {
			when = "Now"
		}
		a.printf("\n%s, tell context-kit:\n\n%s\n", when, strings.Join(result.Commands, "\n"))
	}
	for _, warning := range result.Warnings {
		a.warnf("%s", warning)
	}
	switch {
	case len(result.Changes) > 0 && !opts.Write:
		a.hintf("this was a dry run; add --write to make these changes")
	case len(result.Changes)+len(result.Rules)+len(result.Skipped)+len(result.Suggestions) == 0:
		a.publishWhyEmpty()
	}
}

func (a *app) publishSummary(result publishJSON, written bool) string {
	held := count(len(result.Rules), "rule")
	switch scope := cmp.Or(result.Scope, rules.Personal); {
	case result.Kind == publish.Memory:
	case scope == rules.Personal:
		held = count(len(result.Rules), "personal rule")
	default:
		held += " for " + oneLine(scope)
	}
	where, files := a.publishLabel(result.Path), count(len(result.Changes), "file")
	switch {
	case len(result.Changes) == 0:
		return "Nothing to change: " + where + " has " + held + "."
	case written:
		return "Changed " + files + ": " + where + " has " + held + "."
	}
	return "Would change " + files + ": " + where + " would have " + held + "."
}

// publishWhyEmpty tells a wrong scope from a store in which nothing is approved.
func (a *app) publishWhyEmpty() {
	_, snapshot, err := a.snapshot()
	if err != nil {
		return // it was read a moment ago, and this is only a hint
	}
	var scopes []string
	for _, r := range snapshot.Rules() {
		if r.Status == rules.Approved {
			scopes = append(scopes, r.Scope)
		}
	}
	if slices.Sort(scopes); len(scopes) == 0 {
		a.hintf("no rule is approved; `%s` shows those that wait for you", a.command("review"))
		return
	}
	a.hintf("the scopes that have approved rules: %s", strings.Join(slices.Compact(scopes), ", "))
}

func (a *app) publishDiff(diff string) {
	const headerLines = 2
	colours := map[byte]colour{'+': green, '-': red, '@': faint}
	number := 0
	for line := range strings.Lines(diff) {
		c, coloured := colours[line[0]]
		if number++; number <= headerLines {
			c = bold
		}
		if line = strings.TrimSuffix(line, "\n"); coloured {
			line = a.paint(a.stdout, c, line)
		}
		a.printf("%s\n", line)
	}
}
