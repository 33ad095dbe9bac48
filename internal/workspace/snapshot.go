package workspace

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
)

// ErrLedger reports a ledger file that cannot be read, whose decision is therefore unknown.
var ErrLedger = errors.New("nothing can be decided or published while a ledger file is unreadable")

// Snapshot is one reading of the store. Its parts are loaded on first use, and
// are shared: a caller must not change them. Text in it was scanned when it was
// stored, perhaps under other rules, so it goes through [Masked] before it is shown.
type Snapshot struct {
	// Decisions, Tombstones and Publications are in the order of their files' names.
	Decisions    []rules.Decision
	Tombstones   []store.Tombstone
	Publications []store.Publication
	// Problems are the files that were left out.
	Problems []store.Problem

	ws             *Workspace
	today          string
	listings       map[string]store.Listing
	filesBySession func() map[string][]string
	// stamps changes with any per-session file, or with the tombstones.
	stamps string
	// contentKey is the key of the content, and is known without loading that.
	contentKey string
	content    func() *content
	// sessionProblems are those of Problems that lie in per-session files.
	sessionProblems []store.Problem
}

// Read returns the store as it is now. A bad file costs only itself, but one
// from a newer sluice is an error.
func (w *Workspace) Read() (*Snapshot, error) {
	s := &Snapshot{ws: w, today: w.Now().Format(time.DateOnly), listings: map[string]store.Listing{}}
	var earlier map[string]store.Listing
	if w.last != nil {
		earlier = w.last.listings
	}
	folders := store.Folders()
	listings := make([]store.Listing, len(folders))
	var group sync.WaitGroup
	for i, folder := range folders {
		group.Go(func() { listings[i] = w.Store.Relist(folder, earlier[folder.Dir]) })
	}
	group.Wait()
	for i, folder := range folders {
		s.listings[folder.Dir] = listings[i]
	}
	s.filesBySession = sync.OnceValue(s.groupFiles)
	if err := cmp.Or(s.loadLedger(), s.findContent()); err != nil {
		return nil, err
	}
	s.Problems = slices.Concat(s.sessionProblems, s.Problems)
	w.last = s
	w.warn(s.Problems)
	return s, nil
}

func (s *Snapshot) loadLedger() error {
	l, files := &loader{ws: s.ws, listings: s.listings}, &s.ws.files
	for _, e := range slices.Concat(files.ledger.load(l, store.LedgerKind, nil), files.amendments.load(l, store.AmendmentKind, nil)) {
		if e.Decision != nil {
			s.Decisions = append(s.Decisions, *e.Decision)
		} else {
			s.Tombstones = append(s.Tombstones, *e.Tombstone)
		}
	}
	s.Publications = files.publications.load(l, store.PublicationKind, nil)
	s.Problems = l.problems
	return l.err
}

// findContent settles the per-session files. It opens none if they are as the
// last snapshot or the saved summary found them.
func (s *Snapshot) findContent() error {
	s.stamps = s.hashStamps()
	if last := s.ws.last; last != nil && last.stamps == s.stamps {
		s.content, s.contentKey, s.sessionProblems = last.content, last.contentKey, last.sessionProblems
		return nil
	}
	l := &loader{ws: s.ws, listings: s.listings}
	s.content = sync.OnceValue(func() *content { return newContent(l.sessionFiles(), s.Tombstones) })
	if saved, ok := LoadCache[summary](s.ws, summaryCache, s.stamps); ok {
		s.contentKey, s.sessionProblems = saved.ContentKey, saved.Problems
		return nil
	}
	s.contentKey, s.sessionProblems = s.content().key(), l.problems
	return l.err
}

func (s *Snapshot) hashStamps() string {
	hash := sha256.New()
	var row []byte
	for _, folder := range store.Folders() {
		if !folder.PerSession {
			continue
		}
		listing := s.listings[folder.Dir]
		for _, f := range listing.Files {
			row = append(row[:0], f.Name...)
			for _, n := range [...]int64{f.Stamp.Size, f.Stamp.Modified, f.Stamp.Changed} {
				row = binary.AppendVarint(row, n)
			}
			hash.Write(row)
		}
		fmt.Fprint(hash, listing.Problems)
	}
	fmt.Fprint(hash, s.Tombstones)
	return hex.EncodeToString(hash.Sum(nil))
}

// CheckLedger returns [ErrLedger] if a ledger file was left out.
func (s *Snapshot) CheckLedger() error {
	for _, p := range s.Problems {
		if store.InLedger(p.Name) {
			return fmt.Errorf("%w: %s", ErrLedger, s.ws.Store.Path(p.Name))
		}
	}
	return nil
}

// Names lists the files of one folder, damaged ones too, without opening any.
func (s *Snapshot) Names(dir string) []string {
	names := make([]string, len(s.listings[dir].Files))
	for i, f := range s.listings[dir].Files {
		names[i] = f.Name
	}
	return names
}

// Version changes whenever the sessions' files or the tombstones do. It costs no
// loading, so an index can tell from it that it is up to date.
func (s *Snapshot) Version() string { return s.contentKey }

// Files returns every valid per-session file: replaced and forgotten ones too.
// A candidate has the text of the person's turns, but no source and no text of replies.
func (s *Snapshot) Files() Files { return s.content().Files }

// With returns the store as it would be with more files, which a dry run reports on.
// Give each the name that it is encoded under, and the rules need not be derived again.
func (s *Snapshot) With(added Files) *Snapshot {
	if added.empty() {
		return s
	}
	next, c := *s, newContent(s.Files().merged(added), s.Tombstones)
	next.content, next.contentKey = func() *content { return c }, c.key()
	return &next
}

// WithDecisions returns the store as it would be with more decisions, each with an id of its own.
func (s *Snapshot) WithDecisions(added ...rules.Decision) *Snapshot {
	next := *s
	next.Decisions = slices.Concat(s.Decisions, added)
	return &next
}

// Forgotten holds the ids of forgotten sessions and of their turns.
type Forgotten struct {
	Sessions, Turns map[string]bool
}

// Forgotten gathers the tombstones.
func (s *Snapshot) Forgotten() Forgotten { return forgottenBy(s.Tombstones) }

func forgottenBy(tombstones []store.Tombstone) Forgotten {
	f := Forgotten{map[string]bool{}, map[string]bool{}}
	for _, t := range tombstones {
		f.Sessions[t.SessionID] = true
		for _, id := range t.Turns {
			f.Turns[id] = true
		}
	}
	return f
}
