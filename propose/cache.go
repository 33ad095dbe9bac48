package propose

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/sluice/sluice/ingest"
	"github.com/sluice/sluice/internal/observe"
)

const (
	// cacheLife is how long an entry outlives the last run that saw its files.
	cacheLife = 90 * 24 * time.Hour
	// clockTick bounds how long after a change a second one can get the same file time.
	clockTick = 20 * time.Millisecond
)

// cache remembers what unchanged files gave, so that they need not be opened.
// It holds no conversation, and losing it costs only time.
type cache struct {
	// path is empty if there is no cache.
	path string
	now  time.Time
	// reuse is false when text is wanted, which the cache does not have.
	reuse bool
	cacheFile
}

type cacheFile struct {
	// Key covers everything but the files that a result depends on.
	Key     string
	Entries []cacheEntry
}

type cacheEntry struct {
	Files   []fileStamp
	Session *session
	// Signals are the session's observations files, as the run left them.
	ObservationFiles []string
	Seen             time.Time
}

// fileStamp changes whenever a file does. Its path is hashed, since a capture's
// name can hold the start of a secret.
type fileStamp struct {
	Path              string
	Size              int64
	Modified, Changed int64
	Expected          bool
}

func stampOf(file ingest.File) fileStamp {
	return fileStamp{hashID(file.Path), file.Info.Size(), file.Info.ModTime().UnixNano(), changeTime(file.Info).UnixNano(), file.Expected}
}

// openCache reads the cache's file. It does not look at the store.
func (b *batch) openCache() *cache {
	c := &cache{now: b.Now, reuse: !b.Show}
	if b.CacheDir == "" {
		return c
	}
	c.path = filepath.Join(b.CacheDir, hashID(b.Store)+".cache")
	data, _ := os.ReadFile(c.path) // a missing or damaged cache is an empty one
	sum, body, _ := bytes.Cut(data, []byte("\n"))
	if string(sum) != checksum(body) || json.Unmarshal(body, &c.cacheFile) != nil {
		c.cacheFile = cacheFile{}
	}
	return c
}

func (b *batch) cacheKey() string {
	fallback := ""
	if a := b.fallback; a != nil {
		fallback = a.Repository
	}
	// Maps print in the order of their keys.
	return hashID(b.Build, observe.Version, b.scanner.Fingerprint(), b.Project, fallback, b.Branch, b.UserHome,
		fmt.Sprintf("%v %v %q %q %v", b.Redact, b.ContextKit, b.exclude, b.resolver.Mappings, b.stored.forgotten))
}

// split returns the sessions that the cache still answers for, and the files to read.
func (c *cache) split(ctx context.Context, b *batch, files []ingest.File) (cached []*session, fresh []ingest.File) {
	if c.path == "" {
		return nil, files
	}
	if key := b.cacheKey(); key != c.Key {
		c.cacheFile = cacheFile{Key: key}
	}
	current := make(map[fileStamp]ingest.File, len(files))
	var newest time.Time
	for _, file := range files {
		if file.Err == nil && !b.tooOld(file) {
			current[stampOf(file)] = file
			if changed := changeTime(file.Info); changed.After(newest) && time.Until(changed) < clockTick {
				newest = changed
			}
		}
	}
	// Once the tick is over, any change to a file that is about to be read shows in its stamp.
	time.Sleep(clockTick - time.Since(newest))

	known := map[string]bool{}
	for _, e := range c.Entries {
		if s := e.restore(ctx, b, current); s != nil && c.reuse {
			cached = append(cached, s)
			for _, file := range s.files {
				known[file.Path] = true
			}
		}
	}
	return cached, slices.DeleteFunc(slices.Clone(files), func(file ingest.File) bool { return known[file.Path] })
}

// restore returns the entry's session if its files are unchanged and the store still holds what it gave.
func (e cacheEntry) restore(ctx context.Context, b *batch, current map[fileStamp]ingest.File) *session {
	s, stored := e.Session, b.stored
	for _, stamp := range e.Files {
		file, ok := current[stamp]
		if !ok {
			return nil
		}
		s.files = append(s.files, file)
	}
	for _, sh := range s.Shares {
		for _, t := range sh.Turns {
			if _, ok := stored.turns[t.ID]; !ok {
				return nil
			}
		}
	}
	moved := slices.ContainsFunc(s.Folders, func(f folder) bool { return b.folderState(ctx, f.Path) != f.State })
	if moved || !slices.Equal(e.ObservationFiles, stored.signalNames(s.ID)) {
		return nil
	}
	s.cached = true
	return s
}

// save writes the cache, if the run read anything that it can keep.
func (c *cache) save(sessions []*session, stored *index) error {
	if c.path == "" {
		return nil
	}
	next, seen, learned := cacheFile{Key: c.Key}, map[string]bool{}, false
	for _, s := range sessions {
		if !c.canKeep(s) {
			continue
		}
		e := cacheEntry{Session: s, ObservationFiles: stored.signalNames(s.ID), Seen: c.now}
		for _, file := range s.files {
			stamp := stampOf(file)
			e.Files, seen[stamp.Path] = append(e.Files, stamp), true
		}
		next.Entries, learned = append(next.Entries, e), learned || !s.cached && !c.holds(e)
	}
	if !learned {
		return nil
	}
	for _, e := range c.Entries {
		if c.now.Sub(e.Seen) < cacheLife && !slices.ContainsFunc(e.Files, func(f fileStamp) bool { return seen[f.Path] }) {
			next.Entries = append(next.Entries, e)
		}
	}
	body, err := json.Marshal(next)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(c.path), 0o700); err != nil {
		return err
	}
	// The checksum makes a torn cache an empty one, so it can be written in place.
	return os.WriteFile(c.path, append([]byte(checksum(body)+"\n"), body...), 0o600)
}

func checksum(data []byte) string { return strconv.FormatUint(uint64(crc32.ChecksumIEEE(data)), 10) }

// holds reports whether a session that was read only for its text was cached already.
func (c *cache) holds(e cacheEntry) bool {
	return !c.reuse && slices.ContainsFunc(c.Entries, func(old cacheEntry) bool {
		return old.Session.cached && slices.Equal(old.Files, e.Files)
	})
}

func (c *cache) canKeep(s *session) bool {
	if s.volatile || s.Skip == Unreadable || s.Skip == OutsideWindow {
		return false
	}
	// A file system that counts whole seconds can hide a change for two of them.
	return !slices.ContainsFunc(s.files, func(file ingest.File) bool {
		changed := changeTime(file.Info)
		return changed.Nanosecond() == 0 && c.now.Sub(changed) < 2*time.Second
	})
}
