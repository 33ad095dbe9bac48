package main

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sluice/sluice/internal/publish"
	"github.com/sluice/sluice/internal/rules"
)

// publishJSON is the result of publish, with every text fit to print.
type publishJSON struct {
	Status      string                  `json:"status"`
	Kind        publish.Kind            `json:"kind"`
	Path        string                  `json:"path"`
	Scope       string                  `json:"scope,omitempty"`
	Rules       []publishRuleJSON       `json:"rules"`
	Changes     []publishChangeJSON     `json:"changes"`
	Skipped     []publishSkippedJSON    `json:"skipped"`
	Suggestions []publishSuggestionJSON `json:"suggestions"`
	Commands    []string                `json:"commands"`
	Pointer     string                  `json:"pointer,omitempty"`
	Warnings    []string                `json:"warnings"`
}

type publishRuleJSON struct {
	ID   string `json:"id"`
	File string `json:"file"`
}

type publishChangeJSON struct {
	File   string         `json:"file"`
	Action publish.Action `json:"action"`
	Diff   string         `json:"diff"`
}

type publishSkippedJSON struct {
	ID          string `json:"id"`
	Reason      string `json:"reason"`
	NeedsPerson bool   `json:"needs_person"`
}

type publishSuggestionJSON struct {
	publishRuleJSON
	Line string `json:"line"`
}

func (a *app) publishResult(p *publish.Publisher, plan *publish.Plan, opts publishOptions) (publishJSON, error) {
	result := publishJSON{
		Status: "dry-run", Kind: plan.Kind, Path: a.safe(plan.Path), Scope: a.safe(plan.Scope), Pointer: a.safe(plan.Pointer),
		Rules: []publishRuleJSON{}, Changes: []publishChangeJSON{}, Skipped: []publishSkippedJSON{},
		Suggestions: []publishSuggestionJSON{}, Commands: []string{}, Warnings: []string{},
	}
	if opts.write {
		result.Status = "published"
	}
	located := func(id, file string) publishRuleJSON {
		return publishRuleJSON{oneLine(id), filepath.Join(result.Path, file)}
	}
	for _, r := range plan.Rules {
		result.Rules = append(result.Rules, located(r.ID, r.File))
	}
	for _, c := range plan.Changes {
		diff, err := p.Diff(c, a.publishLabel(c.Path()))
		if err != nil {
			return result, err
		}
		result.Changes = append(result.Changes, publishChangeJSON{a.safe(c.Path()), c.Action, diff})
	}
	for _, s := range plan.Skipped {
		result.Skipped = append(result.Skipped, publishSkippedJSON{oneLine(s.ID), a.safe(s.Reason), s.Severity == publish.NeedsPerson})
	}
	for _, s := range plan.Suggestions {
		result.Suggestions = append(result.Suggestions, publishSuggestionJSON{located(s.ID, s.File), s.Line})
	}
	for _, args := range plan.Commands {
		result.Commands = append(result.Commands, a.publishMemoryCommand(args))
	}
	for _, warning := range plan.Warnings {
		result.Warnings = append(result.Warnings, a.safe(warning))
	}
	return result, nil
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

func (a *app) publishReport(p *publish.Publisher, result publishJSON, opts publishOptions) error {
	if !opts.json {
		a.publishText(p, result, opts)
	} else if err := printJSON(a.stdout, result); err != nil {
		return err
	}
	if slices.ContainsFunc(result.Skipped, func(s publishSkippedJSON) bool { return s.NeedsPerson }) {
		return errAttention
	}
	return nil
}

func (a *app) publishText(p *publish.Publisher, result publishJSON, opts publishOptions) {
	for _, c := range result.Changes {
		a.publishDiff(c.Diff)
		a.printf("\n")
	}
	a.printf("%s\n", a.publishSummary(result, opts.write))
	for _, s := range result.Skipped {
		a.printf("Left out %s: %s.\n", s.ID, s.Reason)
	}
	for _, s := range result.Suggestions {
		a.printf("\nOnly you write under core/. For rule %s, add to %s:\n\n%s\n", s.ID, a.publishLabel(s.File), s.Line)
	}
	if result.Pointer != "" {
		a.printf("\nAn agent finds the repo through this line, in ~/.copilot/copilot-instructions.md,\n"+
			"~/.claude/CLAUDE.md or ~/.codex/AGENTS.md:\n\n%s\n", result.Pointer)
	}
	if len(result.Commands) > 0 {
		when := "After --write"
		if opts.write {
			when = "Now"
		}
		a.printf("\n%s, tell context-kit:\n\n%s\n", when, strings.Join(result.Commands, "\n"))
	}
	for _, warning := range result.Warnings {
		a.warnf("%s", warning)
	}
	switch {
	case len(result.Changes) > 0 && !opts.write:
		a.hintf("this was a dry run; add --write to make these changes")
	case len(result.Changes)+len(result.Rules)+len(result.Skipped)+len(result.Suggestions) == 0:
		a.publishWhyEmpty(p.Rules)
	}
}

func (a *app) publishSummary(result publishJSON, written bool) string {
	held := count(len(result.Rules), "rule")
	switch scope := cmp.Or(result.Scope, rules.Personal); {
	case result.Kind == publish.Memory:
	case scope == rules.Personal:
		held = count(len(result.Rules), "personal rule")
	default:
		held += " for " + scope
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
func (a *app) publishWhyEmpty(all rules.Set) {
	var scopes []string
	for _, r := range all {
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
