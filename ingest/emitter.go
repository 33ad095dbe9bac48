package ingest

import (
	"errors"
	"strings"
	"time"

	"github.com/araddon/dateparse"
	"github.com/tidwall/gjson"
)

// emitter stamps events with their position and hands them on.
type emitter struct {
	yield   func(Event) bool
	stopped bool

	format Format
	line   int
	time   time.Time
	// accounted says that the current record gave an event that will be counted.
	accounted bool
	// observing says that the last prompt was one that sluice sent.
	observing bool
	// tornHeader is the start of a damaged line that came before any whole record.
	tornHeader string
}

// observerPrompt opens each prompt that sluice sends to a model. Copilot logs
// such a run as it logs a person's session.
const observerPrompt = "<sluice-observe>"

func (o *emitter) emit(e Event) {
	if o.stopped {
		return
	}
	e.Format = o.format
	if e.Kind == User && e.Marks&(Meta|Subagent|Nested) == 0 && e.Text != "" {
		first, _, _ := strings.Cut(strings.TrimSpace(e.Text), "\n")
		o.observing = strings.TrimSpace(first) == observerPrompt
	}
	e.Marks |= Headless.when(o.observing)
	if e.Line == 0 {
		e.Line = o.line
		o.accounted = o.accounted || e.Kind == User || e.Kind == Assistant || e.Kind == Start
	}
	if e.Time.IsZero() {
		e.Time = o.time
	}
	o.stopped = !o.yield(e)
}

func (o *emitter) damage(cause string) { o.emit(Event{Kind: Damage, Text: cause}) }

// clock sets the time of the events that follow, if stamp exists.
func (o *emitter) clock(stamp gjson.Result) {
	if stamp.Type == gjson.Null {
		return
	}
	t, err := parseTime(stamp.String())
	if err != nil {
		o.emit(Event{Kind: Damage, Marks: Malformed, Text: err.Error() + "; the time before it is used"})
		return
	}
	o.time = t
}

// parseTime reads a timestamp, as UTC unless it says otherwise.
func parseTime(text string) (time.Time, error) {
	if t, err := time.Parse(time.RFC3339, text); err == nil && plausible(t) {
		return t.UTC(), nil
	}
	const fix = "; write it as 2026-07-13T11:01:45Z"
	if len(text) > 100 {
		return time.Time{}, errors.New("the timestamp is not a date" + fix)
	}
	t, err := dateparse.ParseStrict(text)
	zone, offset := t.Zone()
	switch {
	case errors.Is(err, dateparse.ErrAmbiguousMMDD):
		return t, errors.New("the timestamp's day and month could be either way round" + fix)
	case err != nil || !plausible(t):
		return t, errors.New("the timestamp is not a date" + fix)
	case offset == 0 && zone != "" && zone != "UTC" && zone != "GMT" && t.Location() != time.Local:
		return t, errors.New("the timestamp's time zone is an abbreviation with no fixed meaning" + fix)
	}
	return t.UTC(), nil
}

func plausible(t time.Time) bool { return t.Year() >= 1970 && t.Year() < 9000 }

// copyOf returns a JSON string as a copy that outlives the reader's buffer.
func copyOf(value gjson.Result) string {
	if len(value.Raw) > len(value.Str)+2 {
		return value.Str // unescaping made the copy
	}
	return strings.Clone(value.Str)
}

// isSet reports whether a field is there and is neither null, false nor empty.
func isSet(value gjson.Result) bool {
	return value.Type != gjson.Null && value.Type != gjson.False && value.Raw != `""`
}
