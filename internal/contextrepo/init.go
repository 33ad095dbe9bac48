package contextrepo

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/sluice/sluice/internal/disk"
)

// The templates' guidance is in comments, which cost no tokens when they are loaded.
//
//go:embed all:template
var template embed.FS

// Init starts a repo in dir, private to the user's account. It returns the names
// of the files that it created, and of those that it left as they were.
func Init(dir string) (created, kept []string, err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, nil, err
	}
	defer root.Close()
	files, _ := fs.Sub(template, "template") // the name is valid
	err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if _, err := root.Lstat(name); err == nil {
			kept = append(kept, name)
			return nil
		}
		text, _ := fs.ReadFile(files, name) // it is embedded
		if err := create(root, name, text); err != nil {
			return fmt.Errorf("%s: %w", filepath.Join(dir, name), disk.Cause(err))
		}
		created = append(created, name)
		return nil
	})
	return created, kept, err
}

func create(root *os.Root, name string, text []byte) error {
	if err := root.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = root.Remove(name) // or the next run would keep half a template
	}
	return err
}
