package main

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sluice/sluice/internal/agent"
	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/internal/publish"
	"github.com/sluice/sluice/internal/rules"
)

// publishJSON is the result for one place.
type publishJSON struct {
	Status string `json:"status"`
	*publish.Plan
	Commands []string `json:"commands"`
}

// publishManyJSON is the result of a refresh or of publish skill, which cover several places.
type publishManyJSON struct {
	Status  string        `json:"status"`
	Targets []publishJSON `json:"targets"`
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

func (a *app) publishReport(plans []*publish.Plan, opts publishOptions) error {
	all := publishManyJSON{"dry-run", []publishJSON{}}
	if opts.Write {
		all.Status = "published"
	}
	for _, plan := range plans {
		result := publishJSON{all.Status, plan, []string{}}
		for _, args := range plan.Commands {
			result.Commands = append(result.Commands, a.publishMemoryCommand(args))
		}
		all.Targets = append(all.Targets, result)
	}
	switch {
	case opts.json && (opts.Kind == "" || opts.Kind == publish.Skill):
		return plain.WriteJSON(a.stdout, all)
	case opts.json:
		return plain.WriteJSON(a.stdout, all.Targets[0])
	}
	changes, mentions := 0, 0
	for _, result := range all.Targets {
		a.publishText(result, opts)
		changes += len(result.Changes)
		mentions += len(result.Rules) + len(result.Skipped) + len(result.Suggestions)
	}
	switch {
	case len(plans) == 0:
		a.printf("Nothing to refresh: no rule is published.\n")
		a.hintf("name a target, as in `%s`", a.command("publish", "instructions", "AGENTS.md"))
	case changes > 0 && !opts.Write:
		a.hintf("this was a dry run; add --write to make these changes")
	case changes+mentions == 0 && opts.Kind != "":
		a.publishWhyEmpty(opts.Kind == publish.Skill)
	}
	return a.stdoutErr()
}

// publishNotRefreshed says why a place was left alone, and how to publish to it.
func (a *app) publishNotRefreshed(plan *publish.Plan) {
	a.printf("Left %s alone: %s.\n", a.publishLabel(plan.Path), oneLine(plan.NotRefreshed))
	if hint := a.publishHint(plan.Refusal()); hint != "" {
		a.hintf("%s", hint)
	}
	if _, err := os.Stat(plan.Path); err == nil {
		args := []string{"publish", string(plan.Kind), a.path(plan.Path)}
		if plan.Scope != "" {
			args = append(args, "--scope", plan.Scope)
		}
		a.hintf("to publish there, run `%s`", a.command(args...))
	}
}

// readerLines says which agents read a file, and for each other one why not and the remedy.
func readerLines(readers []publish.Reader) []string {
	var titles, lines []string
	for _, r := range readers {
		switch known, _ := agent.Lookup(r.Agent); {
		case known == nil:
		case r.Reads:
			titles = append(titles, known.Title)
		default:
			lines = append(lines, oneLine(r.Reason+"; "+r.Remedy+"."))
		}
	}
	if len(titles) > 0 {
		lines = slices.Insert(lines, 0, "Read by "+strings.Join(titles, ", ")+".")
	}
	return lines
}

func (a *app) publishText(result publishJSON, opts publishOptions) {
	if result.NotRefreshed != "" {
		a.publishNotRefreshed(result.Plan)
		return
	}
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
	if result.Pointer != "" && opts.Kind != "" {
		a.printf("\nAn agent finds the repo through this line in its own instructions:\n\n%s\n\n", oneLine(result.Pointer))
	}
	// A refresh names only the agents that skip or cut a file, in its warnings.
	if opts.Kind != "" {
		for _, line := range readerLines(result.Readers) {
			a.printf("%s\n", line)
		}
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
}

func (a *app) publishSummary(result publishJSON, written bool) string {
	noun := "rule"
	if result.Kind == publish.Skill {
		noun = "skill"
	}
	held := count(len(result.Rules), noun)
	switch scope := cmp.Or(result.Scope, rules.Personal); {
	case result.Kind == publish.Memory:
	case scope == rules.Personal:
		held = count(len(result.Rules), "personal "+noun)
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
func (a *app) publishWhyEmpty(workflows bool) {
	noun := "rule"
	if workflows {
		noun = "workflow"
	}
	_, snapshot, err := a.snapshot()
	if err != nil {
		return // it was read a moment ago, and this is only a hint
	}
	var scopes []string
	for _, r := range snapshot.Rules() {
		if r.Status == rules.Approved && (!workflows || r.Kind == rules.Workflow) {
			scopes = append(scopes, r.Scope)
		}
	}
	if slices.Sort(scopes); len(scopes) == 0 {
		a.hintf("no %s is approved; `%s` shows those that wait for you", noun, a.command("review"))
		return
	}
	a.hintf("the scopes that have approved %ss: %s", noun, strings.Join(slices.Compact(scopes), ", "))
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
