package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// Problem is a store file that could not be used.
type Problem struct {
	// Name is the file's name within the store. Line is 0 for the whole file.
	Name    string
	Line    int
	Message string
}

func newProblem(name string, err error) Problem {
	if at, ok := errors.AsType[*lineError](err); ok {
		return Problem{name, at.line, at.message}
	}
	return Problem{name, 0, err.Error()}
}

// Load reads the observations and the ledger, which is all that rules need.
// A bad file costs only itself, but one from a newer sluice is an error.
func (s Store) Load() (*Contents, error) {
	signals, signalProblems, err := loadAll(s, ObservationsDir, ".yaml", parseObservationFile)
	if err != nil {
		return nil, err
	}
	entries, ledgerProblems, err := loadAll(s, LedgerDir, ".yaml", parseEntry)
	if err != nil {
		return nil, err
	}
	contents := &Contents{ObservationFiles: signals, Problems: slices.Concat(signalProblems, ledgerProblems)}
	for _, e := range entries {
		if e.decision != nil {
			contents.Decisions = append(contents.Decisions, *e.decision)
		} else {
			contents.Tombstones = append(contents.Tombstones, *e.tombstone)
		}
	}
	return contents, nil
}

// Candidates reads every candidate without its text, in the order of their names.
func (s Store) Candidates() ([]Candidate, []Problem, error) {
	return loadAll(s, CandidatesDir, ".md", func(name string, data []byte) (Candidate, error) {
		return parseCandidate(name, data, false)
	})
}

// Candidate reads one candidate with its text.
func (s Store) Candidate(name string) (Candidate, error) {
	c, err := loadOne(s, name, func(name string, data []byte) (Candidate, error) {
		return parseCandidate(name, data, true)
	})
	if err != nil {
		return c, fmt.Errorf("%s: %w", s.Path(name), err)
	}
	return c, nil
}

// CandidateNames names each session's candidates. It goes by name alone, so
// that it finds damaged files too.
func (s Store) CandidateNames() map[string][]string {
	names, _ := s.list(CandidatesDir, ".md")
	bySession := map[string][]string{}
	for _, name := range names {
		id, _ := SessionOf(name)
		bySession[id] = append(bySession[id], name)
	}
	return bySession
}

func (s Store) list(dir, ext string) (names []string, problems []Problem) {
	// The walk cannot fail, since the function returns no error.
	_ = fs.WalkDir(os.DirFS(s.Dir), dir, func(name string, d fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			problems = append(problems, newProblem(name, Cause(err)))
		case !d.IsDir() && path.Ext(name) == ext && !strings.HasPrefix(d.Name(), "."):
			names = append(names, name)
		}
		return nil
	})
	return names, problems
}

type parser[T any] func(name string, data []byte) (T, error)

func loadOne[T any](s Store, name string, parse parser[T]) (value T, err error) {
	data, err := s.readFile(name)
	if err != nil {
		return value, err
	}
	if data, err = asWritten(data); err != nil {
		return value, err
	}
	return parse(name, data)
}

func loadAll[T any](s Store, dir, ext string, parse parser[T]) ([]T, []Problem, error) {
	names, problems := s.list(dir, ext)
	values, errs := make([]T, len(names)), make([]error, len(names))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range names {
		group.Go(func() error {
			values[i], errs[i] = loadOne(s, name, parse)
			return nil
		})
	}
	_ = group.Wait() // each file's error is in errs

	good := values[:0]
	for i, err := range errs {
		switch {
		case err == nil:
			good = append(good, values[i])
		case errors.Is(err, ErrNewer):
			return nil, nil, fmt.Errorf("%s: %w", s.Path(names[i]), err)
		case !errors.Is(err, errForeign):
			problems = append(problems, newProblem(names[i], err))
		}
	}
	return good, problems, nil
}
