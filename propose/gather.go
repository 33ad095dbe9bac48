package propose

import (
	"cmp"
	"context"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/sluice/sluice/ingest"
)

// gather mines the files, and returns their sessions oldest first.
//
// Nearly every log is a session, so each is mined as soon as it is read and its
// uncut turns are freed. Only captures, and the rare session with several
// logs, wait for a second pass.
func (b *batch) gather(ctx context.Context) ([]*session, error) {
	snapshot, err := b.ws.Read()
	if err != nil {
		return nil, err
	}
	b.stored = newStored(snapshot)
	if len(b.Paths) == 0 && b.Getenv != nil {
		if b.files, b.search, err = b.findAgentLogs(); err != nil {
			return nil, err
		}
	}
	b.cache = b.newLogCache()
	cached, fresh := b.cache.split(ctx, b.files)
	// The largest go first, so that no worker is left alone with one at the end.
	slices.SortStableFunc(fresh, func(x, y ingest.File) int { return cmp.Compare(size(y), size(x)) })
	progress := b.progress(fresh)
	hasOtherLog := b.otherLogTest(fresh)
	read, err := inParallel(ctx, b.Workers, fresh, func(file ingest.File) (*session, error) {
		r := b.read(ctx, file, progress)
		if r.skip == "" && (r.format == ingest.Capture || hasOtherLog(r.sessionID)) {
			return &session{ID: r.sessionID, Verified: r.format != ingest.Capture, Grouped: true, unmined: r}, nil
		}
		return b.mine(ctx, []*reading{r}, "")
	})
	if err != nil {
		return nil, err
	}

	sessions, err := b.join(ctx, slices.Concat(cached, read))
	if err != nil {
		return nil, err
	}
	if b.onlyProject = b.onlyProjectOf(sessions); b.fallback != nil && b.onlyProject != "" {
		if sessions, err = b.mineAgain(ctx, sessions, func(s *session) bool { return len(s.Unanchored) > 0 }); err != nil {
			return nil, err
		}
	}
	if sessions, err = b.shareSecrets(ctx, sessions); err != nil {
		return nil, err
	}
	slices.SortFunc(sessions, func(x, y *session) int {
		// A fork can start when its parent did, but then it goes on after it.
		return cmp.Or(x.Start.Compare(y.Start), slices.Compare(x.Times, y.Times), strings.Compare(x.ID, y.ID), strings.Compare(x.files[0].Path, y.files[0].Path))
	})
	b.exposed, err = b.findExposed(ctx)
	return sessions, err
}

// otherLogTest returns a test of whether a session has a log besides the one just
// read. A log whose sibling turns up later has to be read twice, so the starts of
// the large ones are compared beforehand.
func (b *batch) otherLogTest(files []ingest.File) func(id string) bool {
	const large = 256 << 10
	var ids sync.Map
	opened := map[string]bool{}
	for _, file := range files {
		if size(file) < large || b.tooOld(file) {
			continue
		}
		id := firstSession(file)
		if opened[id] {
			ids.Store(id, true)
		}
		opened[id] = true
	}
	return func(id string) bool {
		_, seen := ids.LoadOrStore(id, true)
		return seen
	}
}

// firstSession returns the session that the first few lines of a log name, or "".
func firstSession(file ingest.File) (id string) {
	file.Info = fileStart{file.Info}
	// A fault is reported when the whole file is read.
	_, _ = file.Read(func(r *ingest.Reader) {
		for e := range r.Events() {
			if e.Kind == ingest.Start {
				id = e.ID
				return
			}
		}
	})
	return id
}

// fileStart describes a file as if it ended after its first lines.
type fileStart struct{ fs.FileInfo }

func (fileStart) Size() int64 { return 32 << 10 }

// join mines together the files of each session that has several, and mines the captures.
func (b *batch) join(ctx context.Context, sessions []*session) ([]*session, error) {
	groups, hasLog := group(sessions)
	return inParallel(ctx, b.Workers, groups, func(members []*session) (*session, error) {
		first := members[0]
		var skip SkipReason
		if first.Grouped && !first.Verified && (hasLog[first.ID] || b.stored.HasLog(first.ID)) {
			skip = HasLog
		}
		if len(members) == 1 && first.unmined == nil && (first.Skip == HasLog) == (skip == HasLog) {
			return first, nil
		}
		return b.mine(ctx, b.readings(ctx, members), skip)
	})
}

// mineAgain reads and mines anew the sessions whose result depends on the rest of the run.
func (b *batch) mineAgain(ctx context.Context, sessions []*session, needed func(*session) bool) ([]*session, error) {
	return inParallel(ctx, b.Workers, sessions, func(s *session) (*session, error) {
		if s.Skip == HasLog || !needed(s) {
			return s, nil
		}
		return b.mine(ctx, b.readings(ctx, []*session{s}), "")
	})
}

// group puts together the logs, and apart from them the captures, of each session.
func group(sessions []*session) (groups [][]*session, hasLog map[string]bool) {
	type key struct {
		id       string
		verified bool
	}
	index, hasLog := map[key]int{}, map[string]bool{}
	for _, s := range sessions {
		k := key{s.ID, s.Verified}
		i, ok := index[k]
		if !ok || !s.Grouped {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], s)
		if s.Grouped {
			index[k] = i
			hasLog[s.ID] = hasLog[s.ID] || s.Verified
		}
	}
	return groups, hasLog
}

// readings reads again those members that were already mined alone.
func (b *batch) readings(ctx context.Context, members []*session) []*reading {
	var readings []*reading
	for _, s := range members {
		if s.unmined != nil {
			readings = append(readings, s.unmined)
		}
		for _, file := range s.files {
			readings = append(readings, b.read(ctx, file, func(int64) {}))
		}
	}
	return readings
}

func (b *batch) progress(files []ingest.File) func(int64) {
	var total int64
	for _, file := range files {
		total += size(file)
	}
	return func(read int64) {
		if b.Progress != nil {
			b.Progress(read, total)
		}
	}
}

func size(file ingest.File) int64 {
	if file.Err != nil {
		return 0
	}
	return file.Info.Size()
}

// inParallel applies work to each input, in order of starting, until one fails.
// With an error it returns no outputs.
func inParallel[In, Out any](ctx context.Context, workers int, inputs []In, work func(In) (Out, error)) ([]Out, error) {
	outputs := make([]Out, len(inputs))
	group, running := errgroup.WithContext(ctx)
	var next atomic.Int64
	for range min(workers, len(inputs)) {
		group.Go(func() (err error) {
			for i := next.Add(1) - 1; err == nil && running.Err() == nil && i < int64(len(inputs)); i = next.Add(1) - 1 {
				outputs[i], err = work(inputs[i])
			}
			return err
		})
	}
	if err := cmp.Or(group.Wait(), ctx.Err()); err != nil {
		return nil, err
	}
	return outputs, nil
}
