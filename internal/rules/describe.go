package rules

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/sluice/sluice/internal/observe"
)

const evidenceGone = "You decided this; the sessions it came from are gone."

// describe gives the group its rule, unless neither evidence nor a decision gives it a text.
func (r *replay) describe(g *group, trustModel bool) {
	if len(g.members)+len(g.cited) == 0 {
		return
	}
	if !slices.IsSortedFunc(g.members, compareMembers) {
		slices.SortFunc(g.members, compareMembers)
	}
	var rule *Rule
	switch {
	case g.order() != Order{}:
		rule = g.habitRule()
	case g.isWorkflow():
		rule = g.workflowRule()
	default:
		rule = g.statedRule(trustModel)
		rule.Score *= lengthFactor(r.corpus.sessions)
	}
	if len(rule.Evidence) == 0 {
		rule.Why = evidenceGone
	}
	rule.Members = g.ids()
	rule.ID, rule.Derived = rule.Members[0], g.derived(rule.Members)
	rule.Scope = scope(rule)
	rule.History, rule.Standing, rule.Status = g.history, g.standing, statusOf(g.standing)
	if a := g.approval(); a != nil {
		rule.Text, rule.Draft, rule.Body = cmp.Or(oneLine(a.Text), rule.Text), "", cmp.Or(a.Body, rule.Body)
		rule.Scope, rule.Target, rule.Expires = cmp.Or(a.Scope, rule.Scope), a.Target, a.Expires
		rule.About, rule.Tier = a.About, a.Tier
	} else if rule.Kind == Stated {
		rule.Text = observe.Capitalize(rule.Text)
	}
	if rule.Text == "" {
		return
	}
	if rule.Target == "" {
		rule.Target = suggestTarget(rule)
	}
	if (rule.Status == Pending || rule.Status == Approved) && rule.Expires != "" && rule.Expires < r.today {
		rule.Status = Expired
	}
	if rule.Status == Approved && rule.Scope != Personal && len(rule.Repositories) > 1 {
		rule.Why += " It is approved for " + rule.Scope + " only."
	}
	g.rule = rule
}

// newRule returns a rule that has its evidence, and the counts of that.
func newRule(kind Kind, evidence []*observe.Observation) *Rule {
	return &Rule{Kind: kind, Evidence: evidence, Sessions: countSessions(evidence), Repositories: repositories(evidence)}
}

func scope(r *Rule) string {
	if len(r.Repositories) != 1 || r.Repositories[0] == "" {
		return Personal
	}
	for i := range r.Evidence {
		if r.Evidence[i].General {
			return Personal
		}
	}
	return r.Repositories[0]
}

// across completes "in 3 sessions" for a rule of several repositories.
func (r *Rule) across() string {
	if len(r.Repositories) < 2 {
		return ""
	}
	return " across " + strconv.Itoa(len(r.Repositories)) + " repositories"
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// oneLine joins lines, and leaves the spacing of a single line as it was typed.
func oneLine(text string) string {
	if !strings.ContainsFunc(text, func(c rune) bool { return c != ' ' && unicode.IsSpace(c) }) {
		return strings.TrimSpace(text)
	}
	return strings.Join(strings.Fields(text), " ")
}
