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

	"github.com/sluice/sluice/internal/disk"
)

// apply makes the plan's changes. Each new file is written in full beside its
// place before any is renamed, so that a full disk or a closed folder changes
// nothing, and an agent never reads half a file.
func (p *Plan) apply() error {
	staged := make([]string, len(p.Changes))
	defer func() {
		for _, temp := range staged {
			_ = os.Remove(temp) // gone already, if all went well
		}
	}()
	for i, c := range p.Changes {
		staged[i] = filepath.Join(filepath.Dir(c.File), ".sluice-tmp-"+rand.Text())
		if err := c.stage(staged[i], p.folderMode()); err != nil {
			return writeError(c, err)
		}
	}
	for i, c := range p.Changes {
		if err := c.commit(staged[i]); err != nil {
			return writeError(c, err)
		}
	}
	return nil
}

// folderMode keeps a new context repo or folder of records private.
func (p *Plan) folderMode() fs.FileMode {
	if p.Kind == Instructions {
		return 0o777
	}
	return 0o700
}

// stage writes the new content to temp. For a deletion that is nothing, which
// still proves that the folder can be written.
func (c Change) stage(temp string, folderMode fs.FileMode) error {
	now, err := readFile(c.File)
	switch {
	case err != nil:
		return err
	case now.exists != c.before.exists || !bytes.Equal(now.data, c.before.data):
		return errors.New("it changed while sluice was reading it; run the command again")
	case now.exists && now.mode&0o200 == 0:
		return errors.New("it is read-only")
	}
	data, err := c.before.encode(c.after)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(temp), folderMode); err != nil {
		return err
	}
	out, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, cmp.Or(now.mode, 0o666))
	if err != nil {
		return err
	}
	if now.exists {
		err = out.Chmod(now.mode) // whatever the umask took
	}
	if err == nil {
		_, err = out.Write(data)
	}
	return errors.Join(err, out.Sync(), out.Close())
}

func (c Change) commit(temp string) error {
	if c.Action == Delete {
		return os.Remove(c.File)
	}
	return os.Rename(temp, c.File)
}

// writeError names the user's file rather than the temporary one.
func writeError(c Change, err error) error {
	return fmt.Errorf("cannot %s %s: %w", c.Action, c.File, disk.Cause(err))
}
