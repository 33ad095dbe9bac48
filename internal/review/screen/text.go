package screen

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// style is an SGR parameter. Bubble Tea drops the colours where they are not
// wanted, so each thing that a colour says is also said in text.
type style string

const (
	normal  style = ""
	bold    style = "1"
	faint   style = "2"
	reverse style = "7"
	red     style = "31"
	green   style = "32"
	yellow  style = "33"
)

func (s style) paint(text string) string {
	if s == normal {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[m"
}

// fit cuts or pads a line to exactly width cells.
func fit(line string, width int) string {
	line = ansi.Truncate(line, width, "…")
	return line + strings.Repeat(" ", max(0, width-ansi.StringWidth(line)))
}

// wrap breaks one line of text at spaces, and within a word that is too long.
// Unlike ansi.Wrap it keeps a flag or a branch whole at its hyphens.
func wrap(text string, width int) []string {
	var lines []string
	line := ""
	for word := range strings.FieldsSeq(text) {
		if line != "" && ansi.StringWidth(line+" "+word) <= width {
			line += " " + word
			continue
		}
		if line != "" {
			lines = append(lines, line)
		}
		parts := strings.Split(ansi.Hardwrap(word, width, false), "\n")
		lines, line = append(lines, parts[:len(parts)-1]...), parts[len(parts)-1]
	}
	return append(lines, line)
}

// pane collects the wrapped lines of one column.
type pane struct {
	width int
	lines []string
}

// add wraps text after lead, and indents the rest of it to match.
func (p *pane) add(s style, lead, text string) {
	indent := ansi.StringWidth(lead)
	for _, line := range wrap(text, max(2, p.width-indent)) {
		p.lines = append(p.lines, s.paint(lead+line))
		lead = strings.Repeat(" ", indent)
	}
}

func (p *pane) heading(s style, text string) {
	p.lines = append(p.lines, "")
	p.add(s, "", text)
}

// capital raises the first letter of one of sluice's own words.
func capital(word string) string { return strings.ToUpper(word[:1]) + word[1:] }
