package rules

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/sluice/sluice/internal/observe"
)

const (
	// weakSessions is how many sessions make a rule of what reads like a one-off.
	weakSessions = 2
	// danglingSessions is how many make it worth the person's while to complete a lead-in.
	danglingSessions = 3
)

const evidenceGone = "You decided this; the sessions it came from are gone."

// statedRule returns what the group's own evidence says of it.
func (g *group) statedRule() *Rule {
	r := &Rule{Kind: Stated, Evidence: evidence(g.members)}
	if len(r.Evidence) == 0 {
		r.Why = evidenceGone
		return r
	}
	r.Expires = expiry(r.Evidence)
	best, quality := clearest(r.Evidence, r.Expires)
	r.Text = oneLine(best.Quote)
	sessions := countSessions(r.Evidence)
	// Repetition counts for most, but a one-off that was typed often should not
	// outrank a plain rule that was said half as many times.
	r.Score = float64(sessions) * quality
	if !slices.ContainsFunc(r.Evidence, func(o observe.Observation) bool { return !o.Weak }) {
		r.Needs = weakSessions
	}
	if dangles(r.Text) {
		r.Needs = danglingSessions
	}
	r.Why = "You said this in " + plural(sessions, "session") + across(r.Evidence) + "."
	if best.Kind == observe.Retraction {
		r.Why = "You took something back in " + plural(sessions, "session") + across(r.Evidence) + "."
	}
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
		if o := &evidence[i]; last != "" && o.Expires == "" && (!o.Weak || isAfter(o.Time, last)) {
			return ""
		}
	}
	return last
}

// isAfter goes by the time's own zone, so that every machine agrees.
func isAfter(t time.Time, day string) bool { return t.Format(time.DateOnly) > day }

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

// oneLine joins lines, and leaves the spacing of a single line as it was typed.
func oneLine(text string) string {
	if !strings.ContainsFunc(text, func(c rune) bool { return c != ' ' && unicode.IsSpace(c) }) {
		return strings.TrimSpace(text)
	}
	return strings.Join(strings.Fields(text), " ")
}
