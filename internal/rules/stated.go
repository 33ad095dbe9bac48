package rules

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sluice/sluice/internal/observe"
)

// weakSessions is how many sessions make a rule of what reads like a one-off.
const weakSessions = 2

const evidenceGone = "You decided this; the sessions it came from are gone."

// statedRule returns what the group's own evidence says of it.
func (g *group) statedRule() *Rule {
	r := &Rule{Kind: Stated, Evidence: evidence(g.members)}
	if len(r.Evidence) == 0 {
		r.Why = evidenceGone
		return r
	}
	r.Text, r.Expires = oneLine(r.Evidence[0].Quote), expiry(r.Evidence)
	if !slices.ContainsFunc(r.Evidence, func(o observe.Observation) bool { return !o.Weak }) {
		r.needs = weakSessions
	}
	sessions := countSessions(r.Evidence)
	r.score = float64(sessions)
	r.Why = "You said this in " + plural(sessions, "session") + across(r.Evidence) + "."
	if len(g.members) == 1 && g.members[0].added {
		r.Why = "You added this."
	}
	return r
}

// expiry returns the last day that was named, unless the rule was also said
// without a limit: plainly at any time, or in any way after that day.
func expiry(evidence []observe.Observation) string {
	last := ""
	for i := range evidence {
		last = max(last, evidence[i].Expires)
	}
	for i := range evidence {
		if o := &evidence[i]; last != "" && o.Expires == "" && (!o.Weak || o.Time.UTC().Format(time.DateOnly) > last) {
			return ""
		}
	}
	return last
}

func across(evidence []observe.Observation) string {
	if len(evidence) > 1 {
		if n := len(repositories(evidence)); n > 1 {
			return " across " + strconv.Itoa(n) + " repositories"
		}
	}
	return ""
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func suggestTarget(r *Rule) Target {
	switch {
	case r.Scope != Personal:
		return Instructions
	case r.Expires != "":
		return Active
	}
	return CodeWorkflow
}
