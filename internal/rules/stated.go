package rules

import (
	"cmp"
	"slices"
	"time"

	"github.com/sluice/sluice/internal/observe"
)

const (
	// weakSessions is how many sessions make a rule of what reads like a one-off.
	weakSessions = 2
	// leadInSessions is how many are needed by a quote that only introduces something.
	leadInSessions = 3
)

// statedRule returns what the group's own evidence says of it.
func (g *group) statedRule(trustModel bool) *Rule {
	r := newRule(Stated, evidence(g.members))
	if len(r.Evidence) == 0 {
		return r
	}
	r.Expires = expiry(r.Evidence)
	best := g.clearest(r.Expires)
	text, own := g.wordingOf(best)
	r.Text = tidy(text)
	if g.has(fromModel) {
		r.Key, r.Draft = commonest(g.members, func(o *member) string { return o.Key }), oneLine(commonest(g.members, draftOf))
	}
	r.Score = g.score(r.Sessions, trustModel)
	if !slices.ContainsFunc(g.members, func(o *member) bool { return len(o.copies) > 0 && o.isStrong() }) {
		r.Needs = weakSessions
	}
	if isLeadIn(r.Text) && r.Draft == "" {
		r.Needs = leadInSessions
	}
	where := plural(r.Sessions, "session") + r.across() + "."
	switch {
	case len(r.Evidence) == 1 && g.has(fromPerson):
		r.Why = "You added this."
	case !own:
		r.Why = "You raised this in " + where + " The wording is sluice's."
	case best.Kind == observe.Retraction:
		r.Why = "You took something back in " + where
	default:
		r.Why = "You said this in " + where
	}
	return r
}

// wordingOf returns the rule's text, given its clearest member, and whether the words are the person's own.
func (g *group) wordingOf(best *member) (text string, own bool) {
	if best.source == fromTurn && best.points < maxPoints && len(g.clusters) > 0 && g.clusters[0].remedy != "" {
		return g.clusters[0].remedy, false
	}
	if !best.isHint() {
		return best.Quote, true
	}
	for _, o := range g.members {
		if order := observe.AsOrder(o.Quote); order != "" && (text == "" || len(order) < len(text)) {
			text = order
		}
	}
	return cmp.Or(text, best.Quote), text == ""
}

// expiry returns the last day that was named, unless the rule was also said
// without a limit: plainly at any time, or in any way after that day.
func expiry(evidence []*observe.Observation) string {
	last := ""
	for i := range evidence {
		last = max(last, evidence[i].Expires)
	}
	for _, o := range evidence {
		if last != "" && o.Expires == "" && (!o.Weak || isAfter(o.Time, last)) {
			return ""
		}
	}
	return last
}

// isAfter goes by the time's own zone, so that every machine agrees.
func isAfter(t time.Time, day string) bool { return t.Format(time.DateOnly) > day }
