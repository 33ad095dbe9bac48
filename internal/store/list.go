package store

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"sort"
	"strings"

	"github.com/sluice/sluice/internal/disk"
)

// Problem is a store file that could not be used.
type Problem struct {
	// Name is the file's name within the store. Line is 0 for the whole file.
	Name    string
	Line    int
	Message string
}

// NewProblem describes the error that reading the named file gave.
func NewProblem(name string, err error) Problem {
	if at, ok := errors.AsType[*lineError](err); ok {
		return Problem{name, at.line, at.message}
	}
	return Problem{name, 0, err.Error()}
}

// Listing is the files of one folder, in the order of their names.
type Listing struct {
	Files []ListedFile
	// Problems are the subfolders that could not be listed.
	Problems []Problem

	// folders holds the stamp of each subfolder that [Store.Relist] may pass over.
	folders map[string]disk.Stamp
}

// ListedFile is a file's name within the store, and its stamp.
type ListedFile struct {
	Name  string
	Stamp disk.Stamp
}

// List finds a folder's files at any depth, without opening them. It leaves out
// those of a transaction that has not finished.
func (s Store) List(f Folder) Listing { return s.Relist(f, Listing{}) }

// Relist is List, but takes from an earlier listing the per-session subfolders to
// which no file was added and from which none was removed. It misses an edit there.
func (s Store) Relist(f Folder, earlier Listing) Listing {
	l := Listing{Files: make([]ListedFile, 0, len(earlier.Files)+1), folders: map[string]disk.Stamp{}}
	s.walk(f, f.Dir, &l, &earlier)
	if !f.PerSession {
		unfinished := s.journal()
		l.Files = slices.DeleteFunc(l.Files, func(file ListedFile) bool { return slices.Contains(unfinished, file.Name) })
	}
	slices.SortFunc(l.Files, func(a, b ListedFile) int { return strings.Compare(a.Name, b.Name) })
	return l
}

func (s Store) walk(f Folder, dir string, l, earlier *Listing) {
	// Through a root, each stat is relative to the open folder, which is quicker.
	root, err := os.OpenRoot(s.Path(dir))
	var entries []fs.DirEntry
	if err == nil {
		entries, err = fs.ReadDir(root.FS(), ".")
		defer root.Close()
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		l.Problems = append(l.Problems, NewProblem(dir, disk.Cause(err)))
		delete(l.folders, dir)
	}
	l.Files = slices.Grow(l.Files, len(entries))
	for _, e := range entries {
		name := dir + "/" + e.Name()
		info, err := e.Info()
		if e.Type() == fs.ModeSymlink {
			info, err = os.Stat(s.Path(name))
		}
		var stamp disk.Stamp
		if err == nil { // else reading the file gives the error
			stamp = disk.StampOf(info)
		}
		if !e.IsDir() {
			if f.holds(name) {
				l.Files = append(l.Files, ListedFile{name, stamp})
			}
			continue
		}
		delete(l.folders, dir) // its stamp says nothing of what is deeper
		if f.PerSession && stamp.Settled() {
			l.folders[name] = stamp
		}
		if known, ok := earlier.folders[name]; ok && known == stamp {
			l.Files = append(l.Files, earlier.under(name)...)
		} else {
			s.walk(f, name, l, earlier)
		}
	}
}

// under returns the files of one subfolder.
func (l *Listing) under(dir string) []ListedFile {
	from := func(name string) int {
		return sort.Search(len(l.Files), func(i int) bool { return l.Files[i].Name >= name })
	}
	return l.Files[from(dir+"/"):from(dir+string('/'+rune(1)))]
}

// FolderStamps returns the stamps of the projects' folders. One changes whenever
// a session's file is added or removed, but not when one is edited.
func (s Store) FolderStamps() []ListedFile {
	var stamps []ListedFile
	for _, f := range Folders() {
		if !f.PerSession {
			continue
		}
		entries, _ := os.ReadDir(s.Path(f.Dir)) // List reports a folder that cannot be read
		for _, e := range entries {
			if info, err := e.Info(); err == nil {
				stamps = append(stamps, ListedFile{f.Dir + "/" + e.Name(), disk.StampOf(info)})
			}
		}
	}
	return stamps
}
