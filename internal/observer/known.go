package observer

import (
	"cmp"
	"slices"

	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/workspace"
)

// knownRule is a rule that a model is told of, so that it gives a restatement the same key.
type knownRule struct {
	key, text string
	// textSession is the session whose quote or draft the text is.
	textSession string
	// worded is false while the text is only a quote.
	worded  bool
	decided bool
	// first is the oldest observation that may be sent. It stands for the rule in a link.
	first observe.Observation
	// said counts the observations.
	said int
}

func (k knownRule) line() string { return encodeLine(ruleLine{k.key, k.text}) }

// loadRules lists the rules that a model found or the person decided. Rejected
// ones are among them, so that a restatement joins its rule and stays rejected.
func (r *run) loadRules(s *workspace.Snapshot) error {
	r.known, r.compared = nil, answered(s, r.isCurrent, func(a *store.Answer) []string { return a.Compared })
	set := s.Rules()
	for i := range set {
		if k, ok := r.scope.known(&set[i]); ok {
			if err := r.ws.TurnScanner.Mask(&k.text, &k.key); err != nil {
				return err
			}
			k.text = head(plain.OneLine(k.text), maxDraft)
			r.known = append(r.known, k)
		}
	}
	return nil
}

// known describes a rule in words that come only from turns within the scope.
func (s scope) known(r *rules.Rule) (knownRule, bool) {
	k := knownRule{decided: len(r.Standing) > 0}
	if r.Kind != rules.Stated {
		return k, false
	}
	for i := range r.Evidence {
		if o := r.Evidence[i]; s.allowsAgent(o.Agent) && s.allowsRepository(o.Anchor.Repository) {
			k.add(o)
		}
	}
	if r.Approval() != nil && k.said == len(r.Evidence) {
		k.text, k.worded = r.Text, true
	}
	ok := k.said > 0 && (k.key != "" || k.decided)
	// A finding whose key is the id of an observation joins that observation's rule.
	k.key = cmp.Or(k.key, k.first.ID)
	return k, ok
}

func (k *knownRule) add(o *observe.Observation) {
	if k.said++; k.said == 1 {
		k.first, k.text, k.textSession = *o, o.Quote, o.SessionID
	}
	k.key = cmp.Or(k.key, o.Key)
	if !k.worded && o.Draft != "" {
		k.text, k.textSession, k.worded = o.Draft, o.SessionID, true
	}
}

// learn adds a finding to the known rules, for the batches that follow.
func learn(known []knownRule, o *observe.Observation) []knownRule {
	if o.Key == "" {
		return known
	}
	i := slices.IndexFunc(known, func(k knownRule) bool { return k.key == o.Key })
	if i < 0 {
		// In front, so that of the rules said once, those found last are kept.
		known, i = slices.Insert(known, 0, knownRule{}), 0
	}
	known[i].add(o)
	return known
}

// fitting returns the rules that fit in size bytes: decided ones first, then the most said.
func fitting(known []knownRule, size int) []knownRule {
	undecided := func(k knownRule) int {
		if k.decided {
			return 0
		}
		return 1
	}
	sorted := slices.Clone(known)
	slices.SortStableFunc(sorted, func(a, b knownRule) int { return cmp.Or(undecided(a)-undecided(b), b.said-a.said) })
	for i, k := range sorted {
		if size -= len(k.line()); size < 0 {
			return sorted[:i]
		}
	}
	return sorted
}
