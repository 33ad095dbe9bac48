package contextkit

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/sluice/sluice/internal/disk"
)

// WriteStatus says whether a file was new.
type WriteStatus string

// A file is either new or was there with the same bytes.
const (
	Created   WriteStatus = "created"
	Unchanged WriteStatus = "unchanged"
)

// maxFileSize is the limit of a record or a handoff, and far above any event.
const maxFileSize = 32 << 10

var (
	errTooLarge   = fmt.Errorf("it exceeds the limit of %d bytes", maxFileSize)
	errOtherBytes = errors.New("it exists with other content, and is never overwritten")
)

// readSmall reads a regular file. Anything else could block or never end.
func readSmall(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, disk.Cause(err)
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a file")
	case info.Size() > maxFileSize:
		return nil, errTooLarge
	}
	data, err := os.ReadFile(path)
	return data, disk.Cause(err)
}

func readJSON[T any](path string) (value T, err error) {
	data, err := readSmall(path)
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	return value, err
}

// list returns the paths of the entries in dir whose names have the prefix and
// the suffix, in order. A folder that does not exist is empty.
func list(dir, prefix, suffix string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var paths []string
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, prefix) && strings.HasSuffix(name, suffix) {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths, err
}

// writeOnce creates a file whole or not at all. Of two writers with different bytes, one fails.
func writeOnce(path string, data []byte) (WriteStatus, error) {
	err := create(path, data)
	if errors.Is(err, fs.ErrExist) {
		if old, _ := readSmall(path); bytes.Equal(old, data) {
			return Unchanged, nil
		}
		err = errOtherBytes
	}
	if err != nil {
		return "", fmt.Errorf("cannot write %s: %w", path, disk.Cause(err))
	}
	return Created, nil
}

// create links a finished file into place, since a rename would overwrite.
func create(path string, data []byte) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(dir, ".sluice-*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name()) //nolint:errcheck // nothing reads it if it stays
	_, err = temp.Write(data)
	if err := errors.Join(err, temp.Sync(), temp.Close()); err != nil {
		return err
	}
	return os.Link(temp.Name(), path)
}

func writeJSON[T any](path string, value T) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err == nil {
		_, err = writeOnce(path, append(data, '\n'))
	}
	return err
}

// makeLocal creates a folder that git ignores, for what has meaning only on
// this machine: the memory home may be a store that is synced.
func makeLocal(dir string) error {
	ignore := filepath.Join(dir, ".gitignore")
	if isFile(ignore) {
		return nil
	}
	_, err := writeOnce(ignore, []byte("*\n"))
	return err
}

// stampedPath returns a new file's path in one of the folders that stay on this machine.
func (p Project) stampedPath(folder, suffix string) (string, error) {
	name := fmt.Sprintf("%sp0000-%d-%s%s", p.Now().UTC().Format("20060102T150405.000000"), os.Getpid(), randomID(), suffix)
	return p.path(folder, name), makeLocal(filepath.Join(p.Dir, folder))
}

// randomID returns 32 hexadecimal digits.
func randomID() string {
	var id [16]byte
	_, _ = rand.Read(id[:]) // never fails
	return hex.EncodeToString(id[:])
}

func hashOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func hashFile(path string) (string, error) {
	if !isFile(path) {
		return "", errors.New("it is not a file")
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return hex.EncodeToString(sum.Sum(nil)), err
}
