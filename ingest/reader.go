package ingest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrUnknownFormat reports input that is neither a log nor a capture.
var ErrUnknownFormat = errors.New("not a Copilot, Claude Code or Codex log, or a capture, in UTF-8 or in UTF-16 with a byte order mark")

// SyntaxError is a fault that costs a whole file. It quotes nothing from it.
type SyntaxError struct {
	// Line is 0 for a fault of the file as a whole.
	Line  int
	Cause string
}

func (e *SyntaxError) Error() string {
	if e.Line == 0 {
		return e.Cause
	}
	return fmt.Sprintf("line %d: %s", e.Line, e.Cause)
}

// Reader streams the events of one log or capture.
type Reader struct {
	source io.Reader
	unread *io.LimitedReader
	// maxUnrecognized is how many lines may pass before one shows the format.
	maxUnrecognized int
	format          Format
	err             error
}

// NewReader returns a reader of the log or capture in r.
func NewReader(r io.Reader) *Reader {
	return &Reader{source: r, unread: new(io.LimitedReader), maxUnrecognized: 1000}
}

// Format is the input's format, once an event has shown it.
func (r *Reader) Format() Format { return r.format }

// Err is what ended the events early, if anything did.
func (r *Reader) Err() error { return r.err }

// Events yields the events in order. It can be ranged over once.
func (r *Reader) Events() iter.Seq[Event] {
	return func(yield func(Event) bool) {
		lines := newLineReader(transform.NewReader(r.source, unicode.BOMOverride(transform.Nop)))
		defer lines.release()
		out := &emitter{yield: yield}
		if opensCapture(lines.peek()) {
			r.err = readCapture(lines.rest(), out)
		} else {
			r.err = readRecords(lines, out, r.maxUnrecognized)
		}
		r.format = out.format
	}
}

// IsLog reports whether a file that starts with head is an agent's raw log.
func IsLog(head []byte) bool {
	r := NewReader(bytes.NewReader(head))
	for e := range r.Events() {
		if e.Format != "" {
			return e.Format != Capture
		}
	}
	return false
}
