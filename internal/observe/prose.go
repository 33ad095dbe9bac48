package observe

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// proseLine is a line that the person wrote in their own voice.
type proseLine struct {
	// text is without its indentation and bullet.
	text   string
	bullet bool
	// opens marks the first line of a paragraph.
	opens bool
}

// prose yields a turn's lines, less everything that was pasted or quoted.
func prose(turn string) iter.Seq[proseLine] {
	return func(yield func(proseLine) bool) {
		var (
			closer  string // what ends the open fence, tag or quotation
			pasted  bool   // the paragraph has shown itself to be pasted
			awaited bool   // the last line announced a paste
			opens   = true
		)
		for raw := range strings.Lines(beforeDocument(turn)) {
			text := strings.TrimSpace(raw)
			switch {
			case closer != "":
				if closes(text, closer) {
					closer, awaited, pasted = "", false, false
				}
				continue
			case text == "":
				pasted, opens = awaited, true
				continue
			case text[0] == '>':
				awaited, pasted = false, false
				continue
			}
			text, closer = cutBlock(text)
			line := proseLine{opens: opens}
			line.text, line.bullet = cutBullet(text)
			indented := !line.bullet && !strings.HasPrefix(turn, raw) && (raw[0] == '\t' || strings.HasPrefix(raw, "    "))
			pasted = pasted || isOutput(line.text)
			if own := !pasted && !indented || hasPrefixFold(text, "remember:"); own && line.text != "" && !yield(line) {
				return
			}
			awaited, opens = announcesPaste(text), false
			pasted = pasted || awaited
		}
	}
}

// beforeDocument cuts a turn where a pasted plan or report starts. People type
// a heading or a bold label now and then; generated documents are full of them.
func beforeDocument(turn string) string {
	const shortNote = 400
	first, marks, pos, fenced := 0, 0, 0, false
	for line := range strings.Lines(turn) {
		text, _ := cutBullet(strings.TrimSpace(line))
		fenced = fenced != (strings.Count(text, "```")%2 == 1)
		heading := strings.HasPrefix(line, "#") && strings.HasPrefix(strings.TrimLeft(line, "#"), " ")
		if !fenced && (heading || strings.HasPrefix(text, "**")) {
			if marks++; marks == 1 {
				first = pos
			}
			if marks > 2 || heading && (marks > 1 || len(turn)-first > shortNote) {
				return turn[:first]
			}
		}
		pos += len(line)
	}
	return turn
}

// cutBlock returns what comes before a fence, tag or quotation that the line
// leaves open, and the text that will close it.
func cutBlock(line string) (before, closer string) {
	for _, fence := range [...]string{"```", "~~~", `"""`} {
		i := strings.Index(line, fence)
		if i < 0 {
			continue
		}
		after := strings.TrimLeft(line[i:], fence[:1])
		if !strings.Contains(after, fence) {
			return line[:i], line[i : len(line)-len(after)]
		}
	}
	if name, ok := strings.CutPrefix(line, "<"); ok {
		if end := strings.IndexAny(name, " >"); end > 0 && isWordRune(rune(name[0])) && strings.HasSuffix(name, ">") {
			if closer = "</" + name[:end] + ">"; !strings.Contains(name, closer) && !strings.HasSuffix(name, "/>") {
				return "", closer
			}
		}
	}
	if i := strings.LastIndex(line, "“"); i >= 0 && !strings.ContainsAny(line[i:], `”"`) {
		return line[:i], "”"
	}
	if i := strings.LastIndexByte(line, '"'); strings.Count(line, `"`)%2 == 1 && (i == 0 || line[i-1] == ' ') {
		return line[:i], `"`
	}
	return line, ""
}

func closes(line, closer string) bool {
	switch closer[0] {
	case '"':
		return strings.Contains(line, closer) && (len(closer) > 1 || strings.Count(line, closer)%2 == 1)
	case '`', '~':
		return strings.HasSuffix(line, closer) || strings.HasPrefix(line, closer+" ")
	}
	return strings.Contains(line, closer)
}

func cutBullet(line string) (text string, found bool) {
	marker, rest, _ := strings.Cut(line[:min(len(line), 5)], " ")
	switch digits := strings.TrimLeft(marker, "0123456789"); {
	case len(marker)+len(rest) == min(len(line), 5):
		return line, false
	case marker == "-", marker == "*", marker == "•", digits != marker && (digits == "." || digits == ")"):
		return strings.TrimSpace(line[len(marker):]), true
	}
	return line, false
}

// outputPrefixes start the lines of logs, diffs, traces, terminals and code.
var outputPrefixes = [...]string{
	"+", "@@", "--- ", "diff --git", "$ ", "% ", "//", "/*", "|", "{", "}", "<", "[ ]", "[x]", "error:", "error ", "warning:",
	"warn ", "warn:", "info ", "info:", "debug:", "fatal:", "hint:", "help:", "panic:", "remote:", "usage:", "fail ",
	"failed ", "npm err", "npm warn", "traceback ", "assistant:", "claude:", "copilot:",
}

// isOutput reports whether a program, not a person, seems to have written the line.
func isOutput(line string) bool {
	if line == "" {
		return false
	}
	for _, prefix := range outputPrefixes {
		if line[0]|0x20 == prefix[0]|0x20 && hasPrefixFold(line, prefix) {
			// "error handling must…" is prose; "ERROR handling…" and "error TS2322" are not.
			return !strings.HasSuffix(prefix, " ") || !isWordRune(rune(prefix[0])) || prefix[0] == 'n' ||
				strings.ToLower(line[1:min(len(line), len(prefix)+1)]) != line[1:min(len(line), len(prefix)+1)]
		}
	}
	first, _, _ := strings.Cut(line, " ")
	r, _ := utf8.DecodeRuneInString(line)
	return r >= '⌀' && r <= '◿' || r == '✓' || r == '✗' || r == '✖' || r == '❯' ||
		r == '[' && !strings.HasPrefix(line, "[redacted:") && !hasPrefixFold(line, "[image") ||
		strings.HasSuffix(line, "{") || strings.HasSuffix(line, ");") ||
		strings.HasSuffix(first, "Error:") || strings.HasSuffix(first, "Exception:") || hasPosition(first)
}

// hasPosition recognises a time, a date or a place such as "main.go:12:" or "A.cs(12,3)".
func hasPosition(word string) bool {
	for i := 1; i+1 < len(word); i++ {
		if c := word[i]; unicode.IsDigit(rune(word[i+1])) && (c == ':' || c == '(' || i == 4 && (c == '-' || c == '/') && word[0] == '2') {
			return true
		}
	}
	return false
}

// pasteNouns, in a line that ends with a colon, say that others' words follow.
var pasteNouns = [...]string{
	"says", "said", "wrote", "output", "error:", "log:", "logs:", "comment:", "comments:", "reply:", "response:", "message:",
	"got this", "getting this", "translate", "summarize", "summarise", "proofread", "pasted",
}

func announcesPaste(line string) bool {
	if !strings.HasSuffix(line, ":") {
		return false
	}
	tail := strings.ToLower(line[max(0, len(line)-60):])
	for _, noun := range pasteNouns {
		if strings.Contains(tail, noun) {
			return !strings.Contains(tail, "i said")
		}
	}
	return false
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}
