package contextrepo

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"github.com/sluice/sluice/internal/disk"
)

// Limits on what is read. A task loads about 6 KB.
const (
	maxFileBytes = 1 << 20
	maxRepoBytes = 64 << 20
	maxNames     = 50_000
)

var errOutside = errors.New("leads out of the repo")

// tree reads a repo's folders and files, and nothing outside them.
type tree struct {
	// dir is as it was given, and realDir has no link in it.
	dir, realDir string
	root         *os.Root
	listings     map[string][]fs.DirEntry
	stamps       stamps
	names, bytes int
}

func openTree(dir string) (*tree, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	t := &tree{dir: dir, listings: map[string][]fs.DirEntry{}, stamps: stamps{byPath: map[string]disk.Stamp{}}}
	t.stamps.add(dir)
	if t.realDir, err = filepath.EvalSymlinks(dir); err != nil {
		return nil, err
	}
	t.root, err = os.OpenRoot(t.realDir)
	return t, err
}

func (t *tree) exhausted() bool { return t.names > maxNames || t.bytes > maxRepoBytes }

// resolve returns the name that a name leads to through any links. It only
// finds the name; [os.Root] is what confines each read.
func (t *tree) resolve(name string) (string, error) {
	t.stamps.add(filepath.Join(t.dir, name))
	target, err := filepath.EvalSymlinks(filepath.Join(t.realDir, name))
	if err != nil {
		return "", disk.Cause(err)
	}
	target, err = filepath.Rel(t.realDir, target)
	if target = filepath.ToSlash(target); err != nil || !fs.ValidPath(target) || slices.Contains(strings.Split(fold(target), "/"), ".git") {
		return "", errOutside
	}
	return target, nil
}

// read returns a file's decoded text, and the name that it really has.
func (t *tree) read(name string) (text, target string, err error) {
	if t.exhausted() {
		return "", "", errors.New("is past the limits of a repo")
	}
	if target, err = t.resolve(name); err != nil {
		return "", "", err
	}
	// Opening a pipe would block.
	if info, err := t.root.Stat(target); err == nil && !info.Mode().IsRegular() {
		return "", "", errors.New("is not a regular file")
	}
	file, err := t.root.Open(target)
	if err != nil {
		return "", "", disk.Cause(err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxFileBytes+1))
	t.bytes += len(data)
	switch {
	case err != nil:
		return "", "", disk.Cause(err)
	case len(data) > maxFileBytes:
		return "", "", fmt.Errorf("is larger than the limit of %d MiB", maxFileBytes>>20)
	case slices.Contains(data, 0):
		return "", "", errors.New("is neither UTF-8 nor UTF-16 with a byte order mark; save it as UTF-8")
	}
	return string(data), target, nil
}

// list returns what a folder holds, or nothing if name is no folder of the repo.
func (t *tree) list(name string) []fs.DirEntry {
	entries, known := t.listings[name]
	if !known && !t.exhausted() {
		if target, err := t.resolve(name); err == nil {
			if info, err := t.root.Stat(target); err == nil && info.IsDir() {
				entries, _ = fs.ReadDir(t.root.FS(), target) // the entries that lead here are reported as dead
			}
		}
		t.listings[name] = entries
		t.names += len(entries)
	}
	return entries
}

// expand returns the files that a [Pattern] stands for. Every name comes from a
// folder's listing, so a file has one spelling however the manifest spells it,
// and case is ignored on every system.
func (t *tree) expand(pattern string) []string {
	if !fs.ValidPath(pattern) {
		return nil
	}
	parts := strings.Split(fold(pattern), "/")
	if parts[len(parts)-1] == "**" {
		parts = append(parts, "*")
	}
	folders := []string{"."}
	for _, part := range parts[:len(parts)-1] {
		folders = t.subfolders(folders, part)
	}
	var names []string
	last := parts[len(parts)-1]
	for _, folder := range folders {
		for _, entry := range t.list(folder) {
			name := path.Join(folder, entry.Name())
			switch exact := fold(entry.Name()) == last; {
			case exact && entry.IsDir():
				names = append(names, t.expand(name+"/*")...)
			case exact, !entry.IsDir() && isText(name) && matchesWildcard(last, entry.Name()):
				names = append(names, name)
			}
		}
	}
	return names
}

// subfolders follows one part of a pattern. A wildcard follows no link, so it cannot loop.
func (t *tree) subfolders(folders []string, part string) []string {
	var found []string
	for i := 0; i < len(folders); i++ {
		for _, entry := range t.list(folders[i]) {
			name := path.Join(folders[i], entry.Name())
			switch wild := entry.IsDir() && matchesWildcard(part, entry.Name()); {
			case wild && part == "**":
				folders = append(folders, name)
			case wild, fold(entry.Name()) == part:
				found = append(found, name)
			}
		}
	}
	if part == "**" {
		slices.Sort(folders)
		return slices.Compact(folders)
	}
	return found
}

// matchesWildcard leaves out hidden files, as a shell does.
func matchesWildcard(pattern, name string) bool {
	matches, _ := path.Match(pattern, fold(name)) // a bad pattern matches nothing
	return matches && !strings.HasPrefix(name, ".") && name != "node_modules"
}

// isText tells notes from the images and backups that may lie beside them.
func isText(name string) bool {
	return slices.Contains([]string{".md", ".markdown", ".txt"}, strings.ToLower(path.Ext(name)))
}

// fold is the form in which names are compared.
func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// stamps tells whether any file or folder has changed since it was read.
type stamps struct {
	byPath map[string]disk.Stamp
	// unsettled is set if a file was so new that a second change could keep its stamp.
	unsettled bool
}

// add is called before the path is read.
func (s *stamps) add(path string) {
	if _, known := s.byPath[path]; !known {
		stamp := stampOf(path)
		s.byPath[path] = stamp
		s.unsettled = s.unsettled || stamp != disk.Stamp{} && !stamp.Settled()
	}
}

func (s *stamps) changed() bool {
	for path, stamp := range s.byPath {
		if s.unsettled || stampOf(path) != stamp {
			return true
		}
	}
	return false
}

func stampOf(path string) disk.Stamp {
	info, err := os.Stat(path)
	if err != nil {
		return disk.Stamp{}
	}
	return disk.StampOf(info)
}
