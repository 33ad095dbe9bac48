package propose

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sluice/sluice/attribution"
	"github.com/sluice/sluice/ingest"
	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/redact"
)

const (
	// maxTurn is the longest turn that is scanned, and so the longest that is kept.
	maxTurn = 16 << 20
	// maxWarnings bounds the warnings for one file. Every damaged line is still counted.
	maxWarnings = 100
)

// reading is one file's attributed events. Nothing in it has been scanned yet.
type reading struct {
	file ingest.File
	// label is the path, less any part that a capture's prompt gave it.
	label  string
	format ingest.Format
	hash   string
	// skip is set if the file alone shows that there is nothing to mine.
	skip SkipReason
	// silent says that the file is no log, and that nothing suggested it would be.
	silent bool

	sessionID, producer string
	start               time.Time
	// project is the folder in which the session began.
	project  string
	items    []*item
	dropped  dropCounts
	warnings []Warning

	// rejected are the events that attribution dropped.
	rejected []eventKey

	// positions counts the turns so far, by kind.
	positions    [ingest.Refused]int
	facts        *anchor.Facts
	other        int
	firstUnknown int
	subagent     bool
}

// item is a turn, a command or an edit that attribution kept.
type item struct {
	kind ingest.Kind
	// eventID is the log's own, and id the one that sluice derives.
	eventID, id string
	call        string
	text        string
	time        time.Time
	line        int
	// position identifies a turn that has no eventID.
	position int
	imported bool
	facts    *anchor.Facts
	from     *reading

	anchor anchor.Anchor
	// dropped is the reason why the item is not mined, if there is one.
	dropped string
	masks   int
}

func (it *item) isTurn() bool { return it.kind == ingest.User || it.kind == ingest.Assistant }

// role is that of an item that is a turn.
func (it *item) role() store.Role {
	if it.kind == ingest.User {
		return store.User
	}
	return store.Assistant
}

// roleOf names a kind of event in its id.
func roleOf(kind ingest.Kind) string {
	switch kind {
	case ingest.User:
		return store.User.String()
	case ingest.Assistant:
		return store.Assistant.String()
	case ingest.Command:
		return "command"
	}
	return "edit"
}

// read streams one file, and tells progress of the bytes as they pass.
func (b *batch) read(ctx context.Context, file ingest.File, progress func(int64)) *reading {
	r := &reading{file: file, label: ingest.Label(file.Path), dropped: dropCounts{}, facts: &anchor.Facts{}}
	if file.Info != nil && !namedAsLog(file) {
		// Until it shows itself to be a log, it may be a capture under any name.
		r.label = ingest.CaptureLabel(file.Path)
	}
	if file.Err != nil {
		r.fail(file.Err)
		return r
	}
	unread := file.Info.Size()
	defer func() { progress(unread) }()
	if b.tooOld(file) {
		r.skip = OutsideWindow
		return r
	}
	var err error
	r.hash, err = file.Read(func(reader *ingest.Reader) {
		n := 0
		for e := range reader.Events() {
			r.take(&e)
			if n++; n%1024 == 0 {
				if ctx.Err() != nil {
					break
				}
				progress(unread - reader.Unread())
				unread = reader.Unread()
			}
		}
		r.format = reader.Format()
	})
	r.conclude(err, b.ContextKit)
	return r
}

// tooOld reports whether a log was last written before Since. Captures are
// opened regardless, since a later one may bring their session into the window.
func (b *batch) tooOld(file ingest.File) bool {
	return namedAsLog(file) && file.Info.ModTime().Add(time.Minute).Before(b.Since)
}

func namedAsLog(file ingest.File) bool { return strings.Contains(filepath.Base(file.Path), ".jsonl") }

func (r *reading) take(e *ingest.Event) {
	switch e.Kind {
	case ingest.Other:
		r.other++
	case ingest.Damage:
		if !e.Marks.Has(ingest.Malformed) {
			r.dropped[string(attribution.UnparsableLine)]++
		}
		r.warn(e.Line, e.Text)
	case ingest.Start:
		if r.sessionID == "" {
			r.start, r.subagent = e.Time, e.Marks.Has(ingest.Subagent)
		}
		// A log can open with the last records of the session before it, and is named after its own.
		if r.sessionID == "" || strings.HasPrefix(filepath.Base(r.file.Path), e.ID+".") {
			r.sessionID, r.producer = e.ID, e.Source
		}
		if e.Format == ingest.Capture {
			r.facts.CaptureDir = filepath.Dir(r.file.Path)
		}
	case ingest.Moved:
		p := e.Place
		r.facts = new(r.facts.Then(anchor.Facts{
			Dir: p.Dir, Root: p.Root, Main: p.MainDir, Repository: p.Repository, Remote: p.Remote, Branch: p.Branch, Head: p.Head, RecordedAt: e.Time,
		}))
		r.project = cmp.Or(r.project, r.facts.Project())
	case ingest.Refused:
		r.undoCall(e.Call)
	default:
		r.attribute(e)
	}
}

func (r *reading) attribute(e *ingest.Event) {
	e.Text = redact.Clean(e.Text)
	verdict := attribution.Judge(*e)
	it := item{
		kind: e.Kind, eventID: e.ID, call: e.Call, text: verdict.Text, time: e.Time, line: e.Line, facts: r.facts, from: r,
		imported: e.Marks.Has(ingest.Imported),
	}
	kept := verdict.Dropped == "" && len(verdict.Text) <= maxTurn
	// An id that starts with "+" marks a turn that stored ids do not count.
	if it.isTurn() && (kept || verdict.Numbered) && !strings.HasPrefix(e.ID, "+") {
		r.positions[e.Kind]++
		it.position = r.positions[e.Kind]
	}
	// Only what an earlier reading could have stored is worth remembering.
	if verdict.Dropped != "" && verdict.Dropped != attribution.AssistantEmpty && (e.ID != "" || it.position > 0) {
		r.rejected = append(r.rejected, eventKey{e.Kind, e.ID, e.Time.UnixMilli(), it.position})
	}
	switch {
	case kept:
		r.items = append(r.items, new(it))
	case !it.isTurn():
		// Its record is counted as non-conversational.
	case verdict.Dropped == "":
		r.dropped[dropOverLimit]++
		r.warn(e.Line, fmt.Sprintf("a turn is longer than the limit of %d MiB, and was left out", maxTurn>>20))
	default:
		r.dropped[string(verdict.Dropped)]++
		if verdict.Dropped == attribution.UserUnknownShape && r.firstUnknown == 0 {
			r.firstUnknown = e.Line
		}
	}
}

// undoCall takes back the commands and edits of a call that was refused. The
// refusal is never far behind the call.
func (r *reading) undoCall(call string) {
	recent := max(0, len(r.items)-256)
	kept := slices.DeleteFunc(r.items[recent:], func(it *item) bool { return call != "" && it.call == call })
	r.items = r.items[:recent+len(kept)]
}

func (r *reading) warn(line int, message string) {
	switch n := len(r.warnings); {
	case n < maxWarnings:
		r.warnings = append(r.warnings, Warning{Line: line, Message: message})
	case n == maxWarnings:
		r.warnings = append(r.warnings, Warning{Line: line, Message: "more faults follow; they are counted, but not listed"})
	}
}
