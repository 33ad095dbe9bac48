package rules

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sluice/sluice/internal/english/meaning"
	"github.com/sluice/sluice/internal/observe"
)

// Build merges, judges and ranks.
func Build(in Input) Set {
	l := readLedger(in.Decisions)
	members, byID := gather(in, l.decisions)
	decided := decidedGroups(&l, members, byID)
	// The reader is made on first use, since most weeks bring nothing to merge.
	reader := sync.OnceValue(meaning.NewReader)
	stated := mergeStated(&l, decided, members, reader)
	habits := mergeHabits(&l, decided, members)
	collect(members)

	for _, g := range stated {
		g.judge(in, g.statedRule())
	}
	judgeHabits(in, habits)
	groups := slices.DeleteFunc(append(stated, habits...), func(g *group) bool { return g.rule == nil })
	for _, g := range groups {
		g.noteConflicts()
	}
	disputeOpposites(groups, reader)
	return rank(groups)
}

// judge completes a mined rule with its scope and its decisions. It leaves the
// group without a rule if neither evidence nor a decision gives it a text.
func (g *group) judge(in Input, r *Rule) {
	r.Members = g.ids()
	r.ID = r.Members[0]
	r.Sessions, r.Repositories = countSessions(r.Evidence), repositories(r.Evidence)
	r.Scope = scope(r)
	r.History, r.Standing, r.Status = g.history, g.standing, verdict(g.standing)
	if a := g.approval(); a != nil {
		r.Text, r.Scope = cmp.Or(oneLine(a.Text), r.Text), cmp.Or(a.Scope, r.Scope)
		r.Target, r.Expires = a.Target, a.Expires
		r.About, r.Tier = a.About, a.Tier
		if a.Body != "" {
			r.Kind, r.Body = Workflow, a.Body
		}
	}
	if r.Text == "" {
		return
	}
	if r.Target == "" {
		r.Target = suggestTarget(r)
	}
	if (r.Status == Pending || r.Status == Approved) && r.Expires != "" && r.Expires < in.Today {
		r.Status = Expired
	}
	if r.Status == Approved && r.Scope != Personal && len(r.Repositories) > 1 {
		r.Why += " It is approved for " + r.Scope + " only."
	}
	g.rule = r
}

// approval returns the approval that words the rule: the one in force or, for a
// rule that was since taken back, the last one that was not undone.
func (g *group) approval() *Decision {
	if a := lastApproval(g.standing); a != nil || len(g.standing) == 0 {
		return a
	}
	replaced := map[string]bool{}
	for _, d := range g.standing {
		replaced[d.ID] = true
	}
	for i, d := range slices.Backward(g.history) {
		if !replaced[d.ID] || d.Action == Undo {
			continue
		}
		if d.Action == Approve {
			return &g.history[i]
		}
		for _, id := range d.Replaces {
			replaced[id] = true
		}
	}
	return nil
}

func scope(r *Rule) string {
	general := slices.ContainsFunc(r.Evidence, func(o observe.Observation) bool { return o.General })
	if general || len(r.Repositories) != 1 || r.Repositories[0] == "" {
		return Personal
	}
	return r.Repositories[0]
}

// overlap says whether two scopes can apply in the same place.
func overlap(a, b string) bool { return strings.EqualFold(a, b) || a == Personal || b == Personal }

// noteConflicts names the opposite rules that could apply in the same place.
func (g *group) noteConflicts() {
	r := g.rule
	later := true
	for _, o := range g.opposites {
		other := o.rule
		if other == nil || !r.showable() || !other.showable() || !overlap(r.Scope, other.Scope) {
			continue
		}
		r.Conflicts = append(r.Conflicts, other.ID)
		later = later && cmp.Or(r.lastSaid().Compare(other.lastSaid()), cmp.Compare(r.ID, other.ID)) > 0
	}
	slices.Sort(r.Conflicts)
	r.Later = later && len(r.Conflicts) > 0
}

func (r *Rule) lastSaid() time.Time {
	if len(r.Evidence) == 0 {
		return time.Time{}
	}
	return r.Evidence[len(r.Evidence)-1].Time
}

// rank puts first what needs a person, and within a status the best supported.
func rank(groups []*group) Set {
	statuses := []Status{Disputed, Pending, Approved, Expired, Superseded, Retired, Rejected}
	type entry struct {
		status int
		score  float64
		last   int64
		rule   *Rule
	}
	entries := make([]entry, len(groups))
	for i, g := range groups {
		r := g.rule
		entries[i] = entry{slices.Index(statuses, r.Status), r.Score, r.lastSaid().Unix(), r}
		// The sides of a conflict are decided together, so they rank together.
		for _, o := range g.opposites {
			if o.rule != nil && slices.Contains(r.Conflicts, o.rule.ID) {
				entries[i].score = max(entries[i].score, o.rule.Score)
			}
		}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if c := cmp.Or(cmp.Compare(a.status, b.status), cmp.Compare(b.score, a.score), cmp.Compare(b.last, a.last)); c != 0 {
			return c
		}
		return cmp.Compare(a.rule.ID, b.rule.ID)
	})
	set := make(Set, len(entries))
	for i, e := range entries {
		set[i] = *e.rule
	}
	return set
}
