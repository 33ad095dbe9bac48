package workspace

import (
	"strings"
	"sync"

	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/internal/rules"
)

func (s *Snapshot) mined() *rules.Mined {
	c := s.content()
	if c.mined == nil {
		in := rules.Input{Analyze: func(texts []string) []observe.Analysis { return s.ws.files.analyses.analyze(s.ws, texts) }}
		var group sync.WaitGroup
		group.Go(func() { s.addObservations(&in) })
		in.Turns = s.personTurns()
		group.Wait()
		c.mined = rules.Mine(in)
	}
	return c.mined
}

func (s *Snapshot) addObservations(in *rules.Input) {
	found := map[*observe.Observation]bool{}
	for _, answer := range s.Files().Answers {
		for j := range answer.Observations {
			found[&answer.Observations[j]] = true
		}
		for _, link := range answer.Links {
			in.Links = append(in.Links, rules.Link(link))
		}
	}
	for o, current := range s.Observations() {
		switch {
		case found[o] && current:
			in.Findings = append(in.Findings, o)
		case current:
			in.Observations = append(in.Observations, o)
		case !found[o]:
			in.Retracted = append(in.Retracted, o)
		}
	}
}

func (s *Snapshot) personTurns() []rules.Turn {
	examined := map[string]bool{}
	for _, answer := range s.Files().Answers {
		for _, id := range answer.Turns {
			examined[id] = true
		}
	}
	stored := s.content().indexTurns(personsTurn)
	turns := make([]rules.Turn, 0, len(stored.places)+len(stored.overflow))
	var session *rules.Session
	for t := range stored.counting {
		if of := (rules.Session{SessionID: t.Candidate.SessionID, Agent: t.Candidate.Agent, Verified: t.Candidate.Verified}); session == nil || *session != of {
			session = new(of)
		}
		turn := rules.Turn{ID: t.ID, Session: session, Examined: examined[t.ID], Time: t.Time, Anchor: t.Anchor, Text: t.Whole()}
		if strings.HasPrefix(t.Overflow, "\n\n") {
			// The cut fell in a paste, whose end is not stored, so the prose after it is read apart.
			turn.Text = t.Text
			turns = append(turns, turn)
			turn.Text = t.Overflow
		}
		turns = append(turns, turn)
	}
	return turns
}
