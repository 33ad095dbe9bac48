package propose

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/sluice/sluice/ingest"
	"github.com/sluice/sluice/internal/disk"
	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/internal/workspace"
)

const (
	// cacheLife is how long an entry outlives the last run that saw its files.
	cacheLife = 90 * 24 * time.Hour
	// maxSettleWait is how long a run waits for the stamps of just-written files to settle.
	maxSettleWait = 25 * time.Millisecond
)

// logCache remembers what unchanged files gave, so that they need not be opened.
// It holds no conversation, and losing it costs only time.
//
// It is split into shards by a hash of the path, so that a run over a few logs
// reads and writes only a small part.
type logCache struct {
	*batch
	// key covers everything but the files that a result depends on.
	key    string
	shards map[string][]cacheEntry
	// valid holds the first file of each entry whose files are unchanged.
	valid map[fileStamp]bool
	// settled holds the files whose stamps had settled before they were read, so
	// that any later change shows. No other file is cached.
	settled map[string]bool
}

type cacheEntry struct {
	Files   []fileStamp
	Session *session
	// Revision is that of the session's stored files, as the run left them.
	Revision string
	LastSeen time.Time
}

// fileStamp changes whenever a file does. Its path is hashed, since a capture's
// name can hold the start of a secret.
type fileStamp struct {
	Path string
	disk.Stamp
	Expected bool
}

func stampOf(file ingest.File) fileStamp {
	return fileStamp{hashID(file.Path), disk.StampOf(file.Info), file.Expected}
}

func (f fileStamp) shard() string { return "logs-" + f.Path[:1] }

func (b *batch) newLogCache() *logCache {
	repo := ""
	if b.fallback != nil {
		repo = b.fallback.Repository
	}
	// Maps print in the order of their keys.
	key := hashID(observe.Version, b.scanner.Fingerprint(), b.Project, repo, b.Branch, b.UserHome,
		fmt.Sprintf("%v %v %q %q %v", b.Redact, b.ContextKit, b.ws.Settings, b.resolver.Mappings, b.stored.forgotten))
	return &logCache{b, key, map[string][]cacheEntry{}, map[fileStamp]bool{}, map[string]bool{}}
}

// split returns the sessions whose cache entries are valid, and the files to read.
func (c *logCache) split(ctx context.Context, files []ingest.File) (cached []*session, fresh []ingest.File) {
	if c.CacheDir == "" {
		return nil, files
	}
	current := make(map[fileStamp]ingest.File, len(files))
	deadline := time.Now().Add(maxSettleWait)
	for _, file := range files {
		if file.Err != nil || c.tooOld(file) {
			continue
		}
		stamp := stampOf(file)
		current[stamp] = file
		if _, loaded := c.shards[stamp.shard()]; !loaded {
			c.shards[stamp.shard()], _ = workspace.LoadCache[[]cacheEntry](c.ws, stamp.shard(), c.key)
		}
		for !stamp.Settled() && time.Now().Before(deadline) {
			time.Sleep(time.Millisecond)
		}
		c.settled[file.Path] = stamp.Settled()
	}

	known := map[string]bool{}
	for _, entries := range c.shards {
		for _, e := range entries {
			// Show needs the text, which the cache does not have.
			if c.valid[e.Files[0]] = c.restore(ctx, e, current); c.valid[e.Files[0]] && !c.Show {
				cached = append(cached, e.Session)
				for _, file := range e.Session.files {
					known[file.Path] = true
				}
			}
		}
	}
	return cached, slices.DeleteFunc(slices.Clone(files), func(file ingest.File) bool { return known[file.Path] })
}

// restore reports whether an entry's files are unchanged and the store still
// holds what they gave. If so, its session is ready for use.
func (c *logCache) restore(ctx context.Context, e cacheEntry, current map[fileStamp]ingest.File) bool {
	s := e.Session
	for _, stamp := range e.Files {
		file, ok := current[stamp]
		if !ok {
			return false
		}
		s.files = append(s.files, file)
	}
	for _, pt := range s.Parts {
		for _, t := range pt.Turns {
			if _, ok := c.stored.StoredTurn(t.ID); !ok {
				return false
			}
		}
	}
	moved := slices.ContainsFunc(s.Folders, func(f folder) bool { return c.folderState(ctx, f.Path) != f.State })
	s.cached = !moved && e.Revision == c.stored.revision(s.ID)
	return s.cached
}

// save writes the shards for which the run read anything that can be kept.
func (c *logCache) save(sessions []*session) error {
	if c.CacheDir == "" {
		return nil
	}
	// Earlier releases keep this cache in one file, outside the folder that forget clears.
	_ = os.Remove(filepath.Join(c.CacheDir, hashID(c.Store)+".cache")) // usually absent

	next, seen, changed := map[string][]cacheEntry{}, map[string]bool{}, map[string]bool{}
	for _, s := range sessions {
		if !c.canKeep(s) {
			continue
		}
		e := cacheEntry{Session: s, Revision: c.stored.revision(s.ID), LastSeen: c.Now}
		for _, file := range s.files {
			e.Files = append(e.Files, stampOf(file))
		}
		first := e.Files[0]
		next[first.shard()] = append(next[first.shard()], e)
		unchanged := s.cached || c.Show && c.valid[first]
		for _, stamp := range e.Files {
			if seen[stamp.Path] = true; !unchanged {
				changed[stamp.shard()] = true
			}
		}
	}
	var errs []error
	for shard := range changed {
		others := slices.DeleteFunc(c.shards[shard], func(e cacheEntry) bool {
			return c.Now.Sub(e.LastSeen) >= cacheLife || slices.ContainsFunc(e.Files, func(f fileStamp) bool { return seen[f.Path] })
		})
		errs = append(errs, workspace.SaveCache(c.ws, shard, c.key, append(next[shard], others...)))
	}
	return cmp.Or(errs...)
}

func (c *logCache) canKeep(s *session) bool {
	if s.volatile || s.Skip == Unreadable || s.Skip == OutsideWindow {
		return false
	}
	return !slices.ContainsFunc(s.files, func(file ingest.File) bool { return !c.settled[file.Path] })
}
