package review

import (
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/workspace"
)

// Queue is one reading of the store, for a person to look at.
type Queue struct {
	// Waiting are the ids of the disputed and pending rules, best first.
	Waiting []string
	// Fewer counts the rules that were said in too few sessions to be listed.
	Fewer int
	// Scopes are personal, then every repository that a rule knows.
	Scopes []string
	Known  Known

	rules    rules.Set
	ws       *workspace.Workspace
	snapshot *workspace.Snapshot
}

// Queue reads the rules that reach minSessions and wait for a decision.
func (d *Reviewer) Queue(minSessions int) (*Queue, error) {
	p, err := d.read()
	if err != nil {
		return nil, err
	}
	listed, fewer := p.rules.Listed(minSessions)
	q := &Queue{Fewer: fewer, Scopes: scopes(p.rules), Known: knownIn(p.rules), rules: p.rules, ws: d.Workspace, snapshot: p.snapshot}
	for i := range listed {
		if Waits(listed[i].Status) {
			q.Waiting = append(q.Waiting, listed[i].ID)
		}
	}
	return q, nil
}

// Waits reports whether a rule with this status needs a decision.
func Waits(s rules.Status) bool { return s == rules.Pending || s == rules.Disputed }

// supersedable reports whether approving a rule's opposite supersedes it.
func supersedable(s rules.Status) bool { return Waits(s) || s == rules.Approved }

// Status returns how the rule with this id stands, or "" if it is gone.
func (q *Queue) Status(id string) rules.Status {
	r, _ := q.rules.Find(id)
	return r.Status
}
