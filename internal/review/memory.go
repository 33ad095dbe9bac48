package review

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/sluice/sluice/internal/contextkit"
	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/internal/rules"
)

// MemoryKind marks an entry of the queue that is a memory record and not a rule.
// A decision on it is recorded with the record, not in the ledger.
const MemoryKind rules.Kind = "memory"

// MemoryRecord is a record that an agent or a person captured, and the home that holds it.
type MemoryRecord struct {
	contextkit.Record
	Home contextkit.Home
}

// asRule gives a record the form in which the queue holds it.
func (m MemoryRecord) asRule() rules.Rule {
	id := observe.NewID("memory", m.Path, m.Text())
	status := map[contextkit.Review]rules.Status{contextkit.Accepted: rules.Approved, contextkit.Rejected: rules.Rejected}[m.Review]
	r := rules.Rule{
		ID: id, Members: []string{id}, Kind: MemoryKind, Text: plain.OneLine(m.Text()), Scope: m.Anchor.Repository,
		Status: cmp.Or(status, rules.Pending),
	}
	if r.Status == rules.Pending {
		r.Why = fmt.Sprintf("Not your words: this is the memory record %s (%s), captured on %s from %s, which is %s. It cannot be edited.",
			m.ID, m.Type, m.Observed.Local().Format(time.DateOnly), m.Source, m.Home.SourceState(m.Record))
	}
	return r
}

// memoryRules returns the records as the queue holds them, in the same order.
func (d *Reviewer) memoryRules() (records []MemoryRecord, set rules.Set) {
	if d.Memory != nil {
		records = d.Memory()
	}
	for _, m := range records {
		set = append(set, m.asRule())
	}
	return records, set
}

// addMemory plans a request if it names a memory record, and reports whether it does.
func (p *plan) addMemory(request int, req Request) bool {
	records, set := p.reviewer.memoryRules()
	r, err := set.Find(req.ID)
	if err != nil {
		return false
	}
	s := step{Outcome: Outcome{Rule: r, Was: r.Status, Decision: rules.Decision{Action: req.Action}}, request: request}
	for i := range set {
		if set[i].ID == r.ID {
			s.memory = &records[i]
		}
	}
	shown, err := p.reviewer.View(r)
	if err == nil {
		s.Decision.Reason, err = p.reviewer.Check(Reason, req.Typed[Reason])
	}
	unedited := Typed{Text: shown.Text, Scope: shown.Scope, Expires: Never}
	for field, value := range req.Typed {
		if field != Reason && plain.OneLine(value) != unedited[field] {
			err = fmt.Errorf("%s is a memory record, whose %s cannot be edited; reject it, and `sluice add` your own rule", r.ID, field)
		}
	}
	if s.Rule.Status = rules.Rejected; req.Action == rules.Approve {
		s.Rule.Status = rules.Approved
	}
	s.needed = s.Rule.Status != s.Was
	switch {
	case err != nil:
		p.refuse(request, "", err)
	case s.needed && s.Was != rules.Pending && p.known != nil:
		p.refuse(request, "", fmt.Errorf("memory record %s was decided %w, and is now %s", r.ID, ErrStale, s.Was))
	default:
		p.steps = append(p.steps, s)
	}
	return true
}

// recordMemory writes the decision of a step on a memory record.
func (s *step) recordMemory(ctx context.Context, by string) error {
	verdict := contextkit.Rejected
	if s.Rule.Status == rules.Approved {
		verdict = contextkit.Accepted
	}
	s.Decision.ID = s.memory.ID
	return s.memory.Home.Decide(ctx, s.memory.Record, verdict, cmp.Or(s.Decision.Reason, string(verdict)+" in review by "+by))
}
