package store

import (
	"errors"
	"slices"
	"strings"
)

// journalFile names the files of a transaction that has not finished. Readers
// leave them out and the next writer deletes them, so removing the journal
// commits them all at once.
const journalFile = ".sluice-journal"

func (s Store) journal() []string {
	data, _ := s.readFile(journalFile) // there is none between transactions
	return slices.DeleteFunc(strings.Fields(string(data)), func(name string) bool { return kindOf(name) == nil })
}

// putAll writes ledger files all or none, even if the process is killed.
func (w *Writer) putAll(files []File) error {
	// A file that exists was committed before, and must survive a rollback.
	files = slices.DeleteFunc(files, func(f File) bool {
		info, err := w.root.Lstat(f.Name)
		return err == nil && info.Mode().IsRegular()
	})
	switch len(files) {
	case 0:
		return nil
	case 1:
		return w.Put(files[0])
	}
	var names strings.Builder
	for _, f := range files {
		names.WriteString(f.Name + "\n")
	}
	for _, f := range append([]File{{journalFile, []byte(names.String())}}, files...) {
		if err := w.Put(f); err != nil {
			return errors.Join(err, w.rollBack())
		}
	}
	return w.Remove(journalFile)
}

// rollBack deletes the files of an unfinished transaction, if there is one.
func (w *Writer) rollBack() error {
	if _, err := w.root.Lstat(journalFile); err != nil {
		return nil //nolint:nilerr // no journal, so nothing to do
	}
	for _, name := range w.store.journal() {
		if info, err := w.root.Lstat(name); err != nil || !info.Mode().IsRegular() {
			continue // it was never written
		}
		if err := w.Remove(name); err != nil {
			return err
		}
	}
	return w.Remove(journalFile)
}
