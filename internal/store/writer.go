package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"time"

	"github.com/gofrs/flock"

	"github.com/sluice/sluice/internal/disk"
	"github.com/sluice/sluice/internal/rules"
)

// TempPattern matches, at the top of a store, a file that is still being written.
const TempPattern = tempPrefix + "*"

const tempPrefix = ".sluice-tmp-"

// File is an encoded store file.
type File struct {
	// Name is slash-separated and relative to the store.
	Name string
	Data []byte
}

// Writer holds a store's lock and adds to it. It is safe for concurrent use, and
// no name or symbolic link leads it outside the store.
type Writer struct {
	store Store
	root  *os.Root
	lock  *flock.Flock
}

// Lock creates the store if need be and waits for other writers, calling
// waiting first if there is one. Read the store after locking it.
func (s Store) Lock(ctx context.Context, waiting func()) (*Writer, error) {
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return nil, fmt.Errorf("cannot create the store %s: %w", s.Dir, disk.Cause(err))
	}
	lock := newLock(s.Dir)
	held, err := lock.TryLock()
	if err == nil && !held {
		if waiting != nil {
			waiting()
		}
		_, err = lock.TryLockContext(ctx, 20*time.Millisecond)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot lock the store %s: %w", s.Dir, disk.Cause(err))
	}
	root, err := os.OpenRoot(s.Dir)
	if err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	// With the lock held, any temporary file is a dead run's.
	stale, _ := fs.Glob(root.FS(), TempPattern)
	for _, name := range stale {
		_ = root.Remove(name) // harmless if it stays
	}
	w := &Writer{s, root, lock}
	if err := w.rollBack(); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// Close releases the lock. Everything written is on disk by then, so there is
// no error to act on.
func (w *Writer) Close() {
	_ = w.root.Close()
	_ = w.lock.Unlock()
}

// Put writes a file whole or not at all.
func (w *Writer) Put(f File) error {
	err := w.root.MkdirAll(path.Dir(f.Name), 0o700)
	if err == nil {
		err = createUnnamed(w.root, f)
	}
	if errors.Is(err, errors.ErrUnsupported) {
		err = createByRename(w.root, f)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", w.store.Path(f.Name), disk.Cause(err))
	}
	return nil
}

func createByRename(root *os.Root, f File) error {
	temp := tempPrefix + rand.Text()
	file, err := root.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if err = errors.Join(writeDurably(file, f.Data), file.Close()); err == nil {
		err = root.Rename(temp, f.Name)
	}
	if err != nil {
		_ = root.Remove(temp) // the next Lock sweeps it if this fails
	}
	return err
}

func writeDurably(file *os.File, data []byte) error {
	if _, err := file.Write(data); err != nil {
		return err
	}
	return file.Sync()
}

// Record adds a decision to the ledger and returns it with its id.
func (w *Writer) Record(d rules.Decision) (rules.Decision, error) {
	decisions := []rules.Decision{d}
	err := w.RecordAll(decisions)
	return decisions[0], err
}

// RecordAll adds decisions to the ledger, all or none, and sets their ids.
func (w *Writer) RecordAll(decisions []rules.Decision) error {
	files := make([]File, len(decisions))
	for i := range decisions {
		d := &decisions[i]
		d.At = d.At.UTC()
		var err error
		if files[i], err = encodeDecision(*d); err != nil {
			return err
		}
		d.ID = decisionID(files[i].Name)
	}
	return w.putAll(files)
}

// Bury adds tombstones to the ledger, all or none.
func (w *Writer) Bury(tombstones ...Tombstone) error {
	files := make([]File, len(tombstones))
	for i, t := range tombstones {
		t.At = t.At.UTC()
		var err error
		if files[i], err = encodeTombstone(t); err != nil {
			return err
		}
	}
	return w.putAll(files)
}

// Remove deletes a file, if it exists.
func (w *Writer) Remove(name string) error {
	if err := w.root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot remove %s: %w", w.store.Path(name), disk.Cause(err))
	}
	return nil
}
