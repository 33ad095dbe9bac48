package agent

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Repository is a checkout's files, as they are or as they are about to be.
type Repository struct {
	// FS is rooted at the top of the checkout. Symbolic links are followed if it
	// implements [fs.ReadLinkFS], as [os.DirFS] does.
	FS fs.FS
	// Planned holds contents, by project path, that stand in for the files'.
	Planned map[string][]byte
	// Root, if set, is the absolute path of FS, and UserHome that of the user's home.
	// Files outside the repository then count too, under paths that start with "..".
	Root, UserHome string
}

// RepositoryAt is the checkout at an absolute path, with what lies around it.
func RepositoryAt(root, userHome string) Repository {
	return Repository{FS: os.DirFS(root), Root: root, UserHome: userHome}
}

// projectPath returns where a path leads that is written in a file in dir.
func (r Repository) projectPath(dir, written string) string {
	absolute := filepath.Join(r.Root, dir, written)
	switch rest, inHome := strings.CutPrefix(written, "~/"); {
	case r.Root == "" && (inHome || path.IsAbs(written)):
		return ""
	case inHome:
		absolute = filepath.Join(r.UserHome, rest)
	case path.IsAbs(written):
		absolute = written
	}
	name, _ := filepath.Rel(r.Root, absolute) // "" names no file
	return filepath.ToSlash(name)
}

// parents returns the project paths of the folders above the repository, outermost first.
func (r Repository) parents() (folders []string) {
	for dir := r.Root; r.Root != "" && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		folders = slices.Insert(folders, 0, path.Clean(strings.Repeat("../", len(folders)+1)))
	}
	return folders
}

const (
	maxLinks    = 40
	maxFileSize = 16 << 20
)

// read returns the path that name leads to, and the content there. Anything that
// is not a regular file does not exist.
func (r Repository) read(name string) (target string, content []byte, err error) {
	if r.Root != "" && strings.HasPrefix(name, "../") {
		dir, base := filepath.Split(filepath.Join(r.Root, name))
		_, content, err = Repository{FS: os.DirFS(dir)}.read(base)
		return name, content, err
	}
	if !fs.ValidPath(name) {
		return name, nil, fs.ErrNotExist
	}
	if content, ok := r.Planned[name]; ok {
		return name, content, nil
	}
	if target, err = r.resolve(name); err != nil {
		return name, nil, err
	}
	if content, ok := r.Planned[target]; ok {
		return target, content, nil
	}
	switch info, err := fs.Stat(r.FS, target); {
	case errors.Is(err, fs.ErrPermission):
		return target, nil, fs.ErrPermission
	case err != nil || !info.Mode().IsRegular():
		return target, nil, fs.ErrNotExist
	case info.Size() > maxFileSize:
		return target, nil, errors.New("it is over the limit of 16 MiB")
	}
	content, err = fs.ReadFile(r.FS, target)
	return target, content, err
}

// resolve follows the symbolic links in a path, as far as they stay in the
// repository. The file at the end need not exist.
func (r Repository) resolve(name string) (string, error) {
	resolved, rest := ".", name
	for links := 0; rest != ""; {
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		next := path.Join(resolved, part)
		link, err := fs.ReadLink(r.FS, next)
		target := path.Join(resolved, filepath.ToSlash(link), rest)
		if err != nil || filepath.IsAbs(link) || !fs.ValidPath(target) {
			resolved = next
			continue
		}
		if links++; links > maxLinks {
			return "", errors.New("its symbolic links form a loop")
		}
		resolved, rest = ".", target
	}
	return resolved, nil
}
