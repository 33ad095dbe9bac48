package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/sluice/sluice/internal/disk"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
)

// Catalog is the ledger and the names of the files that hold turns. It is for a
// reader that opens few sessions: unlike a [Snapshot], it looks at no other's files.
type Catalog struct {
	Decisions  []rules.Decision
	Tombstones []store.Tombstone
	// LedgerDamaged says that a ledger file was left out, so a decision is unknown.
	LedgerDamaged bool
	// Files names each session's files, in no order. A file is named by its
	// content. A stray file may pass for a session, which then has no turns.
	Files map[string][]string

	ws *Workspace
	// warning is held while a problem is reported.
	warning sync.Mutex
}

// Catalog reads the ledger as it is now. It has no files until [Catalog.ListFiles].
func (w *Workspace) Catalog() (*Catalog, error) {
	s := &Snapshot{ws: w, listings: map[string]store.Listing{}}
	for _, folder := range store.Folders() {
		if !folder.PerSession {
			s.listings[folder.Dir] = w.Store.List(folder)
		}
	}
	if err := s.loadLedger(); err != nil {
		return nil, err
	}
	w.warn(s.Problems)
	c := &Catalog{Decisions: s.Decisions, Tombstones: s.Tombstones, LedgerDamaged: s.CheckLedger() != nil, ws: w}
	return c, nil
}

// ListFiles sets Files. It is a step of its own so that a caller can do other work meanwhile.
func (c *Catalog) ListFiles() {
	c.Files = map[string][]string{}
	for _, dir := range []string{store.CandidatesDir, store.OverflowDir, store.WithdrawalsDir} {
		c.list(dir)
	}
}

// list neither sorts names nor checks them, which would take most of its time.
func (c *Catalog) list(dir string) {
	folder, err := os.Open(c.ws.Store.Path(dir))
	var entries []fs.DirEntry
	if err == nil {
		entries, err = folder.ReadDir(0)
		folder.Close()
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		c.warn(dir, disk.Cause(err))
	}
	for _, e := range entries {
		if name, end := dir+"/"+e.Name(), strings.LastIndexByte(e.Name(), '-'); e.IsDir() {
			c.list(name)
		} else if end > 0 {
			id := e.Name()[:end]
			c.Files[id] = append(c.Files[id], name)
		}
	}
}

func (c *Catalog) warn(name string, err error) {
	c.warning.Lock()
	defer c.warning.Unlock()
	c.ws.warn([]store.Problem{store.NewProblem(name, err)})
}

// Transcript is [Snapshot.Transcript], and is safe for concurrent use. The session
// is not whole if a bad file was left out. One from a newer sluice is an error.
func (c *Catalog) Transcript(id string) (session Session, whole bool, err error) {
	r := &sessionReader{Catalog: c, names: slices.Sorted(slices.Values(c.Files[id])), whole: true}
	files := Files{
		Candidates: readKind(r, store.CandidateKind), Overflow: readKind(r, store.OverflowKind), Withdrawals: readKind(r, store.WithdrawalKind),
	}
	if sessions := newContent(files, c.Tombstones).sessions().sessions; len(sessions) > 0 {
		return sessions[0], r.whole, r.err
	}
	return Session{ID: id}, r.whole, r.err
}

type sessionReader struct {
	*Catalog
	names []string
	whole bool
	err   error
}

func readKind[T any](r *sessionReader, kind store.Kind[T]) (values []T) {
	for _, name := range r.names {
		if _, ours := store.SessionOf(name); !ours || !strings.HasPrefix(name, kind.Dir+"/") {
			continue
		}
		switch value, err := kind.Read(r.ws.Store, name); {
		case err == nil:
			values = append(values, value)
		case errors.Is(err, store.ErrNewer):
			r.err = cmp.Or(r.err, fmt.Errorf("%s: %w", r.ws.Store.Path(name), err))
		case !errors.Is(err, store.ErrForeign):
			r.whole = false
			r.warn(name, err)
		}
	}
	return values
}
