package agent

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
)

// Repository is a checkout's files, as they are or as they are about to be.
type Repository struct {
	// FS is rooted at the top of the checkout. Symbolic links are followed if it
	// implements [fs.ReadLinkFS], as [os.DirFS] does.
	FS fs.FS
	// Planned holds contents, by project path, that stand in for the files'.
	Planned map[string][]byte
}

const (
	maxLinks    = 40
	maxFileSize = 16 << 20
)

// read returns the path that name leads to, and the content there. Anything that
// is not a regular file of the repository does not exist.
func (r Repository) read(name string) (target string, content []byte, err error) {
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
