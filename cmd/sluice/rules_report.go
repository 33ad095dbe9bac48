package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/sluice/sluice/internal/observer"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/propose"
)

// shortID is enough of a rule's id to type. Every verb takes a unique prefix.
const shortID = 8

func (a *app) printRules(list propose.RuleList, s store.Store) {
	if len(list.Rules) == 0 {
		a.printf("No rules.\n")
		if _, err := os.Stat(s.Path(store.CandidatesDir)); err != nil {
			a.hintf("%s holds no candidates; mine your logs with `%s`", a.path(s.Dir), a.command("propose", "--write"))
		}
	}
	for _, r := range list.Rules {
		a.printRule(r, list.Rules, true)
	}
	a.printBelowThreshold(list)
	a.printTurnsToObserve()
	if slices.ContainsFunc(list.Rules, isWaiting) {
		a.printf("\nNext: %s\n", a.safe(a.command("review")))
	}
}

// printRule prints a rule in few lines or, in full, with its status and its place.
func (a *app) printRule(r propose.Rule, all []propose.Rule, full bool) {
	const indent = 2 + shortID + 2
	fold := func(text string) string {
		return strings.ReplaceAll(ansi.Wrap(oneLine(text), 80-indent, ""), "\n", "\n"+strings.Repeat(" ", indent))
	}
	note := func(c colour, text string) { a.printf("%*s%s\n", indent, "", a.paint(a.stdout, c, fold(text))) }

	a.printf("  %-*.*s  %s\n", shortID, shortID, oneLine(r.ID), fold(r.Text))
	if r.Draft != "" {
		note(faint, "A model's draft, which an approval records: "+r.Draft)
	}
	note(faint, r.Why)
	for _, conflict := range conflicts(r, all) {
		note(yellow, conflict)
	}
	if full || r.Status != "pending" {
		note(faint, standing(r))
	}
}

// standing says where a rule stands and where it belongs.
func standing(r propose.Rule) string {
	text := fmt.Sprintf("%s, %s, for %s", r.Status, r.Scope, r.Target)
	if r.Expires != nil {
		text += ", until " + *r.Expires
	}
	return text
}

// conflicts names the opposites that approving a rule would supersede.
func conflicts(r propose.Rule, all []propose.Rule) []string {
	var lines []string
	for _, id := range r.Conflicts {
		line := fmt.Sprintf("Conflicts with %.*s", shortID, id)
		switch i := slices.IndexFunc(all, func(other propose.Rule) bool { return other.ID == id }); {
		case i >= 0 && !isWaiting(all[i]) && all[i].Status != string(rules.Approved):
			continue
		case i >= 0 && all[i].Later:
			line += ", which was said later"
		case r.Later:
			line += "; this was said later"
		}
		lines = append(lines, line+".")
	}
	return lines
}

func (a *app) printBelowThreshold(list propose.RuleList) {
	if list.BelowThreshold > 0 {
		a.printf("%s\n", belowThreshold(list))
	}
}

// turnsToObserve counts the turns that no model has examined, in a store that has used one.
func (a *app) turnsToObserve() int {
	// The count is only advice, and the verb has reported any fault in the store.
	ws, err := a.workspace()
	if err != nil || len(ws.Store.List(store.AnswerKind.Folder).Files) == 0 {
		return 0
	}
	ws.Warn = nil
	snapshot, err := ws.Read()
	if err != nil {
		return 0
	}
	return observer.Waiting(ws, snapshot)
}

func (a *app) printTurnsToObserve() {
	if n := a.turnsToObserve(); n > 0 {
		a.printf("Waiting to be observed: %s; see %s.\n", count(n, "turn"), a.safe(a.command("observe")))
	}
}

func belowThreshold(list propose.RuleList) string {
	verb := "were"
	if list.BelowThreshold == 1 {
		verb = "was"
	}
	return fmt.Sprintf("%d more %s said only once or too seldom; --min-sessions 1 lists all.", list.BelowThreshold, verb)
}

// shownQuotes is how much of a rule's evidence the Markdown shows.
const shownQuotes = 3

func (a *app) printRulesMarkdown(list propose.RuleList) {
	a.printf("# Rules\n")
	if len(list.Rules) == 0 {
		a.printf("\nNo rules.\n")
	}
	for _, r := range list.Rules {
		a.printf("\n## %s\n\n- `%s`: %s\n- %s\n", markdownText(r.Text), markdownText(r.ID), markdownText(standing(r)), markdownText(r.Why))
		if r.Draft != "" {
			a.printf("- A model's draft: %s\n", markdownText(r.Draft))
		}
		for _, conflict := range conflicts(r, list.Rules) {
			a.printf("- **%s**\n", markdownText(conflict))
		}
		for _, e := range r.Evidence[max(0, len(r.Evidence)-shownQuotes):] {
			where := fmt.Sprintf("%s, %s, %s, %s at %.7s", e.Time.Local().Format(time.DateOnly), e.Agent, e.Repository, e.Branch, e.Head)
			a.printf("  - %s: “%s”\n", markdownText(where), markdownText(e.Quote))
		}
	}
	if list.BelowThreshold > 0 {
		a.printf("\n%s\n", belowThreshold(list))
	}
}

// markdownText makes text one line of Markdown that shows as typed and links,
// mentions and runs nothing.
func markdownText(text string) string {
	var out strings.Builder
	for _, r := range oneLine(text) {
		if strings.ContainsRune("\\`*_[]<>#|~&@$", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}
