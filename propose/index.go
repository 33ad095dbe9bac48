package propose

import (
	"slices"

	"github.com/sluice/sluice/internal/store"
)

// index is what the store already holds, arranged for a run's questions.
type index struct {
	contents  *store.Contents
	forgotten store.Forgotten
	problems  []store.Problem
	turns     map[string]storedTurn
	// hasLog holds the sessions that were stored from a log.
	hasLog map[string]bool
	// signals holds each session's current observations files.
	signals map[string][]store.ObservationFile
}

type storedTurn struct {
	turn      *store.Turn
	candidate *store.Candidate
}

func loadIndex(s store.Store) (*index, error) {
	contents, err := s.Load()
	if err != nil {
		return nil, err
	}
	candidates, problems, err := s.Candidates()
	if err != nil {
		return nil, err
	}
	turns := 0
	for _, c := range candidates {
		turns += len(c.Turns)
	}
	x := &index{
		contents: contents, forgotten: contents.Forgotten(), problems: slices.Concat(problems, contents.Problems),
		turns: make(map[string]storedTurn, turns), hasLog: map[string]bool{}, signals: map[string][]store.ObservationFile{},
	}
	for i := range candidates {
		c := &candidates[i]
		x.hasLog[c.SessionID] = x.hasLog[c.SessionID] || c.Verified
		for j := range c.Turns {
			// Two machines may each have stored a turn. Every machine picks the same copy.
			if _, ok := x.turns[c.Turns[j].ID]; !ok {
				x.turns[c.Turns[j].ID] = storedTurn{&c.Turns[j], c}
			}
		}
	}
	for _, file := range contents.Current() {
		x.signals[file.SessionID] = append(x.signals[file.SessionID], file)
		x.hasLog[file.SessionID] = x.hasLog[file.SessionID] || file.Verified
	}
	return x, nil
}

func (x *index) hasAgent(name string) bool {
	for _, t := range x.turns {
		if t.candidate.Agent == name {
			return true
		}
	}
	return false
}

// addSignals notes a file that the run will write.
func (x *index) addSignals(file store.ObservationFile) {
	x.contents.ObservationFiles = append(x.contents.ObservationFiles, file)
	x.signals[file.SessionID] = append(slices.DeleteFunc(slices.Clone(x.signals[file.SessionID]), func(old store.ObservationFile) bool {
		return slices.Contains(file.Replaces, old.Name)
	}), file)
}

// signalNames lists a session's current observations files.
func (x *index) signalNames(sessionID string) []string {
	var names []string
	for _, file := range x.signals[sessionID] {
		names = append(names, file.Name)
	}
	slices.Sort(names)
	return names
}
