package propose

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sluice/sluice/attribution"
	"github.com/sluice/sluice/ingest"
	"github.com/sluice/sluice/internal/agent"
	"github.com/sluice/sluice/internal/store"
)

// fail skips the whole file, since mining a part would retract what the rest holds.
func (r *reading) fail(err error) {
	warning := Warning{Message: "cannot be read: " + err.Error()}
	if syntax, ok := errors.AsType[*ingest.SyntaxError](err); ok {
		warning = Warning{Line: syntax.Line, Message: syntax.Cause}
	}
	r.skip, r.items, r.dropped, r.warnings = Unreadable, nil, dropCounts{}, []Warning{warning}
}

// conclude decides what can be known only at the end of the file.
func (r *reading) conclude(err error, contextKit bool) {
	if r.format == ingest.Capture {
		r.label = ingest.CaptureLabel(r.file.Path)
	} else if r.format != "" {
		r.label = ingest.Label(r.file.Path)
	}
	foreign := errors.Is(err, ingest.ErrUnknownFormat) || contextKit && r.format != ingest.Copilot
	switch {
	case err != nil && !errors.Is(err, ingest.ErrUnknownFormat):
		r.fail(err)
		return
	case foreign || r.format == "":
		r.skip, r.silent, r.items, r.dropped, r.warnings = NotALog, !r.file.Expected, nil, dropCounts{}, nil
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

// identify decides the session's id.
func (r *reading) identify() {
	switch {
	case r.format == ingest.Capture:
		r.sessionID = store.CaptureSession(r.sessionID, r.start.Format(time.DateOnly))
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
	switch a, known := agent.ForFormat(string(r.format)); {
	case r.subagent && len(r.items) == 0:
		r.skip = SubagentLog
	case r.sessionID == "" && len(r.items) == 0 && known && a.Logs.Headerless:
		r.skip = NoTurns
	case r.sessionID == "":
		r.skip = NotALog
		r.warn(1, "the log names no session")
	case !store.SafeSessionID(r.sessionID):
		r.skip = UnsafeSessionID
	}
}

// warnOfChange warns of two signs of a changed format: unknown messages, and replies with no prompt.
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
