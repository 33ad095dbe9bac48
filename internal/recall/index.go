package recall

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/workspace"
)

// The index of the turns is two segments, each a cache that is replaced whole.
// The recent one has the sessions that changed since the main one was built. A
// session counts only where its stamp is current, so any two segments that
// different processes left still make a correct index.
const (
	mainCache   = "recall-main"
	recentCache = "recall-recent"
	// recentShare says when the main segment is built again: once it lacks one session in so many.
	recentShare = 20
)

// turnSources brings the index up to date with the store, and returns it.
func (s *search) turnSources(ctx context.Context, terms []term) ([]source, error) {
	listed := make(chan []group)
	go func() { listed <- s.sessionStamps() }()
	main := loadSegment(s.ws, mainCache, s.forgotten, terms)
	stamps := <-listed
	if s.cold = len(main.Groups) == 0; s.cold && s.hasOutdatedVectors() {
		// A tombstone may have come by a plain git pull, which deletes no cache.
		s.saved(s.ws.DropCaches())
	}
	outdated, missing := main.compare(stamps)
	if gone := len(main.Groups) + len(missing) - len(stamps); max(len(missing), gone)*recentShare > len(stamps) {
		whole, err := s.buildSegment(ctx, mainCache, stamps)
		s.saved(saveSegment(s.ws, recentCache, s.forgotten, &segment{}))
		return []source{{whole, Turn, nil}}, err
	}
	sources := []source{{main, Turn, outdated}}
	if len(missing) == 0 {
		return sources, nil
	}
	recent := loadSegment(s.ws, recentCache, s.forgotten, terms)
	if outdated, stillMissing := recent.compare(missing); len(stillMissing) == 0 {
		return append(sources, source{recent, Turn, outdated}), nil
	}
	recent, err := s.buildSegment(ctx, recentCache, missing)
	return append(sources, source{recent, Turn, nil}), err
}

// sessionStamps returns each session's id and stamp, sorted by id.
func (s *search) sessionStamps() []group {
	s.catalog.ListFiles()
	stamps := make([]group, 0, len(s.catalog.Files))
	for id, names := range s.catalog.Files {
		g := group{ID: id}
		for _, name := range names {
			g.Stamp += keyOf(name)
		}
		stamps = append(stamps, g)
	}
	slices.SortFunc(stamps, func(a, b group) int { return strings.Compare(a.ID, b.ID) })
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
		ids := make([]string, len(batch))
		for i, g := range batch {
			ids[i] = g.ID
		}
		transcripts, err := s.transcripts(ctx, ids)
		if err != nil {
			return nil, err
		}
		for i, t := range transcripts {
			documents := make([]document, len(t.Turns))
			for j, turn := range t.Turns {
				documents[j] = document{turn.Whole(), turn.Time, turn.Anchor.Repository, turn.Role != store.User}
			}
			stamp := batch[i].Stamp
			if !t.whole {
				// Repairing a damaged file does not change the stamp, so one that never matches
				// has the session read again at each search.
				stamp = ^stamp
			}
			b.addGroup(ids[i], stamp, documents...)
		}
	}
	s.saved(saveSegment(s.ws, cache, s.forgotten, b.segment))
	return b.segment, nil
}

type transcript struct {
	workspace.Session
	whole bool
}

// transcripts reads sessions on all processors.
func (s *search) transcripts(ctx context.Context, ids []string) ([]transcript, error) {
	transcripts := make([]transcript, len(ids))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, id := range ids {
		group.Go(func() (err error) {
			transcripts[i].Session, transcripts[i].whole, err = s.catalog.Transcript(id)
			return cmp.Or(err, ctx.Err())
		})
	}
	return transcripts, group.Wait()
}

// forgottenKey identifies the tombstones. Every cache is saved under it, so that
// none outlives the arrival of another.
func forgottenKey(tombstones []store.Tombstone) string {
	var ids []string
	for _, t := range tombstones {
		ids = append(append(ids, t.SessionID), t.Turns...)
	}
	return fmt.Sprintf("%016x", keyOf(strings.Join(ids, "\n")))
}
