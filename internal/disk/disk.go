// Package disk holds the file operations that several packages share.
package disk

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Cause strips the path from err, for a message that already names the file.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
}

// ExpandHome replaces the ~ that starts a path. It takes ~\ too, since settings
// are shared between systems. With no home, the path stays as it is.
func ExpandHome(path, home string) string {
	if home != "" && (path == "~" || strings.HasPrefix(path, "~/") || strings.HasPrefix(path, `~\`)) {
		return filepath.Join(home, strings.ReplaceAll(path[1:], `\`, "/"))
	}
	return path
}

// Stamp changes whenever a file does. Its times are in Unix nanoseconds.
type Stamp struct {
	Size, Modified, Changed int64
}

// StampOf returns a file's stamp.
func StampOf(info fs.FileInfo) Stamp {
	return Stamp{info.Size(), info.ModTime().UnixNano(), ChangeTime(info).UnixNano()}
}

// Settled reports whether the next change is sure to give another stamp. File
// times move by the clock's tick or, on some file systems, by two seconds.
func (s Stamp) Settled() bool {
	tick := 20 * time.Millisecond
	if s.Changed%int64(time.Second) == 0 {
		tick = 2 * time.Second
	}
	return s.Changed != 0 && time.Since(time.Unix(0, s.Changed)) > tick
}

// Replace writes a file through a temporary one beside it, so that a reader
// sees the old content or the new. A symbolic link is followed.
func Replace(path string, data []byte, mode fs.FileMode) error {
	return ReplaceWith(path, mode, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// ReplaceWith is Replace for content that write produces.
func ReplaceWith(path string, mode fs.FileMode, write func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	temp := filepath.Join(filepath.Dir(path), ".sluice-"+rand.Text())
	file, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return Cause(err)
	}
	if err = cmp.Or(write(file), file.Close()); err == nil {
		err = os.Rename(temp, path)
	}
	if err != nil {
		_ = os.Remove(temp) // the error that matters is err
	}
	return Cause(err)
}
