package rules

import (
	"cmp"
	"slices"
)

// ledger is the decisions, oldest first, and which of them are in force.
type ledger struct {
	decisions []Decision
	byID      map[string]int
	standing  []bool
	// undone marks the decisions that an undo cancels.
	undone []bool
	// amendments are the places of the merges and detachments.
	amendments []int
}

func readLedger(decisions []Decision) ledger {
	l := ledger{decisions: slices.Clone(decisions), byID: make(map[string]int, len(decisions))}
	slices.SortFunc(l.decisions, func(a, b Decision) int {
		return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.ID, b.ID))
	})
	l.decisions = slices.CompactFunc(l.decisions, func(a, b Decision) bool { return a.ID != "" && a.ID == b.ID })
	for i, d := range l.decisions {
		l.byID[d.ID] = i
	}
	l.decisions = l.causalOrder()
	for i, d := range l.decisions {
		if l.byID[d.ID] = i; d.amends() {
			l.amendments = append(l.amendments, i)
		}
	}
	l.settle()
	return l
}

// replaced returns the places of the known decisions that d replaces.
func (l *ledger) replaced(d Decision) []int {
	var places []int
	for _, id := range d.Replaces {
		if i, ok := l.byID[id]; ok {
			places = append(places, i)
		}
	}
	return places
}

// causalOrder puts each decision after those it replaces, whatever the clocks said.
func (l *ledger) causalOrder() []Decision {
	ordered := make([]Decision, 0, len(l.decisions))
	seen := make([]bool, len(l.decisions))
	var visit func(int)
	visit = func(i int) {
		if seen[i] {
			return
		}
		seen[i] = true
		for _, earlier := range l.replaced(l.decisions[i]) {
			visit(earlier)
		}
		ordered = append(ordered, l.decisions[i])
	}
	for i := range l.decisions {
		visit(i)
	}
	return ordered
}

// settle works from the newest decision back, so that each one's own fate is
// known before it acts on others. One that was undone acts on nothing, which
// also makes the undo of an undo a redo.
func (l *ledger) settle() {
	l.standing = make([]bool, len(l.decisions))
	undone := make([]bool, len(l.decisions))
	l.undone = undone
	replaced := make([]bool, len(l.decisions))
	for i, d := range slices.Backward(l.decisions) {
		l.standing[i] = d.Action != Undo && !d.amends() && !undone[i] && !replaced[i]
		for _, earlier := range l.replaced(d) {
			switch {
			case undone[i] && !replaced[i]:
			case d.Action == Undo:
				undone[earlier] = undone[earlier] || !undone[i]
			default:
				// A decision that was undone here but built upon elsewhere still
				// hides what it replaced.
				replaced[earlier] = true
			}
		}
	}
}

// statusOf returns the status that standing decisions give a rule.
func statusOf(standing []Decision) Status {
	has := func(a Action) bool {
		return slices.ContainsFunc(standing, func(d Decision) bool { return d.Action == a })
	}
	switch approved := has(Approve); {
	case approved && (has(Reject) || has(Retire) || has(Supersede)):
		return Disputed
	case approved:
		return Approved
	case has(Reject):
		return Rejected
	case has(Retire):
		return Retired
	case has(Supersede):
		return Superseded
	}
	return Pending
}

// lastApproval returns the last approval among decisions, or nil.
func lastApproval(decisions []Decision) *Decision {
	for i, d := range slices.Backward(decisions) {
		if d.Action == Approve {
			return &decisions[i]
		}
	}
	return nil
}

// members returns the observations that decision i holds together as one rule:
// those it cites and merges, less those that another decision has since parted from them.
func (l *ledger) members(i int) []string {
	d := &l.decisions[i]
	ids := d.Cited()
	if d.Action == Merge && !l.undone[i] {
		ids = slices.Concat(ids, d.Merged)
	}
	for _, j := range l.amendments {
		var parted []string
		switch a := &l.decisions[j]; {
		case a.Action == Detach && !l.undone[j] && i <= j:
			parted = a.Detached
		case a.Action == Merge && l.undone[j] && l.undone[i] && i > j:
			parted = a.Merged
		default:
			continue
		}
		isParted := setOf(parted)
		if rest := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return isParted[id] }); sharesAny(rest, l.decisions[j].Cited()) {
			ids = rest
		}
	}
	return ids
}

func sharesAny(a, b []string) bool {
	set := setOf(b)
	return slices.ContainsFunc(a, func(id string) bool { return set[id] })
}
