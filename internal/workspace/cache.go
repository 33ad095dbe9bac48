package workspace

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"unsafe"

	"github.com/sluice/sluice/internal/disk"
	"github.com/sluice/sluice/internal/store"
)

// CacheDir returns the private folder for this store's caches, or "" if there
// are none. It may not exist. [Workspace.DropCaches] deletes all that is in it.
func (w *Workspace) CacheDir() string {
	if w.CacheRoot == "" {
		return ""
	}
	// Every path to a store must lead to one cache, or forgetting would miss the others.
	dir := w.Dir
	if target, err := filepath.EvalSymlinks(dir); err == nil {
		dir = target
	}
	sum := sha256.Sum256([]byte(dir))
	return filepath.Join(w.CacheRoot, hex.EncodeToString(sum[:8]))
}

// VectorsPrefix starts the name of each cache of sentence vectors, which take minutes to make again.
const VectorsPrefix = "recall-vectors-"

// DropCaches deletes every cache of the store. It is due whenever text must be
// gone from this machine: after a session is forgotten, or a value masked.
func (w *Workspace) DropCaches() error {
	w.files, w.last, w.memo = fileCaches{}, nil, rulesMemo{}
	if w.CacheRoot == "" {
		return nil
	}
	names, _ := fs.Glob(os.DirFS(w.CacheDir()), VectorsPrefix+"*") // the pattern is valid
	for _, name := range names {
		if data, err := os.ReadFile(filepath.Join(w.CacheDir(), name)); err == nil {
			w.DroppedVectors = append(w.DroppedVectors, store.File{Name: name, Data: data})
		}
	}
	return os.RemoveAll(w.CacheDir())
}

// LoadCache reads the named cache. One that is missing, damaged, from another
// build or saved under another key gives false.
func LoadCache[T any](w *Workspace, name, key string) (value T, ok bool) {
	if w.CacheRoot == "" {
		return value, false
	}
	data, _ := os.ReadFile(filepath.Join(w.CacheDir(), name)) // a missing cache has no header
	body, ok := bytes.CutPrefix(data, w.cacheHeader(key))
	end := len(body) - checksumSize
	if !ok || end < 0 || checksum(crc32.ChecksumIEEE(data[:len(data)-checksumSize])) != string(body[end:]) {
		return value, false
	}
	// Nothing else refers to data, so it can be a string without a copy.
	value, err := decode[T](unsafe.String(unsafe.SliceData(body), end))
	return value, err == nil
}

// SaveCache writes the named cache. The key covers all that the value depends on, but the build.
func SaveCache[T any](w *Workspace, name, key string, value T) error {
	if w.CacheRoot == "" {
		return nil
	}
	if err := os.MkdirAll(w.CacheDir(), 0o700); err != nil {
		return err
	}
	return disk.ReplaceWith(filepath.Join(w.CacheDir(), name), 0o600, func(file io.Writer) error {
		sum := crc32.NewIEEE()
		out := io.MultiWriter(file, sum)
		_, err := out.Write(w.cacheHeader(key))
		if err = cmp.Or(err, encode(out, value)); err == nil {
			_, err = io.WriteString(file, checksum(sum.Sum32()))
		}
		return err
	})
}

func (w *Workspace) cacheHeader(key string) []byte {
	sum := sha256.Sum256([]byte(w.Build + "\x00" + key))
	return hex.AppendEncode(nil, sum[:])
}

const checksumSize = 8

func checksum(sum uint32) string { return fmt.Sprintf("%08x", sum) }

// CacheSize returns the bytes of the caches that hold the store's parsed files.
func (w *Workspace) CacheSize() (size int64) {
	for _, dir := range store.Dirs() {
		if info, err := os.Stat(filepath.Join(w.CacheDir(), dir)); err == nil && w.CacheRoot != "" {
			size += info.Size()
		}
	}
	return size
}
