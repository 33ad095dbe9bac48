package ingest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/sluice/sluice/internal/disk"
)

// Find lists the files that may be logs or captures: each path that is a file,
// and what lies at any depth under each that is a folder. Every file is listed
// once, under its real path, in the order of those paths.
//
// A path that does not exist is an error. Anything else that is wrong costs only
// itself, and comes back as a File with Err set.
func Find(paths ...string) ([]File, error) {
	f := finder{seen: map[string]bool{}}
	for _, path := range paths {
		absolute, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		if _, err := os.Stat(absolute); errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
			return nil, fmt.Errorf("%s does not exist", Label(path))
		}
		f.follow(absolute, true, nil)
	}
	slices.SortFunc(f.files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return f.files, nil
}

type finder struct {
	files []File
	seen  map[string]bool
}

// follow visits whatever path leads to. above lists the folders being walked.
func (f *finder) follow(path string, named bool, above []string) {
	info, err := os.Stat(path)
	target := path
	if err == nil {
		target, err = filepath.EvalSymlinks(path)
	}
	switch {
	case err != nil:
		if named || isLogName(path) || looksLikeCapture(path) || !errors.Is(err, fs.ErrNotExist) {
			f.add(File{Path: path, Expected: true, Err: disk.Cause(err)})
		}
	case !info.IsDir():
		f.visit(path, target, fs.FileInfoToDirEntry(info), named)
	case slices.ContainsFunc(above, func(dir string) bool { return within(dir, target) }):
		f.add(File{Path: path, Expected: true, Err: errors.New("a symbolic link that leads back to a folder above it")})
	default:
		f.walk(target, above)
	}
}

func (f *finder) walk(dir string, above []string) {
	if f.seen[dir] {
		return
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		f.add(File{Path: dir, Expected: true, Err: disk.Cause(err)})
	}
	f.seen[dir] = true
	above = append(above, dir)
	for _, entry := range entries {
		switch path := filepath.Join(dir, entry.Name()); {
		case passOver(entry, entries):
		case entry.IsDir():
			f.walk(path, above)
		case entry.Type()&fs.ModeSymlink != 0:
			f.follow(path, false, above)
		default:
			f.visit(path, path, entry, false)
		}
	}
}

// visit adds the file at target, if the path that led to it may be a log's or a capture's.
func (f *finder) visit(path, target string, entry fs.DirEntry, named bool) {
	file := File{Path: target, Expected: named || isLogName(path) || looksLikeCapture(path)}
	if !file.Expected && !isCaptureExt(filepath.Ext(path)) {
		return
	}
	var err error
	switch file.Info, err = entry.Info(); {
	case errors.Is(err, fs.ErrNotExist):
		return
	case err != nil:
		file.Expected, file.Err = true, disk.Cause(err)
	case !file.Info.Mode().IsRegular():
		file.Err = errors.New("not a regular file")
	}
	f.add(file)
}

func (f *finder) add(file File) {
	if !f.seen[file.Path] {
		f.seen[file.Path] = true
		f.files = append(f.files, file)
	}
}

// passOver reports whether a folder's entry is sure to hold no session of its own.
func passOver(entry fs.DirEntry, siblings []fs.DirEntry) bool {
	switch name := entry.Name(); name {
	case ".git", "node_modules", "workspace.yaml", ".DS_Store", ".gitignore", ".gitkeep":
		return true
	default:
		// Codex keeps the plain file while it compresses, and the plain one wins.
		plain, compressed := strings.CutSuffix(name, ".zst")
		if compressed {
			_, compressed = slices.BinarySearchFunc(siblings, plain, func(e fs.DirEntry, name string) int {
				return strings.Compare(e.Name(), name)
			})
		}
		return compressed || strings.HasPrefix(name, "._")
	}
}

func isLogName(path string) bool {
	return strings.EqualFold(filepath.Ext(strings.TrimSuffix(path, ".zst")), ".jsonl")
}
