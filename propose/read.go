package propose

import (
	"context"
	"errors"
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
	items               []*item
	dropped             tally
	warnings            []Warning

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
	facts       *anchor.Facts
	from        *reading

	anchor anchor.Anchor
	// left is the reason why the item is not mined, if there is one.
	left  string
	masks int
}

func (it *item) isTurn() bool { return it.kind == ingest.User || it.kind == ingest.Assistant }

func (it *item) role() string {
	switch it.kind {
	case ingest.User:
		return store.User
	case ingest.Assistant:
		return store.Assistant
	case ingest.Command:
		return "command"
	}
	return "edit"
}

// read streams one file, and tells progress of the bytes as they pass.
func (b *batch) read(ctx context.Context, file ingest.File, progress func(int64)) *reading {
	r := &reading{file: file, label: ingest.Label(file.Path), dropped: tally{}, facts: &anchor.Facts{}}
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
	return strings.Contains(filepath.Base(file.Path), ".jsonl") && file.Info.ModTime().Add(time.Minute).Before(b.Since)
}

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
		r.sessionID, r.producer = e.ID, e.Source
		if e.Format == ingest.Capture {
			r.facts.Lies = filepath.Dir(r.file.Path)
		}
	case ingest.Moved:
		p := e.Place
		r.facts = &anchor.Facts{
			Dir: p.Dir, Root: p.Root, Repository: p.Repository, Remote: p.Remote, Branch: p.Branch, Head: p.Head, RecordedAt: e.Time,
		}
	case ingest.Refused:
		r.withdraw(e.Call)
	default:
		r.judge(e)
	}
}

func (r *reading) judge(e *ingest.Event) {
	e.Text = redact.Clean(e.Text)
	verdict := attribution.Judge(*e)
	switch {
	case verdict.Dropped == "" && len(verdict.Text) <= maxTurn:
		r.items = append(r.items, &item{
			kind: e.Kind, eventID: e.ID, call: e.Call, text: verdict.Text, time: e.Time, line: e.Line, facts: r.facts, from: r,
		})
	case e.Kind != ingest.User && e.Kind != ingest.Assistant:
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

// withdraw takes back the commands and edits of a call that was refused. The
// refusal is never far behind the call.
func (r *reading) withdraw(call string) {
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

// fail gives up the file, since part of one would retract what the rest holds.
func (r *reading) fail(err error) {
	warning := Warning{Message: "cannot be read: " + err.Error()}
	if syntax, ok := errors.AsType[*ingest.SyntaxError](err); ok {
		warning = Warning{Line: syntax.Line, Message: syntax.Cause}
	}
	r.skip, r.items, r.dropped, r.warnings = Unreadable, nil, tally{}, []Warning{warning}
}

// conclude settles what can be known only at the end of the file.
func (r *reading) conclude(err error, contextKit bool) {
	if r.format == ingest.Capture {
		r.label = ingest.CaptureLabel(r.file.Path)
	}
	foreign := errors.Is(err, ingest.ErrUnknownFormat) || contextKit && r.format != ingest.Copilot
	switch {
	case err != nil && !errors.Is(err, ingest.ErrUnknownFormat):
		r.fail(err)
		return
	case foreign || r.format == "":
		r.skip, r.silent, r.items, r.dropped, r.warnings = NotALog, !r.file.Expected, nil, tally{}, nil
		if err != nil {
			r.warn(0, err.Error())
		}
		return
	}
	if r.other > 0 {
		r.dropped[string(attribution.NonConversationalEvent)] = r.other
	}
	r.identify()
	r.warnOfChange()
}

// identify settles the session's id.
func (r *reading) identify() {
	switch {
	case r.format == ingest.Capture && (r.sessionID == "" || r.sessionID == "unknown"):
		// One day's are taken for one session, so that they count once.
		r.sessionID = "unknown-" + r.start.Format(time.DateOnly)
	case r.sessionID == "" && r.dropped[string(attribution.UnparsableLine)] > 0:
		// The header was damaged, but every agent names a log or its folder after the session.
		name := filepath.Base(r.file.Path)
		if name, _, _ = strings.Cut(name, ".jsonl"); name == "events" {
			name = filepath.Base(filepath.Dir(r.file.Path))
		}
		r.sessionID = name[max(0, len(name)-len("00000000-0000-0000-0000-000000000000")):]
	}
	if r.start.IsZero() && len(r.items) > 0 {
		r.start = r.items[0].time
	}
	switch {
	case r.subagent:
		r.skip = SubagentLog
	case r.sessionID == "" && len(r.items) == 0 && r.format == ingest.Claude:
		r.skip = NoTurns
	case r.sessionID == "":
		r.skip = NotALog
		r.warn(1, "the log names no session")
	case !store.SafeSessionID(r.sessionID):
		r.skip = UnsafeSessionID
	}
}

// warnOfChange warns of the two ways in which a new format shows itself.
func (r *reading) warnOfChange() {
	const suspicion = "; the agent's log format may have changed"
	if n := r.dropped[string(attribution.UserUnknownShape)]; n > 0 {
		r.warnings = append(r.warnings, Warning{
			Line: r.firstUnknown, Message: fmt.Sprintf("%d user message(s) of an unknown shape were left out", n) + suspicion,
		})
	}
	reply := slices.IndexFunc(r.items, func(it *item) bool { return it.kind == ingest.Assistant })
	asked := r.dropped[string(attribution.UserCommand)] > 0 ||
		slices.ContainsFunc(r.items, func(it *item) bool { return it.kind == ingest.User })
	if reply >= 0 && !asked && r.format != ingest.Capture {
		r.warnings = append(r.warnings, Warning{Line: r.items[reply].line, Message: "the log has replies but no human turn" + suspicion})
	}
}
