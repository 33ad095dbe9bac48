package workspace

import (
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

// rulesMemo holds the rules that were last derived or loaded.
type rulesMemo struct {
	key   string
	set   rules.Set
	saved bool
}

// Rules returns all the rules, as they stand today.
func (s *Snapshot) Rules() rules.Set {
	if key := s.rulesKey(); key != s.ws.memo.key {
		set, saved := LoadCache[rules.Set](s.ws, rulesCache, key)
		if !saved {
			set = s.derive()
		}
		s.ws.memo = rulesMemo{key, set, saved}
	}
	return slices.Clip(s.ws.memo.set)
}

func (s *Snapshot) rulesKey() string {
	ids := make([]string, len(s.Decisions))
	for i := range s.Decisions {
		ids[i] = s.Decisions[i].ID
	}
	return hashNames(append(ids, s.contentKey, s.today))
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

func (s *Snapshot) saveSummary() error {
	if set := s.Rules(); !s.ws.memo.saved {
		if err := SaveCache(s.ws, rulesCache, s.ws.memo.key, set); err != nil {
			return err
		}
		s.ws.memo.saved = true
	}
	return SaveCache(s.ws, summaryCache, s.stamps, summary{s.contentKey, s.sessionProblems})
}
