package store

import (
	"fmt"
	"slices"
)

// Load reads the observations and the ledger.
//
// Deprecated: use a workspace.
func (s Store) Load() (*Contents, error) {
	files, problems, err := ObservationKind.ReadAll(s)
	if err != nil {
		return nil, err
	}
	entries, ledgerProblems, err := LedgerKind.ReadAll(s)
	if err != nil {
		return nil, err
	}
	contents := &Contents{ObservationFiles: files, Problems: slices.Concat(problems, ledgerProblems)}
	for _, e := range entries {
		if e.Decision != nil {
			contents.Decisions = append(contents.Decisions, *e.Decision)
		} else {
			contents.Tombstones = append(contents.Tombstones, *e.Tombstone)
		}
	}
	return contents, nil
}

// Candidates reads every candidate.
//
// Deprecated: use a workspace.
func (s Store) Candidates() ([]Candidate, []Problem, error) { return CandidateKind.ReadAll(s) }

// Candidate reads one candidate.
//
// Deprecated: use a workspace.
func (s Store) Candidate(name string) (Candidate, error) {
	c, err := CandidateKind.Read(s, name)
	if err != nil {
		return c, fmt.Errorf("%s: %w", s.Path(name), err)
	}
	return c, nil
}

// CandidateNames names each session's candidates.
//
// Deprecated: use a workspace.
func (s Store) CandidateNames() map[string][]string {
	bySession := map[string][]string{}
	for _, f := range s.List(CandidateKind.Folder).Files {
		id, _ := SessionOf(f.Name)
		bySession[id] = append(bySession[id], f.Name)
	}
	return bySession
}

// Deprecated: use PublicationKind.ReadAll.
func loadAll[T any](s Store, dir, ext string, parse func(string, []byte) (T, error)) ([]T, []Problem, error) {
	return Kind[T]{Folder: Folder{Dir: dir, Ext: ext}, parse: parse}.ReadAll(s)
}
