package ingest

import (
	"bytes"
	"io"
	"sync"
	"unsafe"
)

// The sizes of the line buffer. It starts small enough to stay in a core's cache.
const (
	firstBuffer = 256 << 10
	// maxLine is the longest line that is decoded. Reports have shown 15 MB.
	maxLine = 64 << 20
)

var buffers = sync.Pool{New: func() any { return new([firstBuffer]byte) }}

// lineReader splits its input at line feeds, in bounded memory.
type lineReader struct {
	source     io.Reader
	pooled     *[firstBuffer]byte
	buf        []byte
	start, end int
	err        error
}

// line is one line, or the end of one. Its text is valid until the next read.
type line struct {
	text string
	// ended is false for a last line with no line feed.
	ended bool
	// truncated says that the line's start was passed over: as skippable, or else for its length.
	truncated, skippable bool
}

func newLineReader(source io.Reader) *lineReader {
	pooled := buffers.Get().(*[firstBuffer]byte)
	return &lineReader{source: source, pooled: pooled, buf: pooled[:]}
}

func (l *lineReader) release() { buffers.Put(l.pooled) }

// peek returns the start of the input.
func (l *lineReader) peek() []byte {
	l.fill()
	return l.buf[l.start:l.end]
}

// rest returns all that has not been read as lines.
func (l *lineReader) rest() io.Reader {
	return io.MultiReader(bytes.NewReader(l.buf[l.start:l.end]), l.source)
}

// fill reads up to one first buffer's worth, so that what is read is scanned while it is hot.
func (l *lineReader) fill() {
	for limit := min(len(l.buf), l.end+firstBuffer); l.err == nil && l.end < limit; {
		var n int
		n, l.err = l.source.Read(l.buf[l.end:limit])
		l.end += n
	}
}

// next returns the next line. When one outgrows the buffer, isSkippable is asked
// whether its start is worth keeping.
func (l *lineReader) next(isSkippable func(head string) bool) (line, bool) {
	var out line
	for searched := 0; ; {
		pending := l.buf[l.start:l.end]
		if i := bytes.IndexByte(pending[searched:], '\n'); i >= 0 {
			out.text, out.ended = stringOf(pending[:searched+i]), true
			l.start += searched + i + 1
			return out, true
		}
		if l.err != nil {
			out.text, l.start = stringOf(pending), l.end
			return out, len(pending) > 0
		}
		if len(pending) == len(l.buf) {
			l.makeRoom(&out, isSkippable)
		}
		if l.start > 0 {
			l.start, l.end = 0, copy(l.buf, l.buf[l.start:l.end])
		}
		searched = l.end
		l.fill()
	}
}

// makeRoom deals with a line that fills the buffer. It gives up only bytes that
// cannot be part of a whole record glued to the end of a torn one.
func (l *lineReader) makeRoom(out *line, isSkippable func(head string) bool) {
	text := stringOf(l.buf)
	if !out.truncated {
		out.skippable = isSkippable(text)
	}
	switch {
	case out.skippable && nextOpener(text, 1) < 0:
		out.truncated, l.start = true, len(l.buf)-longestOpener-1
	case len(l.buf) < maxLine:
		grown := make([]byte, len(l.buf)*4)
		copy(grown, l.buf)
		l.buf = grown
	default:
		out.truncated, l.start = true, len(l.buf)/2
	}
}

// stringOf reads bytes as a string without copying them.
func stringOf(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
