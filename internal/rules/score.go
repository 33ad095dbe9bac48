package rules

import "github.com/sluice/sluice/internal/observe"

// One plain statement scores about 1.
const (
	// modelWeight is what each session counts for in a rule that a model found.
	modelWeight = 2
	// unsureFactor applies if the model was never sure, and passedOverFactor if it
	// read every turn of a rule's evidence and did not find the rule.
	unsureFactor, passedOverFactor = 0.4, 0.15
	// echoFactor applies to a rule that was said once, and is much like a repeated one.
	echoFactor = 0.3
)

// score weighs the evidence for a stated rule: the better of what its clusters
// score and its strongest statement times its sessions.
func (g *group) score(sessions int) float64 {
	var (
		score       float64
		sure, found bool
		passedOver  = true
	)
	for _, c := range g.clusters {
		score = max(score, c.score)
	}
	for _, o := range g.members {
		switch {
		case len(o.copies) == 0:
			continue
		case o.source == fromModel:
			found, sure = true, sure || !o.Weak
		case o.source != fromTurn:
			score = max(score, o.strength()*float64(max(1, sessions)))
		}
		passedOver = passedOver && o.turn != nil && o.turn.Examined && o.Cue != observe.DeclaredCue
	}
	switch {
	case sure:
		return max(score, modelWeight*float64(sessions))
	case found:
		return max(score, modelWeight*unsureFactor*float64(sessions))
	case passedOver:
		return score * passedOverFactor
	case g.echoes && sessions == 1:
		return score * echoFactor
	}
	return score
}

// strength is the score of a rule that this statement alone supports.
func (m *member) strength() float64 {
	const (
		perPoint     = 0.06
		fewest, most = 10, 18
		custom       = 1.2
	)
	s := clarity(m.Observation) * (1 + float64(perPoint*float64(max(fewest, min(most, m.points))-plainPoints)))
	if m.custom {
		return s * custom
	}
	return s
}
