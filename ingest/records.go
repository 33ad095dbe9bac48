package ingest

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"
)

// decoder turns the records of one JSON Lines log into events. A record's
// strings point into the reader's buffer, so whatever is kept must be copied.
type decoder interface {
	// skippable reports whether a record that starts with head is sure to hold
	// nothing of interest. The head has not been validated.
	skippable(head string) bool
	// decode emits the events of a well-formed record.
	decode(record gjson.Result)
	// finish emits whatever was held back.
	finish()
}

// logFormat is one JSON Lines format.
type logFormat struct {
	name Format
	// owns reports whether an object is one of the format's records. It tells the
	// format of a file, and a record from a fragment in a damaged line.
	owns func(object gjson.Result) bool
	open func(*emitter) decoder
	// reads selects what the decoder looks at. It is optional, and only for speed.
	reads *filter
	// firstKeys are the keys with which a record can begin. They find a whole record after a torn one.
	firstKeys []string
}

var logFormats = []logFormat{
	{Copilot, isCopilotRecord, newCopilotDecoder, copilotReads, []string{"type", "id", "data", "timestamp", "parentId", "agentId"}},
	{Codex, isCodexRecord, newCodexDecoder, codexReads, []string{"timestamp", "ordinal", "type", "payload", "id"}},
	{Claude, isClaudeRecord, newClaudeDecoder, claudeReads, []string{"parentUuid", "type"}},
}

// maxTornHeader is enough of a header to hold who started the session.
const maxTornHeader = 8 << 10

// recordReader feeds a log's lines to the decoder of its format.
type recordReader struct {
	out     *emitter
	format  logFormat
	decoder decoder
	skimmer skimmer
}

func readRecords(lines *lineReader, out *emitter, maxUnrecognized int) error {
	r := &recordReader{out: out}
	isSkippable, blank := r.isSkippable, true
	for !out.stopped {
		l, ok := lines.next(isSkippable)
		if !ok {
			break
		}
		out.line++
		if l.text = trimLine(l.text); l.text == "" && !l.truncated {
			continue
		}
		blank = false
		r.read(l)
		if maxUnrecognized--; r.decoder == nil && maxUnrecognized <= 0 {
			return ErrUnknownFormat
		}
	}
	switch {
	case errors.Is(lines.err, io.ErrUnexpectedEOF) && r.decoder != nil:
		out.damage("the compressed log is cut short")
		r.decoder.finish()
	case lines.err != nil && !errors.Is(lines.err, io.EOF):
		return lines.err
	case r.decoder != nil:
		r.decoder.finish()
	case !blank:
		return ErrUnknownFormat
	}
	return nil
}

// trimLine also drops the byte order mark of a file that was appended to another.
func trimLine(text string) string {
	return strings.TrimPrefix(strings.TrimSpace(text), "\ufeff")
}

func (r *recordReader) isSkippable(head string) bool {
	return r.decoder != nil && r.decoder.skippable(head)
}

func (r *recordReader) read(l line) {
	closed := strings.HasSuffix(l.text, "}")
	switch {
	case l.truncated:
		recovered := r.recover(l.text)
		switch {
		case !l.skippable:
			r.out.damage(fmt.Sprintf("longer than the limit of %d MiB for a line", maxLine>>20) + recoveredNote(recovered))
		case recovered > 0 || !closed:
			r.out.damage("the record is cut short" + recoveredNote(recovered))
		default:
			r.out.emit(Event{})
		}
	case closed && l.ended && l.text[0] == '{' && r.isSkippable(l.text) && (nextOpener(l.text, 1) < 0 || r.skimmer.isWhole(l.text)):
		r.out.emit(Event{})
	default:
		if record := r.skimmer.skim(l.text, r.format.reads); wellFormed(record) {
			r.decode(gjson.Parse(record))
			return
		}
		if r.decoder == nil && r.out.tornHeader == "" {
			r.out.tornHeader = strings.Clone(l.text[:min(len(l.text), maxTornHeader)])
		}
		cause := whyMalformed(l)
		r.out.damage(cause + recoveredNote(r.recover(l.text)))
	}
}

func (r *recordReader) decode(record gjson.Result) {
	r.out.accounted = false
	if r.decoder != nil || r.recognize(record) {
		r.decoder.decode(record)
	}
	if !r.out.accounted {
		r.out.emit(Event{})
	}
}

func (r *recordReader) recognize(record gjson.Result) bool {
	for _, format := range logFormats {
		if format.owns(record) {
			r.out.format, r.format, r.decoder = format.name, format, format.open(r.out)
			return true
		}
	}
	return false
}

// recover decodes the whole records in a damaged line and counts them.
func (r *recordReader) recover(text string) (recovered int) {
	wholeObjects(text, func(object string) {
		if record := gjson.Parse(object); r.decoder == nil && r.recognize(record) || r.decoder != nil && r.format.owns(record) {
			recovered++
			r.decode(record)
		}
	})
	return recovered
}

func recoveredNote(n int) string {
	switch n {
	case 0:
		return ""
	case 1:
		return "; 1 whole event was recovered from the line"
	}
	return fmt.Sprintf("; %d whole events were recovered from the line", n)
}
