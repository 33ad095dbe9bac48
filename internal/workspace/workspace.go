// Package workspace owns an opened store: its settings, scanner, lock and
// caches, what its files add up to, and the masked form in which that is shown.
// Every verb reads and writes the store through it.
//
// Reading writes nothing, not even a cache. The caches are saved by [Workspace.Close]
// after an update, and results are the same without them.
package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/redact"
)

// Options says which store to open. Only Dir is required.
type Options struct {
	// Dir is the store's folder, which need not exist.
	Dir string
	// CacheRoot holds the caches of all stores. Without it there are none.
	CacheRoot string
	// Build identifies the program. A cache made by another build is ignored.
	Build string
	// UserHome is the folder that is written as ~.
	UserHome string
	// Now is the clock. The default is [time.Now].
	Now func() time.Time
	// Waiting, if set, is called before a wait for the lock.
	Waiting func()
	// Warn, if set, is told once of each store file that is left out.
	Warn func(store.Problem)
}

// Workspace is an opened store. It is not safe for concurrent use.
type Workspace struct {
	Options
	Store    store.Store
	Settings store.Settings
	// Scanner has the store's own secret rules as well as the built-in ones.
	Scanner *redact.Scanner
	// TurnScanner is for turns on their way into the store or to a model. It also
	// masks the personal details that the settings name.
	TurnScanner *redact.Scanner
	// DroppedVectors are the vector caches that [Workspace.DropCaches] deleted, kept
	// in memory so that recall can save the part whose texts are still stored.
	DroppedVectors []store.File

	files  fileCaches
	last   *Snapshot
	memo   rulesMemo
	warned map[store.Problem]bool
	// updated says that the store was opened for writing, so the caches may be saved.
	updated bool
}

// Open reads a store's settings and secret rules. It creates nothing.
func Open(o Options) (*Workspace, error) {
	if o.Dir == "" {
		return nil, errors.New("no store was named")
	}
	if info, err := os.Stat(o.Dir); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("the store %s is not a folder", o.Dir)
	}
	if o.Now == nil {
		o.Now = time.Now
	}
	w := &Workspace{Options: o, Store: store.Store{Dir: o.Dir}, warned: map[store.Problem]bool{}}
	return w, w.Reload()
}

// SettingsError is a mistake in sluice.yaml. The workspace that comes with it
// has a scanner, so the mistake can be reported safely.
type SettingsError struct{ error }

func (e SettingsError) Unwrap() error { return e.error }

// Reload reads the settings and secret rules again, as is due after a pull.
func (w *Workspace) Reload() error {
	secretRules, err := w.Store.SecretRules()
	if err != nil {
		return err
	}
	if w.Scanner, err = redact.New(secretRules.Data); err != nil {
		return fmt.Errorf("%s: %w", w.Store.Path(secretRules.Name), err)
	}
	if w.Settings, err = w.Store.Settings(); err == nil {
		w.TurnScanner, err = w.Scanner.WithPersonal(w.UserHome, w.Settings.Mask...)
	}
	if err != nil {
		return SettingsError{err}
	}
	return nil
}

// Exists reports whether the store's folder does.
func (w *Workspace) Exists() bool {
	_, err := os.Stat(w.Dir)
	return err == nil
}

// Tx is the store under its lock.
type Tx struct {
	*store.Writer
	ws *Workspace
}

// Update creates the store if need be, takes its lock and calls change.
func (w *Workspace) Update(ctx context.Context, change func(*Tx) error) error {
	writer, err := w.Store.Lock(ctx, w.Waiting)
	if err != nil {
		return err
	}
	defer writer.Close()
	w.updated = true
	return change(&Tx{writer, w})
}

// Read returns the store as it is now, with what the transaction has written.
func (tx *Tx) Read() (*Snapshot, error) { return tx.ws.Read() }

// Decide records decisions, all or none, and sets their ids. They must have
// been planned on a snapshot that was read in this transaction.
func (tx *Tx) Decide(planned *Snapshot, decisions []rules.Decision) error {
	if err := planned.CheckLedger(); err != nil {
		return err
	}
	return tx.RecordAll(decisions)
}

// KeepCaches makes Close save the caches though nothing was updated, for a verb
// that keeps a cache of its own anyway.
func (w *Workspace) KeepCaches() { w.updated = w.Exists() }

// Close brings the caches up to date, if the store was updated. An error costs
// the next command only time.
func (w *Workspace) Close() error {
	if !w.updated || w.CacheRoot == "" {
		return nil
	}
	w.updated, w.Warn = false, nil
	// Under the lock, no session can be forgotten between reading and saving. If
	// another writer holds it, that one saves the caches.
	busy, cancel := context.WithCancel(context.Background())
	defer cancel()
	writer, err := w.Store.Lock(busy, cancel)
	if err != nil {
		return nil
	}
	defer writer.Close()
	s, err := w.Read()
	if err != nil {
		return err
	}
	return cmp.Or(s.saveDerived(), w.files.save(w))
}

func (w *Workspace) warn(problems []store.Problem) {
	for _, p := range problems {
		if w.Warn != nil && !w.warned[p] {
			w.warned[p] = true
			w.Warn(p)
		}
	}
}
