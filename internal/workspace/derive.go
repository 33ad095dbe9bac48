package workspace

import (
	"crypto/sha256"
	"encoding/binary"
	"runtime"
	"strings"
	"sync"

	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
)

// derived holds what follows from the content alone, so that snapshots which
// differ only in their decisions share it.
type derived struct {
	mined *rules.Mined
}

// derive computes the rules.
func (s *Snapshot) derive() rules.Set {
	c := s.content()
	if c.derived.mined == nil {
		in := s.rulesInput()
		in.Analyze = s.ws.files.instructions.analyzer(s.ws, in.Turns)
		c.derived.mined = rules.Mine(in)
	}
	return c.derived.mined.Rules(s.Decisions, s.today)
}

func (s *Snapshot) rulesInput() rules.Input {
	var in rules.Input
	c := s.content()
	found, examined := map[*observe.Observation]bool{}, map[string]bool{}
	for i := range c.Answers {
		answer := &c.Answers[i]
		for j := range answer.Observations {
			found[&answer.Observations[j]] = true
		}
		for _, id := range answer.Turns {
			examined[id] = true
		}
		for _, link := range answer.Links {
			in.Links = append(in.Links, rules.Link(link))
		}
	}
	for o, current := range s.Observations() {
		switch {
		case found[o] && current:
			in.Findings = append(in.Findings, o)
		case current:
			in.Observations = append(in.Observations, o)
		case !found[o]:
			in.Retracted = append(in.Retracted, o)
		}
	}
	in.Turns = make([]rules.Turn, 0, len(c.sessions().turns)/2)
	for _, session := range s.Sessions() {
		for _, t := range session.Turns {
			if t.Role != store.User {
				continue
			}
			turn := rules.Turn{
				ID: t.ID, SessionID: session.ID, Agent: t.Candidate.Agent, Verified: t.Candidate.Verified,
				Examined: examined[t.ID], Time: t.Time, Anchor: &t.Anchor, Text: t.Whole(),
			}
			if strings.HasPrefix(t.Overflow, "\n\n") {
				// The cut fell in a paste, whose end is not stored, so the prose after it is read apart.
				turn.Text = t.Text
				in.Turns = append(in.Turns, turn)
				turn.Text = t.Overflow
			}
			in.Turns = append(in.Turns, turn)
		}
	}
	return in
}

const analysesCache = "analyses"

// instructionCache holds the analyses of turns by a hash of their text.
type instructionCache struct {
	// saved is what the cache on disk holds, and used what the latest rules were derived from.
	saved, used map[uint64]observe.Analysis
	// missed counts those of used that saved lacks.
	missed int
}

// analyzer returns [observe.Analyze] for these turns. Those that the cache lacks
// are analysed at once, on every core.
func (c *instructionCache) analyzer(w *Workspace, turns []rules.Turn) func(string) observe.Analysis {
	if c.saved == nil {
		c.saved, _ = LoadCache[map[uint64]observe.Analysis](w, analysesCache, "")
	}
	earlier := c.used
	c.used, c.missed = make(map[uint64]observe.Analysis, len(c.saved)), 0
	keys := make(map[string]uint64, len(c.saved))
	var fresh []string
	for _, turn := range turns {
		if _, seen := keys[turn.Text]; seen {
			continue
		}
		sum := sha256.Sum256([]byte(turn.Text))
		key := binary.BigEndian.Uint64(sum[:])
		analysis, ok := c.saved[key]
		if !ok {
			c.missed++
			if analysis, ok = earlier[key]; !ok {
				fresh = append(fresh, turn.Text)
			}
		}
		keys[turn.Text], c.used[key] = key, analysis
	}
	for i, analysis := range analyzeAll(fresh) {
		c.used[keys[fresh[i]]] = analysis
	}
	return func(text string) observe.Analysis { return c.used[keys[text]] }
}

func analyzeAll(texts []string) []observe.Analysis {
	analyses := make([]observe.Analysis, len(texts))
	var group sync.WaitGroup
	workers := min(runtime.GOMAXPROCS(0), len(texts))
	for first := range workers {
		group.Go(func() {
			for i := first; i < len(texts); i += workers {
				analyses[i] = observe.Analyze(texts[i])
			}
		})
	}
	group.Wait()
	return analyses
}

func (c *instructionCache) save(w *Workspace) error {
	// As for the files' caches, a few missing entries cost less than a rewrite, but a stale one must go.
	if stale := len(c.saved) > len(c.used)-c.missed; c.used == nil || !stale && c.missed*rewriteShare <= len(c.saved) {
		return nil
	}
	c.saved, c.missed = c.used, 0
	return SaveCache(w, analysesCache, "", c.saved)
}
