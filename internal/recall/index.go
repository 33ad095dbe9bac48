package recall

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/sluice/sluice/internal/workspace"
)

// The index of the turns is two segments, each a cache that is replaced whole.
// The recent one has the sessions that changed since the main one was built. A
// session counts only where its stamp is current, so any two files that
// different processes left make a right index.
const (
	mainCache   = "recall-main"
	recentCache = "recall-recent"
	// recentShare says when the main segment is built again: once it lacks one session in so many.
	recentShare = 20
)

// turnSources brings the index up to date with the store, and returns it.
func (s *search) turnSources(ctx context.Context) ([]source, error) {
	stamps := s.sessionStamps()
	main, loaded := workspace.LoadCache[segment](s.ws, mainCache, s.forgotten)
	if !loaded && s.ws.Exists() {
		// A tombstone may have come by a plain git pull, which deletes no cache.
		s.saved(dropOldVectors(s.ws.CacheDir(), s.forgotten))
	}
	outdated, missing := main.compare(stamps)
	if gone := len(main.Groups) + len(missing) - len(stamps); max(len(missing), gone)*recentShare > len(stamps) {
		whole, err := s.buildSegment(ctx, mainCache, stamps)
		s.saved(workspace.SaveCache(s.ws, recentCache, s.forgotten, segment{}))
		return []source{{whole, Turn, nil}}, err
	}
	sources := []source{{&main, Turn, outdated}}
	if len(missing) == 0 {
		return sources, nil
	}
	recent, _ := workspace.LoadCache[segment](s.ws, recentCache, s.forgotten)
	if outdated, stillMissing := recent.compare(missing); len(stillMissing) == 0 {
		return append(sources, source{&recent, Turn, outdated}), nil
	}
	rebuilt, err := s.buildSegment(ctx, recentCache, missing)
	return append(sources, source{rebuilt, Turn, nil}), err
}

// sessionStamps returns each session's id and stamp, sorted by id. A file is
// named by its content, so the names of the sound ones say what a session holds.
func (s *search) sessionStamps() []group {
	damaged := map[string]bool{}
	for _, p := range s.snapshot.Problems {
		damaged[p.Name] = true
	}
	ids := s.snapshot.SessionIDs()
	stamps := make([]group, len(ids))
	for i, id := range ids {
		stamps[i].ID = id
		for _, name := range s.snapshot.SessionFiles(id) {
			if !damaged[name] {
				stamps[i].Stamp += keyOf(name)
			}
		}
	}
	return stamps
}

// compare marks the segment's groups that are not among the wanted, and returns
// the wanted that it lacks. Both are sorted by id.
func (s *segment) compare(wanted []group) (outdated []bool, missing []group) {
	outdated = slices.Repeat([]bool{true}, len(s.Groups))
	i := 0
	for _, w := range wanted {
		for i < len(s.Groups) && s.Groups[i].ID < w.ID {
			i++
		}
		if i < len(s.Groups) && s.Groups[i].ID == w.ID && s.Groups[i].Stamp == w.Stamp {
			outdated[i] = false
		} else {
			missing = append(missing, w)
		}
	}
	return outdated, missing
}

// buildSegment indexes the sessions, and saves the segment as the named cache.
func (s *search) buildSegment(ctx context.Context, cache string, sessions []group) (*segment, error) {
	const batchSize = 256
	b := newBuilder()
	for batch := range slices.Chunk(sessions, batchSize) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		ids := make([]string, len(batch))
		for i, g := range batch {
			ids[i] = g.ID
		}
		for i, session := range s.transcripts(ids) {
			documents := make([]document, len(session.Turns))
			for j, t := range session.Turns {
				documents[j] = document{t.Whole(), t.Time, t.Anchor.Repository, isReply(t)}
			}
			b.addGroup(batch[i].ID, batch[i].Stamp, documents...)
		}
	}
	built := b.build()
	// The workspace's caches are then likely out of date too, which would slow every search.
	s.ws.KeepCaches()
	s.saved(workspace.SaveCache(s.ws, cache, s.forgotten, built))
	return built, nil
}

// transcripts reads sessions on all processors.
func (s *search) transcripts(ids []string) []workspace.Session {
	sessions, workers := make([]workspace.Session, len(ids)), runtime.GOMAXPROCS(0)
	var wg sync.WaitGroup
	for first := range min(workers, len(ids)) {
		wg.Go(func() {
			for i := first; i < len(ids); i += workers {
				sessions[i] = s.snapshot.Transcript(ids[i])
			}
		})
	}
	wg.Wait()
	return sessions
}

// forgottenKey identifies the tombstones. Every cache is saved under it, so that
// none outlives the arrival of another.
func forgottenKey(snapshot *workspace.Snapshot) string {
	var ids []string
	for _, t := range snapshot.Tombstones {
		ids = append(append(ids, t.SessionID), t.Turns...)
	}
	return fmt.Sprintf("%016x", keyOf(strings.Join(ids, "\n")))
}
