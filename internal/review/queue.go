package review

import (
	"slices"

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
	written  *Written
}

// Queue reads the rules that wait for a decision and reach minSessions or, for
// 0, those of the default queue.
func (d *Reviewer) Queue(minSessions int) (*Queue, error) {
	snapshot, err := d.read()
	if err != nil {
		return nil, err
	}
	return d.queue(snapshot, minSessions), nil
}

// QueueAfterDecision is the default queue as the last decision left it, without
// reading the store again. After a refusal it does read.
func (d *Reviewer) QueueAfterDecision() (*Queue, error) {
	if d.latest == nil {
		return d.Queue(0)
	}
	return d.queue(d.latest, 0), nil
}

func (d *Reviewer) queue(snapshot *workspace.Snapshot, minSessions int) *Queue {
	all := snapshot.Rules()
	listed, fewer := all.Listed(minSessions)
	if _, memory := d.memoryRules(); len(memory) > 0 {
		all, listed = slices.Concat(all, memory), slices.Concat(listed, memory)
	}
	q := &Queue{written: d.Written, Fewer: fewer, Scopes: scopes(all), Known: knownIn(all), rules: all, ws: d.Workspace, snapshot: snapshot}
	for i := range listed {
		if Waits(listed[i].Status) {
			q.Waiting = append(q.Waiting, listed[i].ID)
		}
	}
	return q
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

// Prepare loads in advance what the first decision would have to.
func (q *Queue) Prepare() { q.snapshot.Prepare() }
