package syncrepo

import (
	"slices"
	"strings"
	"time"

	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
)

// missingEvidence reports the decisions that cite an observation which nothing
// accounts for: no observations file, no tombstone, and no turn that a person added.
func missingEvidence(s store.Store, contents *store.Contents) []Problem {
	known := map[string]bool{}
	add := func(ids ...string) {
		for _, id := range ids {
			known[id] = true
		}
	}
	for _, observations := range contents.ObservationFiles {
		for _, o := range observations.Observations {
			add(o.ID)
		}
	}
	for _, t := range contents.Tombstones {
		add(t.Observations...)
	}
	for _, d := range contents.Decisions {
		// An origin stands in for one observation, which later decisions cite too.
		if d.Origin != nil {
			add(d.Observations[0])
		}
	}

	var problems []Problem
	for _, d := range contents.Decisions {
		if i := slices.IndexFunc(d.Observations, func(id string) bool { return !known[id] }); i >= 0 {
			p := inDecision(s, d, d.Observations[i])
			p.Kind, p.Message = MissingEvidence, "the decision cites an observation that is neither stored nor forgotten"
			problems = append(problems, p)
		}
	}
	return problems
}

// disputes reports each disputed rule at its latest decision.
func (ch *checker) disputes(s store.Store, contents *store.Contents, now time.Time) []Problem {
	if len(contents.Decisions) < 2 {
		return nil // it takes two, and rules are costly to derive
	}
	var problems []Problem
	for _, r := range contents.Rules(now) {
		if r.Status == rules.Disputed {
			p := inDecision(s, r.Standing[len(r.Standing)-1], "action:")
			p.Kind, p.Rule = Disputed, ch.mask(r.ID)
			p.Message = "rule " + p.Rule + " is disputed: opposite decisions were made without knowing of each other"
			problems = append(problems, p)
		}
	}
	return problems
}

// inDecision places a problem where a decision's file first has some text.
func inDecision(s store.Store, d rules.Decision, text string) Problem {
	name := store.DecisionName(d.ID)
	p := Problem{File: name, name: name}
	c, _ := readFile(s, name)
	if before, _, found := strings.Cut(decode(c.data), text); found {
		p.Line = strings.Count(before, "\n") + 1
	}
	return p
}
