package workspace

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/sluice/sluice/internal/store"
)

// fileCaches holds the parsed files of each kind.
type fileCaches struct {
	candidates   fileCache[store.Candidate]
	overflow     fileCache[store.Overflow]
	withdrawals  fileCache[store.Withdrawal]
	observations fileCache[store.ObservationFile]
	answers      fileCache[store.Answer]
	ledger       fileCache[store.Entry]
	amendments   fileCache[store.Entry]
	publications fileCache[store.Publication]
	analyses     analysisCache
}

func (c *fileCaches) save(w *Workspace) error {
	return errors.Join(c.candidates.save(w), c.overflow.save(w), c.withdrawals.save(w), c.observations.save(w),
		c.answers.save(w), c.ledger.save(w), c.amendments.save(w), c.publications.save(w), c.analyses.save(w))
}

// fileCache holds the valid files of one kind, so that one whose name and stamp
// are unchanged is not opened again.
type fileCache[T any] struct {
	// name is empty until the first load.
	name  string
	saved parsedFiles[T]
	// added and removed count the differences from the cache on disk.
	added, removed int
}

// parsedFiles are files and their values, in the order of their names.
type parsedFiles[T any] struct {
	Files  []store.ListedFile
	Values []T
}

// loader carries the problems and the first error through the loading of several kinds.
type loader struct {
	ws       *Workspace
	listings map[string]store.Listing
	problems []store.Problem
	err      error
}

// load returns the valid files of a kind. If trim is set, it drops from a value what need not be kept.
func (c *fileCache[T]) load(l *loader, kind store.Kind[T], trim func(*T)) []T {
	listing := l.listings[kind.Dir]
	l.problems = append(l.problems, listing.Problems...)
	if c.name == "" {
		c.name = kind.Dir
		c.saved, _ = LoadCache[parsedFiles[T]](l.ws, c.name, "")
	}
	if slices.Equal(c.saved.Files, listing.Files) {
		return c.saved.Values
	}

	values, errs, kept := make([]T, len(listing.Files)), make([]error, len(listing.Files)), 0
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	old := 0
	for i, f := range listing.Files {
		for old < len(c.saved.Files) && c.saved.Files[old].Name < f.Name {
			old++
		}
		if old < len(c.saved.Files) && c.saved.Files[old] == f {
			values[i], kept = c.saved.Values[old], kept+1
			continue
		}
		group.Go(func() error {
			if values[i], errs[i] = kind.Read(l.ws.Store, f.Name); trim != nil {
				trim(&values[i])
			}
			return nil
		})
	}
	_ = group.Wait() // each file's error is in errs

	next := parsedFiles[T]{make([]store.ListedFile, 0, len(values)), values[:0]}
	for i, f := range listing.Files {
		switch err := errs[i]; {
		case err == nil:
			next.Files, next.Values = append(next.Files, f), append(next.Values, values[i])
		case errors.Is(err, store.ErrNewer) && l.err == nil:
			l.err = fmt.Errorf("%s: %w", l.ws.Store.Path(f.Name), err)
		case !errors.Is(err, store.ErrForeign):
			l.problems = append(l.problems, store.NewProblem(f.Name, err))
		}
	}
	c.added += len(next.Files) - kept
	c.removed += len(c.saved.Files) - kept
	c.saved = next
	return next.Values
}

// rewriteShare says when the cache on disk is rewritten: once it lacks one file
// in so many. Until then, parsing the few new files costs less.
const rewriteShare = 100

func (c *fileCache[T]) save(w *Workspace) error {
	// What was removed from the store must not stay in a cache.
	if c.removed == 0 && c.added*rewriteShare <= len(c.saved.Files) {
		return nil
	}
	c.added, c.removed = 0, 0
	return SaveCache(w, c.name, "", c.saved)
}

// trimCandidate drops the replies' text, which is the larger part of a candidate, and its source.
func trimCandidate(c *store.Candidate) {
	c.Source, c.SourceHash = "", ""
	for i := range c.Turns {
		if t := &c.Turns[i]; t.Role == store.User {
			t.Text = strings.Clone(t.Text) // so that the file's bytes can be collected
		} else {
			t.Text = ""
		}
	}
}
