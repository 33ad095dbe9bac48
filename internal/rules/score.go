package rules

import (
	"math"
	"slices"

	"github.com/sluice/sluice/internal/observe"
)

// One plain statement scores about 1.
const (
	// modelWeight is what each session counts for in a rule that a model found.
	modelWeight = 2
	// unsureFactor applies if the model was never sure or is not trusted, and passedOverFactor if it
	// read every turn of a rule's evidence and did not find the rule.
	unsureFactor, passedOverFactor = 0.4, 0.15
	// echoFactor applies to a rule that was said once, and is much like a repeated one.
	echoFactor = 0.3
)

// lengthFactor lowers scores in a history of many sessions, where it means more
// that a thing was not repeated, and less that a few sessions share some words.
func lengthFactor(sessions int) float64 {
	const short, least = 60, 0.35
	return max(least, math.Sqrt(short/float64(max(short, sessions))))
}

// reported returns how much of the use of the specific words is in mere remarks, from 0 to 1.
// A product's own terms come up in reports, and a statement about them is more often a task.
func (c *corpus) reported(keywords []observe.Keyword) float64 {
	sum, n := 0.0, 0
	for _, k := range keywords {
		if term, ok := c.terms[k.Word()]; ok && k.Specific() {
			sum, n = sum+float64(c.remarks[term])/float64(len(c.postings[term])+1), n+1
		}
	}
	return sum / float64(max(1, n))
}

// score weighs the evidence for a stated rule: the better of what its clusters
// score and its strongest statement times its sessions, unless a model knows better.
func (g *group) score(sessions int, trustModel bool) float64 {
	score, byModel := 0.0, 0.0
	for _, c := range g.clusters {
		score = max(score, c.score)
	}
	for _, o := range g.members {
		switch {
		case len(o.copies) == 0, o.source == fromTurn:
		case o.source != fromModel:
			score = max(score, o.strength()*float64(max(1, sessions)))
		case o.Weak || !trustModel:
			byModel = max(byModel, modelWeight*unsureFactor*float64(sessions))
		default:
			byModel = modelWeight * float64(sessions)
		}
	}
	switch {
	case byModel > 0:
		return max(score, byModel)
	case trustModel && g.examined():
		return min(score*passedOverFactor, 1)
	case g.echoes && sessions == 1:
		return score * echoFactor
	}
	return score
}

// examined reports whether a model has read every turn of a rule that the person did not declare.
func (g *group) examined() bool {
	return !slices.ContainsFunc(g.members, func(o *member) bool {
		return len(o.copies) > 0 && (o.turn == nil || !o.turn.Examined || o.Cue == observe.DeclaredCue)
	})
}

// trustsModel reports whether the model found a third of the rules that were found
// without it in the turns that it read. One that did not must not push those aside.
func trustsModel(groups []*group) bool {
	known, found := 0, 0
	for _, g := range groups {
		stated := func(o *member) bool { return o.source == fromCues && o.Kind != observe.Habit && o.isStrong() }
		if (len(g.clusters) > 0 || slices.ContainsFunc(g.members, stated)) && g.examined() {
			if known++; g.has(fromModel) {
				found++
			}
		}
	}
	return 3*found >= known
}

// strength is the score of a rule that this statement alone supports.
func (m *member) strength() float64 {
	const (
		perPoint     = 0.06
		fewest, most = 10, 18
		custom       = 1.2
		// "X should Y" is also how a feature is specified.
		obligation = 0.75
		reported   = 0.8
	)
	s := clarity(m.Observation) * (1 + float64(perPoint*float64(max(fewest, min(most, m.points))-plainPoints)))
	s *= 1 - float64(reported*m.reported)
	if m.Cue == observe.ObligationCue {
		s *= obligation
	}
	if m.custom {
		return s * custom
	}
	return s
}
