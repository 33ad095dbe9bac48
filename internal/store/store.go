// Package store owns sluice's files: their formats, their names and the lock.
//
// Every file is named after the hash of its own bytes, appears whole or not at
// all, and is never rewritten. Two machines therefore never give one name to
// different bytes, and an edit can be detected.
package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sluice/sluice/internal/disk"
)

// ErrNewer reports a file in a format that a later sluice wrote.
var ErrNewer = errors.New("written by a newer sluice; upgrade to read this store")

var errAltered = errors.New("the content no longer matches the hash in the file's name")

// Store is a folder of sluice's files. It need not exist until it is written.
type Store struct {
	Dir string
}

// Path turns a file's slash-separated name within the store into a path.
func (s Store) Path(name string) string {
	return filepath.Join(s.Dir, filepath.FromSlash(name))
}

var notKey = regexp.MustCompile(`[^a-z0-9._-]`)

// SafeSessionID reports whether id can be part of a file's name: up to 64 letters,
// digits, dots, dashes and underscores, of which the first is a letter or a digit.
func SafeSessionID(id string) bool {
	for i, c := range []byte(id) {
		alphanumeric := '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
		if !alphanumeric && (i == 0 || c != '.' && c != '-' && c != '_') {
			return false
		}
	}
	return id != "" && len(id) <= 64
}

// ProjectKey names a repository's folder, as context-kit does.
func ProjectKey(repository string) string {
	slug := strings.Trim(notKey.ReplaceAllString(strings.ToLower(repository), "-"), "-")
	sum := sha256.Sum256([]byte(repository))
	return slug[:min(len(slug), 31)] + "-" + hex.EncodeToString(sum[:])
}

// sessionStem is the name of a session's file, up to its hash.
func sessionStem(dir, repository, sessionID string) string {
	return dir + "/" + ProjectKey(repository) + "/" + sessionID
}

func fileName(stem string, data []byte, ext string) string {
	sum := sha256.Sum256(data)
	return stem + "-" + hex.EncodeToString(sum[:6]) + ext
}

// checkName reports whether name is the one that data was written under.
func checkName(name, stem string, data []byte) error {
	want := fileName(stem, data, path.Ext(name))
	switch {
	case name == want:
		return nil
	case path.Base(name) == path.Base(want):
		return fmt.Errorf("the file belongs in %s", path.Dir(want))
	default:
		return errAltered
	}
}

// asWritten undoes what git or an editor does to a file on another system.
// Sluice itself writes UTF-8 with LF alone.
func asWritten(data []byte) ([]byte, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), err
}

// maxFileSize is far above what the caps on a candidate allow.
const maxFileSize = 256 << 20

// readFile reads a regular file. Anything else could block or never end.
func (s Store) readFile(name string) ([]byte, error) {
	info, err := os.Stat(s.Path(name))
	switch {
	case err != nil:
		return nil, disk.Cause(err)
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	case info.Size() > maxFileSize:
		return nil, fmt.Errorf("larger than the limit of %d MiB", maxFileSize>>20)
	}
	data, err := os.ReadFile(s.Path(name))
	return data, disk.Cause(err)
}
