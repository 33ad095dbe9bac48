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

// Queue returns the rules that wait for a decision and reach minSessions or, for
// 0, those of the default queue. Right after a decision it reads nothing again.
func (d *Reviewer) Queue(minSessions int) (*Queue, error) {
	snapshot := d.latest
	if d.latest = nil; snapshot == nil {
		p, err := d.read()
		if err != nil {
			return nil, err
		}
		snapshot = p.snapshot
	}
	all := snapshot.Rules()
	listed, fewer := all.Listed(minSessions)
	q := &Queue{Fewer: fewer, Scopes: scopes(all), Known: knownIn(all), rules: all, ws: d.Workspace, snapshot: snapshot}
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

// Status returns how the rule with this id stands, or "" if it is gone, and the id that it now goes by.
func (q *Queue) Status(id string) (status rules.Status, currentID string) {
	r, _ := q.rules.Find(id)
	return r.Status, r.ID
}
