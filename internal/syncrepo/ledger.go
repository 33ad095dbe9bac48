package syncrepo

import (
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/workspace"
)

// missingEvidence reports the decisions that cite an observation which is not
// stored, forgotten or added by a person.
func missingEvidence(s store.Store, snapshot *workspace.Snapshot) []Problem {
	if len(snapshot.Decisions) == 0 {
		return nil
	}
	known := map[string]bool{}
	for _, o := range storedObservations(snapshot) {
		known[o.ID] = true
	}
	for _, t := range snapshot.Tombstones {
		maps.Copy(known, setOf(t.Observations))
	}
	for _, d := range snapshot.Decisions {
		// An origin stands in for one observation, which later decisions cite too.
		if d.Origin != nil {
			known[d.Observations[0]] = true
		}
	}

	var problems []Problem
	for _, d := range snapshot.Decisions {
		if i := slices.IndexFunc(d.Observations, func(id string) bool { return !known[id] }); i >= 0 {
			p := inDecision(s, d, d.Observations[i])
			p.Kind, p.Message = MissingEvidence, "the decision cites an observation that is neither stored nor forgotten"
			problems = append(problems, p)
		}
	}
	return problems
}

// unmaskedDecisions reports the decisions that show a value which their evidence now
// masks. They were made before a log labelled it, and the ledger is never rewritten.
func (ch *checker) unmaskedDecisions(s store.Store, snapshot *workspace.Snapshot) (problems []Problem) {
	quotes := maskedQuotes(snapshot)
	for _, d := range snapshot.Decisions {
		for _, id := range d.Observations {
			if value, rule := ch.shownValue(d.Text+"\n"+d.Body, quotes[id]); value != "" {
				p := inDecision(s, d, value)
				p.Kind, p.Rule, p.Message = Credential, rule, "a credential ("+rule+") that its evidence masks"
				problems = append(problems, p)
				break
			}
		}
	}
	return problems
}

// maskedQuotes returns the quotes that hold a mask, by their observations' ids.
func maskedQuotes(snapshot *workspace.Snapshot) map[string]string {
	quotes := map[string]string{}
	for _, o := range storedObservations(snapshot) {
		if store.MaskPattern.MatchString(o.Quote) {
			quotes[o.ID] = o.Quote
		}
	}
	return quotes
}

// shownValue finds a possible password in text, after the word that a mask follows in quote.
func (ch *checker) shownValue(text, quote string) (value, rule string) {
	for _, at := range store.MaskPattern.FindAllStringIndex(quote, -1) {
		_, rule, _ = strings.Cut(quote[at[0]:at[1]-1], ":")
		if slices.ContainsFunc(store.MaskChoices, func(personal string) bool { return strings.HasPrefix(rule, personal+"-") }) {
			continue
		}
		before := quote[strings.LastIndexAny(strings.TrimRight(quote[:at[0]], " "), " \n")+1 : at[0]]
		for _, m := range regexp.MustCompile(`(?i)`+regexp.QuoteMeta(before)+`(\S+)`).FindAllStringSubmatch(text, -1) {
			if labelled := "password: " + m[1]; ch.mask(labelled) != labelled {
				return m[1], rule
			}
		}
	}
	return "", ""
}

// storedObservations yields every observation in a file, with that file's session.
func storedObservations(snapshot *workspace.Snapshot) iter.Seq2[string, *observe.Observation] {
	return func(yield func(string, *observe.Observation) bool) {
		files := slices.Clip(snapshot.Files().Observations)
		for _, a := range snapshot.Files().Answers {
			files = append(files, store.ObservationFile{SessionID: a.SessionID, Observations: a.Observations})
		}
		for _, f := range files {
			for i := range f.Observations {
				if !yield(f.SessionID, &f.Observations[i]) {
					return
				}
			}
		}
	}
}

// disputes reports each disputed rule at its latest decision.
func (ch *checker) disputes(s store.Store, snapshot *workspace.Snapshot) []Problem {
	if len(snapshot.Decisions) < 2 {
		return nil // it takes two, and rules are costly to derive
	}
	var problems []Problem
	for _, r := range snapshot.Rules() {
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
	name := store.DecisionFile(d)
	p := Problem{File: name, name: name}
	c, _ := readFile(s, name)
	if before, _, found := strings.Cut(decodeBOM(c.data), text); found {
		p.Line = strings.Count(before, "\n") + 1
	}
	return p
}
