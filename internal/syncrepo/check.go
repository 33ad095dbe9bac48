package syncrepo

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/workspace"
)

// ErrNoStore reports a store whose folder is missing. A check that passed it
// would pass a mistyped path.
var ErrNoStore = errors.New("there is no store")

// Report is the result of a check.
type Report struct {
	// Files counts the files that were scanned.
	Files    int       `json:"files"`
	Problems []Problem `json:"problems"`

	// filesPassed says that no file in the work tree has a problem of its own.
	filesPassed bool
	// names are the files that were scanned or are gone, and staged says that the index differs from HEAD.
	names  []string
	staged bool
	// snapshot is the store as the check read it.
	snapshot *workspace.Snapshot
}

// Check scans every file that git would commit, and checks the ledger. It writes nothing.
func Check(ctx context.Context, ws *workspace.Workspace) (Report, error) {
	return newChecker(ws.Scanner).check(ctx, ws, "")
}

// check skips the files that are as the commit passed has them, if it is not "".
func (ch *checker) check(ctx context.Context, ws *workspace.Workspace, passed string) (Report, error) {
	s := ws.Store
	if !ws.Exists() {
		return Report{}, fmt.Errorf("%w at %s", ErrNoStore, s.Dir)
	}
	snapshot, err := ws.Read()
	if err != nil {
		return Report{}, err
	}
	names, staged, err := committable(ctx, s, passed)
	if err != nil {
		return Report{}, err
	}
	report, err := ch.checkFiles(ctx, s, names)
	if err != nil {
		return Report{}, err
	}
	inIndex, err := ch.checkChanges(ctx, git{dir: s.Dir}, staged)
	if err != nil {
		return Report{}, err
	}
	report.names, report.staged, report.snapshot = names, len(staged) > 0, snapshot
	known := setOf(report.Problems)
	for _, p := range inIndex {
		if !known[p] {
			p.Staged = true
			report.Problems = append(report.Problems, p)
		}
	}
	report.Problems = sortProblems(slices.Concat(report.Problems, ch.loadProblems(snapshot, report.Problems),
		ch.settingsProblems(s), missingEvidence(s, snapshot), ch.unmaskedDecisions(s, snapshot), ch.disputes(s, snapshot)))
	return report, nil
}

func (ch *checker) checkFiles(ctx context.Context, s store.Store, names []string) (Report, error) {
	results, present := make([][]Problem, len(names)), make([]bool, len(names))
	workers := newWorkers()
	for i, name := range names {
		workers.Go(func() error {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			var c content
			if c, present[i] = readFile(s, name); present[i] {
				results[i] = ch.checkFile(name, c)
			}
			return nil
		})
	}
	err := workers.Wait()
	files := len(slices.DeleteFunc(present, func(is bool) bool { return !is }))
	problems := slices.Concat(results...)
	return Report{Files: files, Problems: problems, filesPassed: len(problems) == 0}, err
}

// checkChanges checks files as the index or commits hold them.
func (ch *checker) checkChanges(ctx context.Context, repo git, changes []change) ([]Problem, error) {
	results := make([][]Problem, len(changes))
	workers := newWorkers()
	err := repo.eachVersion(ctx, changes, func(i int, c content) {
		workers.Go(func() error {
			results[i] = ch.checkFile(changes[i].name, c)
			for j := range results[i] {
				results[i][j].Commit = changes[i].commit
			}
			return nil
		})
	})
	err = errors.Join(err, workers.Wait())
	return slices.Concat(results...), err
}

// newWorkers bounds the files in memory as well as the scans under way.
func newWorkers() *errgroup.Group {
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	return &workers
}

// loadProblems reports the store files that failed to load and that git ignores, so no scan saw them.
func (ch *checker) loadProblems(snapshot *workspace.Snapshot, reported []Problem) []Problem {
	known := map[string]bool{}
	for _, p := range reported {
		known[p.name] = true
	}
	var problems []Problem
	for _, p := range snapshot.Problems {
		if !known[p.Name] {
			problems = append(problems, Problem{
				Kind: Damaged, File: ch.printable(p.Name), name: p.Name, Line: p.Line, Message: "the file is not as sluice wrote it",
			})
		}
	}
	return problems
}

// settingsProblems reports a mistake that would stop every machine's weekly job.
func (ch *checker) settingsProblems(s store.Store) []Problem {
	_, err := s.Settings()
	if err == nil {
		return nil
	}
	name, message, _ := strings.Cut(strings.TrimPrefix(err.Error(), s.Dir+string(filepath.Separator)), ": ")
	p := Problem{Kind: Damaged, File: name, name: name, Message: ch.mask(message)}
	if _, err := fmt.Sscanf(p.Message, "line %d:", &p.Line); err == nil {
		_, p.Message, _ = strings.Cut(p.Message, ": ")
	}
	return []Problem{p}
}
