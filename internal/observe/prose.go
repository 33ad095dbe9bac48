package observe

import (
	"iter"
	"strings"

	"github.com/sluice/sluice/internal/english"
)

// proseLine is a line that the person wrote in their own voice.
type proseLine struct {
	// text is without its indentation and bullet.
	text string
	// start is the offset of text in the turn.
	start  int
	bullet bool
	// opens marks the first line of a paragraph.
	opens bool
}

// Prose yields, in order, the lines of a turn that the person wrote, as parts of it.
func Prose(turn string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range prose(turn) {
			if !yield(line.text) {
				return
			}
		}
	}
}

// prose yields a turn's lines, less everything that was pasted or quoted.
func prose(turn string) iter.Seq[proseLine] {
	return func(yield func(proseLine) bool) {
		var (
			closer  string // what ends the open fence, tag or quotation
			pasted  bool   // the paragraph has shown itself to be pasted
			awaited bool   // the last line announced a paste
			opens   = true
			end     int
		)
		for raw := range strings.Lines(beforeDocument(turn)) {
			text := strings.TrimSpace(raw)
			end += len(raw)
			if closer != "" {
				after, closed := cutCloser(text, closer)
				if closed {
					closer, awaited, pasted = "", false, false
				}
				if text = after; text == "" {
					continue
				}
			}
			switch {
			case startsPrompt(text):
				return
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
			line.start = end - len(raw) + strings.Index(raw, text) + strings.Index(text, line.text)
			indented := !line.bullet && !strings.HasPrefix(turn, raw) && (raw[0] == '\t' || strings.HasPrefix(raw, "    "))
			pasted = pasted || isOutput(line.text)
			if own := !pasted && !indented || hasPrefixFold(text, "remember:"); own && line.text != "" && !yield(line) {
				return
			}
			if closer == "" && announcesPrompt(text) && !opensBlock(turn[end:]) {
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
		mentioned := i > 0 && strings.HasPrefix(after, " ")
		if !mentioned && !strings.Contains(after, fence) {
			return line[:i], line[i : len(line)-len(after)]
		}
	}
	tag := max(0, strings.Index(line, "<pasted_content"))
	if name, ok := strings.CutPrefix(line[tag:], "<"); ok {
		if end := strings.IndexAny(name, " >"); end > 0 && english.IsWordRune(rune(name[0])) && (tag > 0 || strings.HasSuffix(name, ">")) {
			if closer = "</" + name[:end]; !strings.Contains(name, closer) && !strings.HasSuffix(name, "/>") {
				return line[:tag], closer
			}
		}
	}
	if strings.Count(line, "“") > strings.Count(line, "”")+strings.Count(line, `"`) {
		return line[:strings.LastIndex(line, "“")], "”"
	}
	if strings.Count(line, `"`)%2 == 1 {
		if i := strings.LastIndexByte(line, '"'); i == 0 || line[i-1] == ' ' && !strings.HasPrefix(line[i+1:], " ") {
			return line[:i], `"`
		}
	}
	return line, ""
}

// opensBlock reports whether text starts with a fence, a tag or a quotation, which will mark its own end.
func opensBlock(text string) bool {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	before, closer := cutBlock(strings.TrimSpace(line))
	return before == "" && closer != ""
}

// cutCloser reports whether the line ends the open block, and returns what follows a closing tag.
func cutCloser(line, closer string) (after string, closed bool) {
	switch closer[0] {
	case '"':
		return "", strings.Contains(line, closer) && (len(closer) > 1 || strings.Count(line, closer)%2 == 1)
	case '`', '~':
		return "", strings.HasSuffix(line, closer) || strings.HasPrefix(line, closer+" ")
	case '<':
		// A closing tag may repeat the attributes of the opening one.
		_, rest, _ := strings.Cut(line, closer)
		if rest == "" || rest[0] != '>' && rest[0] != ' ' {
			return "", false
		}
		_, after, _ = strings.Cut(rest, ">")
		return strings.TrimSpace(after), true
	}
	return "", strings.Contains(line, closer)
}

func cutBullet(line string) (text string, found bool) {
	if line != "" && 'a' <= line[0]|0x20 && line[0]|0x20 <= 'z' {
		return line, false
	}
	marker, rest, _ := strings.Cut(line[:min(len(line), 5)], " ")
	switch digits := strings.TrimLeft(marker, "0123456789"); {
	case len(marker)+len(rest) == min(len(line), 5):
		return line, false
	case marker == "-", marker == "*", marker == "•", digits != marker && (digits == "." || digits == ")"):
		return strings.TrimSpace(line[len(marker):]), true
	}
	return line, false
}
