package ingest

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"math/bits"
	"slices"
	"strings"
	"unsafe"

	"github.com/tidwall/gjson"
)

// maxDepth is the deepest nesting that is decoded. It is encoding/json's limit.
const maxDepth = 10_000

// wellFormed reports whether text is one JSON object.
func wellFormed(text string) bool {
	if !strings.HasPrefix(text, "{") {
		return false
	}
	// gjson is the faster, but recurses without a limit.
	if len(text) <= maxDepth || strings.Count(text, "{")+strings.Count(text, "[") <= maxDepth {
		return gjson.Valid(text)
	}
	return json.Valid(bytesOf(text))
}

// whyMalformed names the fault in a line without quoting any of it.
func whyMalformed(l line) string {
	err := json.Unmarshal(bytesOf(l.text), new(struct{}))
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	switch {
	case strings.Trim(l.text, "\x00") == "":
		return "a run of NUL bytes"
	case ok && strings.HasSuffix(syntax.Error(), "exceeded max depth"):
		return "nested deeper than the limit of 10,000 levels"
	case !l.ended && strings.HasPrefix(l.text, "{"):
		return "the last line is cut short; the log may still be being written"
	case !strings.HasPrefix(l.text, "{"):
		return "not a JSON object"
	case ok && int(syntax.Offset) >= len(l.text):
		return "the record is cut short"
	default:
		return "the record is torn or is not valid JSON"
	}
}

// openers are the texts with which a record of any format can begin.
var openers, longestOpener = listOpeners()

func listOpeners() (list []string, longest int) {
	for _, format := range logFormats {
		for _, key := range format.firstKeys {
			if opener := `{"` + key + `"`; !slices.Contains(list, opener) {
				list, longest = append(list, opener), max(longest, len(opener))
			}
		}
	}
	return list, longest
}

// nextOpener returns the first index, from from on, at which a record could
// begin, or -1. A quote inside a JSON string is escaped, so no text can pose as one.
//
// Every byte of every log passes through this loop. It tests eight positions at
// a time for the pair `{"`.
func nextOpener(text string, from int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	b, i := bytesOf(text), from
	for ; i+17 <= len(b); i += 16 {
		window := b[i : i+17 : i+17]
		low := binary.LittleEndian.Uint64(window) ^ ones*'{' | (binary.LittleEndian.Uint64(window[1:]) ^ ones*'"')
		high := binary.LittleEndian.Uint64(window[8:]) ^ ones*'{' | (binary.LittleEndian.Uint64(window[9:]) ^ ones*'"')
		low, high = (low-ones)&^low&highs, (high-ones)&^high&highs
		if low|high == 0 {
			continue
		}
		for half, hits := range [2]uint64{low, high} {
			for ; hits != 0; hits &= hits - 1 {
				if at := i + 8*half + bits.TrailingZeros64(hits)/8; isOpener(text[at:]) {
					return at
				}
			}
		}
	}
	for ; i < len(b); i++ {
		if b[i] == '{' && isOpener(text[i:]) {
			return i
		}
	}
	return -1
}

func isOpener(text string) bool {
	if len(text) < len(`{"k"`) {
		return false
	}
	for i := range openers {
		if opener := openers[i]; text[2] == opener[2] && text[3] == opener[3] && strings.HasPrefix(text, opener) {
			return true
		}
	}
	return false
}

// wholeObjects yields the objects in a damaged line that stand on their own:
// one that a comma or a bracket follows is only part of the torn record.
func wholeObjects(text string, yield func(object string)) {
	// Real damage fails early. The budget bounds what contrived damage can cost.
	budget := 4*len(text) + 1<<20
	for at := nextOpener(text, 0); at >= 0 && budget > 0; {
		source := strings.NewReader(text[at:])
		decoder := json.NewDecoder(source)
		err := decoder.Decode(new(struct{}))
		budget -= len(text) - at - source.Len()
		end := at + int(decoder.InputOffset())
		if err != nil {
			end = at + 1
		} else if after := strings.TrimLeft(text[end:], " \t\r"); after == "" || !strings.ContainsAny(after[:1], ",}]") {
			yield(text[at:end])
		}
		at = nextOpener(text, end)
	}
}

// bytesOf reads a string as bytes, which must not be changed, without copying it.
func bytesOf(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }
