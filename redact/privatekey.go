package redact

import (
	"strings"
)

const (
	// maxKeyGap is how much quoting, indentation or numbering may lie between two lines of a key.
	maxKeyGap = 24
	// minKeyLine is the shortest run of base64 that is a key's line wherever it stands.
	minKeyLine = 20
)

var (
	keyHeader = lazyRegexp(`^(?i:BEGIN)[ A-Z0-9]{0,40}PRIVATE KEY(?: BLOCK)?(?: ?-{3,5}|[—–]+-?)` +
		`(?:(?:\s|\\[nr])+(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]*)*`)
	keyFooter = lazyRegexp(`^END[ A-Z0-9]{0,40}PRIVATE KEY(?: BLOCK)?(?: ?-{3,5}|[—–]+-?)`)
	dashes    = setOf("-")
)

// readPrivateKey finds a key from its first line or, if that was not pasted, from its last.
func readPrivateKey(text string, keyword span) span {
	from := max(0, keyword.start-48)
	if i := strings.LastIndex(text[from:keyword.start], "BEGIN"); i >= 0 {
		begin := from + i
		if header := keyHeader().FindString(text[begin:min(len(text), begin+512)]); header != "" {
			return span{dashes.skipBack(text, begin, 5), keyBodyEnd(text, begin+len(header))}
		}
	}
	if i := strings.LastIndex(text[from:keyword.start], "-END"); i >= 0 {
		end := from + i + 1
		footer := keyFooter().FindString(text[end:min(len(text), end+80)])
		if start := keyBodyStart(text, end); footer != "" && end-start >= 2*minKeyLine {
			return span{start, end + len(footer)}
		}
	}
	return span{}
}

// readKeyBody finds a key that has neither its first line nor its last.
func readKeyBody(text string, keyword span) span {
	line := text[keyword.start:base64s.skip(text, keyword.start, 128)]
	if alnums.at(text, keyword.start-1) || len(line) < 2*minKeyLine || !knownOpening().MatchString(line) {
		return span{}
	}
	return span{keyword.start, keyBodyEnd(text, keyword.start)}
}

// knownOpening matches how PKCS #1, PKCS #8, SEC 1 and OpenSSH keys start in
// base64, and a PEM key that was encoded once more.
var knownOpening = lazyRegexp(`^(?:MII...IBA(?:DANBgkqhkiG9w0|AK[BC])|MHcCAQEEI|MIGHAgEAMBMG|MC4CAQAwBQYDK2V|b3BlbnNzaC1rZXktdjE|` +
	`LS0tLS1CRUdJTi.{0,16}(?:UFJJVkFURSBLRV|BSSVZBVEUgS0VZ|QUklWQVRFIEtFW))`)

var headingBytes = setOf(digitChars + "- \t\r\n")

// readKeyLines finds the lines of a key that follow a heading.
func readKeyLines(text string, keyword span) span {
	start := keyword.end + strings.LastIndexByte(text[keyword.end:headingBytes.skip(text, keyword.end, 8)], '\n') + 1
	return span{start, keyBodyEnd(text, start)}
}

// keyBodyEnd returns where the lines of base64 from at, and any last line, end.
// They may be quoted, commented, numbered or joined by escaped line ends.
func keyBodyEnd(text string, at int) int {
	end, indent, inProse := at, 0, false
	for at < len(text) && at-end <= maxKeyGap+indent {
		if text[at] == '\\' {
			at += 2
			continue
		}
		next := base64s.skip(text, at, len(text))
		run := text[at:next]
		switch {
		case run == "END":
			return max(end, keyFooterEnd(text, at))
		case inProse: // Only the last line can show that the word was the key's.
		case keyLine(run), at-end <= indent+8 && lastKeyLine(run):
			end = next
		case letters.any(run):
			inProse = true
		case spaces[text[at]] && at == end:
			next = spaces.skip(text, at, 80)
			indent = next - at
		}
		at = max(next, at+1)
	}
	return end
}

func keyFooterEnd(text string, at int) int {
	if footer := keyFooter().FindString(text[at:min(len(text), at+80)]); footer != "" {
		return at + len(footer)
	}
	return 0
}

func keyLine(run string) bool {
	return len(run) >= 2*minKeyLine || len(run) >= minKeyLine && isRandom(run)
}

// lastKeyLine reports whether a short run is the rest of a key, not the next word.
func lastKeyLine(run string) bool {
	return len(run) >= 4 && (isRandom(run) || run[0] == '=' || strings.HasSuffix(run, "=") || strings.HasPrefix(run, "MII"))
}

// keyBodyStart returns where the lines of base64 before at start.
func keyBodyStart(text string, at int) int {
	start, limit := at, max(0, at-maxValue)
	for at > limit && start-at <= 2*maxKeyGap {
		previous := base64s.skipBack(text, at, at-limit)
		if keyLine(text[previous:at]) {
			start = previous
		}
		at = min(previous, at-1)
	}
	return start
}

// isMostlyKey vets gitleaks' private-key, which also spans the prose between two
// mentions of a key's first line.
func isMostlyKey(v string) bool {
	inKey := 0
	for run := range base64s.runs(v) {
		if len(run) >= minKeyLine {
			inKey += len(run)
		}
	}
	return 2*inKey >= len(v)
}
