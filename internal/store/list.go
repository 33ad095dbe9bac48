package store

import (
	"errors"
	"io/fs"
	"os"
	"slices"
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
}

// ListedFile is a file's name within the store, and its stamp.
type ListedFile struct {
	Name  string
	Stamp disk.Stamp
}

// List finds a folder's files at any depth, without opening them. It leaves out
// those of a transaction that has not finished.
func (s Store) List(f Folder) Listing {
	var l Listing
	s.walk(f, f.Dir, &l)
	if !f.PerSession {
		unfinished := s.journal()
		l.Files = slices.DeleteFunc(l.Files, func(file ListedFile) bool { return slices.Contains(unfinished, file.Name) })
	}
	slices.SortFunc(l.Files, func(a, b ListedFile) int { return strings.Compare(a.Name, b.Name) })
	return l
}

func (s Store) walk(f Folder, dir string, l *Listing) {
	// Through a root, each stat is relative to the open folder, which is quicker.
	root, err := os.OpenRoot(s.Path(dir))
	var entries []fs.DirEntry
	if err == nil {
		entries, err = fs.ReadDir(root.FS(), ".")
		defer root.Close()
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		l.Problems = append(l.Problems, NewProblem(dir, disk.Cause(err)))
	}
	for _, e := range entries {
		switch name := dir + "/" + e.Name(); {
		case e.IsDir():
			s.walk(f, name, l)
		case f.holds(name):
			info, err := e.Info()
			if e.Type() == fs.ModeSymlink {
				info, err = os.Stat(s.Path(name))
			}
			file := ListedFile{Name: name}
			if err == nil { // else reading the file gives the error
				file.Stamp = disk.StampOf(info)
			}
			l.Files = append(l.Files, file)
		}
	}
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
