package redact

import (
	"encoding/base64"
	"encoding/hex"
	"iter"
	"strings"

	"github.com/zricethezav/gitleaks/v8/detect/codec"
)

const (
	// maxDecodeDepth is how many encodings may be nested.
	maxDecodeDepth = 3
	// minEncoded is the shortest encoded text that is decoded.
	minEncoded = 20
)

var (
	encodedBytes = setOf(alnumChars + `+/_-%.~\`)
	payloadBytes = setOf(alnumChars + "+/_-")
	textBytes    = byteRange(' ', '~', "\t\r\n")
	toStandard   = strings.NewReplacer("-", "+", "_", "/", "\n", "", "\r", "", " ", "")
)

var encodedBit = func() (bits [256]byte) {
	for c, in := range encodedBytes {
		if in {
			bits[c] = 1
		}
	}
	return bits
}()

// encodedTexts yields each stretch of text that is base64, hex, or has percent
// or \u escapes, with what it decodes to. It covers the encodings of gitleaks'
// decoder, which is too slow to run on all text.
func encodedTexts(text string) iter.Seq2[span, string] {
	return func(yield func(span, string) bool) {
		for at := minEncoded - 1; at < len(text); at += minEncoded {
			// A long enough word that covers this byte has half its length on one side of it, so a few
			// bytes on each side are sampled. The look-ups are combined, since branches are slower.
			isIn := func(by int) byte { return encodedBit[text[min(at+by, len(text)-1)]] }
			if isIn(0)&(isIn(-1)&isIn(-2)&isIn(-3)&isIn(-5)&isIn(-7)&isIn(-9)|isIn(1)&isIn(2)&isIn(3)&isIn(5)&isIn(7)&isIn(9)) == 0 {
				continue
			}
			word := span{encodedBytes.skipBack(text, at, minEncoded), encodedBytes.skip(text, at, len(text))}
			if word.len() >= minEncoded && containsAny(word.of(text), "%", `\u00`) {
				if decoded, segments := codec.NewDecoder().Decode(word.of(text), nil); len(segments) > 0 && !yield(trim(text, word, `.\`), decoded) {
					return
				}
			}
			end, more := yieldPayloads(text, word, yield)
			if !more {
				return
			}
			at = max(word.end, end)
		}
	}
}

// yieldPayloads yields the hex and base64 that start in a word, and returns where
// it stopped looking. A payload may follow a path's or a name's separator.
func yieldPayloads(text string, word span, yield func(span, string) bool) (end int, more bool) {
	start := word.start
	for ; start+minEncoded <= word.end; start = alnums.skip(text, start, len(text)) + 1 {
		if strings.HasSuffix(text[:start], `\`) && text[start] == 'n' {
			start++
		}
		if payload, decoded := decodePayload(text, start); decoded != "" {
			if !yield(payload, decoded) {
				return 0, false
			}
			start = payload.end
		}
	}
	return start - 1, true
}

// isBareLogin reports whether decoded text is name:password. GraphQL's ids, such as User:42, have that form too.
func isBareLogin(decoded string) bool {
	name, secret, _ := strings.Cut(strings.TrimSpace(decoded), ":")
	return lowers.at(name, 0) && mailboxBytes.all(strings.Replace(name, "@", "", 1)) && len(secret) <= maxExamined &&
		!strings.Contains(secret, ":") && !otherKinds.has(name) && (isStrongPassword(secret) || isOpaqueToken(secret))
}

// decodePayload decodes the hex or base64 at an offset, if it starts as text does.
func decodePayload(text string, start int) (span, string) {
	if payloadBytes.skip(text, start, minEncoded) < start+minEncoded {
		return span{}, ""
	}
	var buffer [minEncoded]byte
	head := []byte(text[start : start+minEncoded])
	if n, err := hex.Decode(buffer[:], head); err == nil && textBytes.all(string(buffer[:n])) {
		payload := span{start, wrappedEnd(text, start)}
		decoded, _ := hex.DecodeString(toStandard.Replace(payload.of(text))) // What precedes an error is still text.
		return payload, string(decoded)
	}
	if n, _ := base64.RawStdEncoding.Decode(buffer[:], head); n < 9 || !textBytes.all(string(buffer[:n])) {
		return span{}, ""
	}
	payload := span{start, wrappedEnd(text, start)}
	decoded, _ := base64.RawStdEncoding.DecodeString(toStandard.Replace(payload.of(text)))
	payload.end = equalSigns.skip(text, payload.end, 2)
	return payload, string(decoded)
}

var equalSigns = setOf("=")

// wrappedEnd returns the end of a payload that may be wrapped, as base64 and xxd do, at 60 to 76 columns.
func wrappedEnd(text string, start int) int {
	for {
		end := payloadBytes.skip(text, start, len(text))
		if width := end - start; width != 60 && width != 64 && width != 76 || !hasAnyPrefix(text[end:], "\n", "\r\n") {
			return end
		}
		start = spaces.skip(text, end, 16)
		next := payloadBytes.skip(text, start, len(text))
		if next == start || next < len(text) && strings.IndexByte("=\r\n\"'`", text[next]) < 0 {
			return end // The next line is prose.
		}
	}
}
