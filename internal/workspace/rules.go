package workspace

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"slices"

	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
)

const (
	summaryCache = "summary"
	rulesCache   = "rules"
)

// summary is what every verb needs to know of the per-session files.
type summary struct {
	ContentKey string
	Problems   []store.Problem
}

// datedRules are rules and the days on which they stand so. The date matters
// only when a rule expires, so a cache outlasts the day on which it was saved.
type datedRules struct {
	First, Last string
	Set         rules.Set
}

func (d datedRules) holdsOn(day string) bool { return d.First <= day && day <= d.Last }

// lastDay returns the next day, from today on, after which a rule expires.
func lastDay(set rules.Set, today string) string {
	last := "9999-12-31"
	for i := range set {
		if set[i].Expires >= today {
			last = min(last, set[i].Expires)
		}
	}
	return last
}

// rulesMemo holds the rules that were last derived or loaded.
type rulesMemo struct {
	datedRules
	key   string
	saved bool
}

// Rules returns all the rules, as they stand today.
func (s *Snapshot) Rules() rules.Set {
	m := &s.ws.memo
	if key := s.rulesKey(); key != m.key {
		m.key = key
		m.datedRules, m.saved = LoadCache[datedRules](s.ws, rulesCache, key)
	}
	if !m.holdsOn(s.today) {
		s.deriveRules()
	}
	return slices.Clip(m.Set)
}

func (s *Snapshot) rulesKey() string {
	ids := make([]string, len(s.Decisions))
	for i := range s.Decisions {
		ids[i] = s.Decisions[i].ID
	}
	return hashNames(append(ids, s.contentKey))
}

// hashNames identifies a set of names. It sorts them.
func hashNames(names []string) string {
	slices.Sort(names)
	hash := sha256.New()
	for _, name := range names {
		_, _ = io.WriteString(hash, name+"\n") // a hash cannot fail
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// saveDerived saves what follows from the files. It needs the store's lock.
func (s *Snapshot) saveDerived() error {
	w, approved := s.ws, s.approved()
	errs := []error{SaveCache(w, summaryCache, s.stamps, summary{s.contentKey, s.sessionProblems})}
	if !w.memo.saved {
		w.memo.saved = true
		errs = append(errs, SaveCache(w, rulesCache, w.memo.key, w.memo.datedRules))
	}
	if s.CheckLedger() == nil {
		errs = append(errs, SaveCache(w, approvedCache, w.approvedKey(), approved))
	}
	return cmp.Or(errs...)
}

// Prepare does now the part of deriving the rules that no decision changes, so that
// the rules after a decision come quickly. Their cache then need not be loaded.
func (s *Snapshot) Prepare() {
	if s.content().mined == nil {
		s.deriveRules()
	}
}

func (s *Snapshot) deriveRules() {
	set := s.mined().Rules(s.Decisions, s.today)
	s.ws.memo = rulesMemo{datedRules: datedRules{s.today, lastDay(set, s.today), set}, key: s.rulesKey()}
}
