package observer

import (
	"strings"

	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/internal/rules"
)

// rejectedQuotes holds, by turn id, the evidence of the rules that the person turned down.
type rejectedQuotes map[string][]*observe.Observation

func rejectedIn(set rules.Set) rejectedQuotes {
	rejected := rejectedQuotes{}
	for i := range set {
		r := &set[i]
		if r.Kind == rules.Stated && (r.Status == rules.Rejected || r.Status == rules.Retired || r.Status == rules.Superseded) {
			for j := range r.Evidence {
				o := r.Evidence[j]
				rejected[o.TurnID] = append(rejected[o.TurnID], o)
			}
		}
	}
	return rejected
}

// find returns the id of a rejected observation that quotes mostly the same words of t, or "".
func (r rejectedQuotes) find(t *turn, quote string) string {
	start := strings.Index(t.text, quote)
	for _, o := range r[t.ID] {
		other := strings.Index(t.text, o.Quote)
		shared := min(start+len(quote), other+len(o.Quote)) - max(start, other)
		if other >= 0 && 2*shared > min(len(quote), len(o.Quote)) {
			return o.ID
		}
	}
	return ""
}

// rekeyRejected keeps a model from reviving a rule under a new key. Where a finding
// quotes what the person turned down, all with its key are given to that rule.
func (c checker) rekeyRejected(found map[*turn][]observe.Observation) {
	renamed := map[string]string{}
	for _, t := range c.batch {
		for _, o := range found[t] {
			if id := c.rejected.find(t, o.Quote); id != "" && !c.isKnown(o.Key) {
				renamed[o.Key] = id
			}
		}
	}
	for t, findings := range found {
		for i, o := range findings {
			id := renamed[o.Key]
			if o.Key == "" {
				id = c.rejected.find(t, o.Quote)
			}
			if id != "" {
				findings[i] = t.observation(o.Quote, id, o.Observer)
			}
		}
	}
}
