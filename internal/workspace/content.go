package workspace

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
)

// Files are per-session files, each kind in the order of their names.
type Files struct {
	Candidates   []store.Candidate
	Overflow     []store.Overflow
	Withdrawals  []store.Withdrawal
	Observations []store.ObservationFile
	Answers      []store.Answer
}

// sessionFiles loads the two large kinds at once.
func (l *loader) sessionFiles() (f Files) {
	c, other := &l.ws.files, &loader{ws: l.ws, listings: l.listings}
	var group sync.WaitGroup
	group.Go(func() {
		f.Observations = c.observations.load(other, store.ObservationKind, nil)
		f.Answers = c.answers.load(other, store.AnswerKind, nil)
	})
	f.Candidates = c.candidates.load(l, store.CandidateKind, trimCandidate)
	f.Overflow = c.overflow.load(l, store.OverflowKind, nil)
	f.Withdrawals = c.withdrawals.load(l, store.WithdrawalKind, nil)
	group.Wait()
	l.problems, l.err = append(l.problems, other.problems...), cmp.Or(l.err, other.err)
	return f
}

func (f Files) names() []string {
	return slices.Concat(namesOf(f.Candidates), namesOf(f.Overflow), namesOf(f.Withdrawals), namesOf(f.Observations), namesOf(f.Answers))
}

func (f Files) empty() bool { return len(f.names()) == 0 }

func (f Files) merged(g Files) Files {
	return Files{
		merge(f.Candidates, g.Candidates), merge(f.Overflow, g.Overflow), merge(f.Withdrawals, g.Withdrawals),
		merge(f.Observations, g.Observations), merge(f.Answers, g.Answers),
	}
}

type named interface{ FileName() string }

func namesOf[T named](files []T) []string {
	names := make([]string, len(files))
	for i := range files {
		names[i] = files[i].FileName()
	}
	return names
}

func compareName[T named](file T, name string) int { return strings.Compare(file.FileName(), name) }

func merge[T named](files, added []T) []T {
	if len(added) == 0 {
		return files
	}
	all := slices.Concat(files, added)
	slices.SortStableFunc(all, func(a, b T) int { return compareName(a, b.FileName()) })
	return all
}

// content is the per-session files and what follows from them and the tombstones.
type content struct {
	Files
	forgotten Forgotten
	// replaced names the files that a later one outdates.
	replaced map[string]bool
	// withdrawn holds the ids of the turns that no longer count.
	withdrawn map[string]bool
	// hasLog holds the sessions that were stored from a log.
	hasLog   map[string]bool
	turns    func() *turnIndex
	sessions func() *sessionIndex
	// mined depends on no decision, so snapshots that differ only in those share it.
	mined *rules.Mined
}

func newContent(files Files, tombstones []store.Tombstone) *content {
	c := &content{
		Files: files, forgotten: forgottenBy(tombstones),
		replaced: map[string]bool{}, withdrawn: map[string]bool{}, hasLog: make(map[string]bool, len(files.Candidates)),
	}
	c.turns = sync.OnceValue(func() *turnIndex { return c.indexTurns(anyTurn) })
	c.sessions = sync.OnceValue(c.indexSessions)
	for i := range files.Observations {
		f := &files.Observations[i]
		for _, name := range f.Replaces {
			// A machine with an earlier release must not retract what only a later one finds.
			if at, ok := slices.BinarySearchFunc(files.Observations, name, compareName); !ok || files.Observations[at].Observer <= f.Observer {
				c.replaced[name] = true
			}
		}
	}
	for _, w := range files.Withdrawals {
		for _, name := range w.Replaces {
			c.replaced[name] = true
		}
	}
	for _, w := range files.Withdrawals {
		for _, id := range w.Turns {
			c.withdrawn[id] = c.withdrawn[id] || !c.replaced[w.Name]
		}
	}
	for i := range files.Candidates {
		if f := &files.Candidates[i]; f.Verified {
			c.hasLog[f.SessionID] = true
		}
	}
	for i := range files.Observations {
		if f := &files.Observations[i]; f.Verified && !c.replaced[f.Name] {
			c.hasLog[f.SessionID] = true
		}
	}
	return c
}

// key identifies the content. Files are named by their hashes, so names suffice.
func (c *content) key() string {
	names := c.names()
	if slices.Contains(names, "") {
		return rand.Text()
	}
	return hashNames(append(names, fmt.Sprint(c.forgotten)))
}

// isForgotten catches what another machine stored before it heard of the tombstone.
func (c *content) isForgotten(sessionID, turnID string) bool {
	return c.forgotten.Sessions[sessionID] || c.forgotten.Turns[turnID]
}

// counts reports whether a turn that is not forgotten stands. Where a session
// has a log, its captures do not, since only the log says who wrote a prompt.
func (c *content) counts(sessionID, turnID string, verified bool) bool {
	return (verified || !c.hasLog[sessionID]) && !c.withdrawn[turnID]
}

// HasLog reports whether a session was stored from a log, so that its captures are ignored.
func (s *Snapshot) HasLog(sessionID string) bool { return s.content().hasLog[sessionID] }

// Replaced reports whether a later file outdates the named observations file or withdrawal.
func (s *Snapshot) Replaced(name string) bool { return s.content().replaced[name] }

// Observations yields every stored observation that is not forgotten, a model's
// too, and whether it is current. One that is not was retracted by a later reading.
func (s *Snapshot) Observations() iter.Seq2[*observe.Observation, bool] {
	c := s.content()
	return func(yield func(*observe.Observation, bool) bool) {
		each := func(list []observe.Observation, sessionID string, replaced bool) bool {
			for i := range list {
				o := &list[i]
				if !c.isForgotten(sessionID, o.TurnID) && !yield(o, !replaced && c.counts(sessionID, o.TurnID, o.Verified)) {
					return false
				}
			}
			return true
		}
		for i := range c.Observations {
			if f := &c.Observations[i]; !each(f.Observations, f.SessionID, c.replaced[f.Name]) {
				return
			}
		}
		for i := range c.Answers {
			if f := &c.Answers[i]; !each(f.Observations, f.SessionID, false) {
				return
			}
		}
	}
}
