package rules

import (
	"math"
	"slices"
	"time"

	"github.com/sluice/sluice/internal/observe"
)

const (
	// weakSessions is how many sessions make a rule of what reads like a one-off.
	weakSessions = 2
	// danglingSessions is how many make it worth the person's while to complete a lead-in.
	danglingSessions = 3
)

// statedRule returns what the group's own evidence says of it.
func (g *group) statedRule() *Rule {
	r := newRule(Stated, evidence(g.members))
	if len(r.Evidence) == 0 {
		return r
	}
	r.Expires = expiry(r.Evidence)
	best := g.clearest(r.Expires)
	r.Text = tidy(best.Quote)
	if g.has(fromModel) {
		r.Key, r.Draft = commonest(g.members, func(o *member) string { return o.Key }), oneLine(commonest(g.members, draftOf))
	}
	r.Score = g.score(r)
	if !slices.ContainsFunc(g.members, func(o *member) bool { return len(o.copies) > 0 && o.isStrong() }) {
		r.Needs = weakSessions
	}
	if dangles(r.Text) && r.Draft == "" {
		r.Needs = danglingSessions
	}
	where := plural(r.Sessions, "session") + r.across() + "."
	switch {
	case len(r.Evidence) == 1 && g.has(fromPerson):
		r.Why = "You added this."
	case best.Kind == observe.Retraction:
		r.Why = "You took something back in " + where
	default:
		r.Why = "You said this in " + where
	}
	return r
}

// score weighs the evidence for a stated rule. One plain statement scores about 1.
func (g *group) score(r *Rule) float64 {
	var (
		clearest, repeated  float64
		strong, sure, found bool
		passedOver          = true
	)
	for _, o := range g.members {
		switch {
		case len(o.copies) == 0:
			continue
		case o.source == fromModel:
			found, sure = true, sure || !o.Weak
		case o.source != fromTurn:
			clearest, strong = max(clearest, o.strength()), strong || !o.Weak
		}
		passedOver = passedOver && o.turn != nil && o.turn.Examined && o.Cue != observe.DeclaredCue
	}
	for _, c := range g.clusters {
		repeated = max(repeated, c.score)
	}
	if strong {
		repeated *= P["strong"]
	}
	score := max(repeated, P["cue"]*clearest*math.Pow(float64(max(1, r.Sessions)), P["growth"]))
	switch {
	case sure:
		return max(score, modelWeight*float64(r.Sessions))
	case found:
		return max(score, modelWeight*float64(r.Sessions)*unsureFactor)
	case passedOver:
		return score * passedOverFactor
	case g.echoes && len(g.clusters) == 0 && r.Sessions == 1:
		return score * P["demote"]
	}
	return score
}

// strength is the score of a rule that this statement alone supports.
func (m *member) strength() float64 {
	s := clarity(m.Observation) * (1 + P["pts"]*float64(max(10, min(18, m.points))-12))
	if m.custom {
		s *= P["customOnce"]
	}
	return s
}

const (
	// modelWeight is what each session counts for in a rule that a model found.
	modelWeight = 2
	// unsureFactor applies if the model was never sure, and passedOverFactor if it
	// read every turn of a rule's evidence and did not find the rule.
	unsureFactor, passedOverFactor = 0.4, 0.15
)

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
