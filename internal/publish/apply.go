package publish

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/disk"
)

const tempPrefix = ".sluice-tmp-"

// apply makes the plan's changes. Each new file is written in full before any is
// renamed into place, so that a full disk or a read-only folder changes nothing,
// and an agent never reads half a file.
func (p *Plan) apply() error {
	p.sweep()
	defer p.sweep()
	staged := make([]string, len(p.Changes))
	for i, c := range p.Changes {
		var err error
		if staged[i], err = c.stage(p.folderMode()); err != nil {
			return writeError(c, err)
		}
	}
	for i, c := range p.Changes {
		if err := c.commit(staged[i]); err != nil {
			return writeError(c, err)
		}
	}
	for _, dir := range p.ownFolders {
		_ = os.Remove(dir) // fails, as it should, unless the folder is empty
	}
	return nil
}

// sweep removes temporary files, this run's and those of one that was killed.
func (p *Plan) sweep() {
	dirs := map[string]bool{}
	for _, path := range p.visited {
		dirs[filepath.Dir(path)], dirs[stagingFolder(path)] = true, true
	}
	for dir := range dirs {
		entries, _ := os.ReadDir(dir) // a folder that cannot be listed cannot be cleaned
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), tempPrefix) && entry.Type().IsRegular() {
				_ = os.Remove(filepath.Join(dir, entry.Name()))
			}
		}
	}
}

// stagingFolder is the checkout's git folder, where a temporary file that outlives
// a killed run cannot be committed. Outside a checkout it is the file's own folder.
func stagingFolder(path string) string {
	root, ok := anchor.EnclosingRoot(filepath.Dir(path))
	if !ok {
		return filepath.Dir(path)
	}
	dir := filepath.Join(root, ".git")
	// In a linked worktree or a submodule, .git is a file that names the folder.
	if f, err := readFile(dir); err == nil {
		if dir = strings.TrimSpace(strings.TrimPrefix(f.text, "gitdir:")); !filepath.IsAbs(dir) {
			dir = filepath.Join(root, dir)
		}
	}
	return dir
}

// folderMode keeps a new context repo or folder of records private.
func (p *Plan) folderMode() fs.FileMode {
	if p.Kind == Context || p.Kind == Memory {
		return 0o700
	}
	return 0o777
}

// stage checks that the change can be made, and writes its content to a temporary file.
func (c Change) stage(folderMode fs.FileMode) (temp string, err error) {
	now, err := readFile(c.File)
	switch {
	case err != nil:
		return "", err
	case now.exists != c.before.exists || !bytes.Equal(now.data, c.before.data):
		return "", errors.New("it changed while sluice was reading it; run the command again")
	case now.exists && now.mode&0o200 == 0:
		return "", errors.New("it is read-only")
	}
	dir := filepath.Dir(c.File)
	if err := os.MkdirAll(dir, folderMode); err != nil {
		return "", err
	}
	if info, err := os.Stat(dir); err == nil && info.Mode()&0o200 == 0 {
		return "", errors.New("its folder is read-only")
	}
	if temp, err = c.writeTemp(stagingFolder(c.File)); err != nil {
		return c.writeTemp(dir) // the git folder may be read-only, as in a sandbox
	}
	return temp, nil
}

func (c Change) writeTemp(dir string) (string, error) {
	out, err := os.OpenFile(filepath.Join(dir, tempPrefix+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, cmp.Or(c.before.mode, 0o666))
	if err != nil {
		return "", err
	}
	if c.before.exists {
		err = out.Chmod(c.before.mode) // the umask may have cleared some bits
	}
	if err == nil {
		_, err = out.Write(c.after.data)
	}
	return out.Name(), errors.Join(err, out.Sync(), out.Close())
}

func (c Change) commit(temp string) error {
	if c.Action == Delete {
		return os.Remove(c.File)
	}
	if os.Rename(temp, c.File) == nil {
		return nil
	}
	// The git folder may be on another file system.
	temp, err := c.writeTemp(filepath.Dir(c.File))
	if err != nil {
		return err
	}
	return os.Rename(temp, c.File)
}

// writeError names the user's file rather than the temporary one.
func writeError(c Change, err error) error {
	return fmt.Errorf("cannot %s %s: %w", c.Action, c.File, disk.Cause(err))
}
