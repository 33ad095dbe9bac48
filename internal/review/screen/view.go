package screen

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/sluice/sluice/internal/review"
)

const (
	// Below minSplit columns there is room for the evidence alone.
	minSplit = 64
	// chrome counts the heading and the two dividers.
	chrome = 3
	// maxEditorLines leaves most of a small screen to the evidence.
	maxEditorLines = 5
)

// View is part of [tea.Model].
func (s *Screen) View() tea.View {
	footer, cursor := s.footer()
	height := s.bodyHeight()
	body, column := s.body(height)
	lines := slices.Concat([]string{s.heading(), s.divider("┬", column)}, body, []string{s.divider("┴", column)}, footer)
	for i, line := range lines {
		lines[i] = strings.TrimRight(fit(line, s.width), " ")
	}
	view := tea.NewView(strings.Join(lines[:min(len(lines), s.height)], "\n"))
	view.AltScreen = true
	if view.Cursor = cursor; cursor != nil {
		cursor.Y += chrome + height
	}
	return view
}

func (s *Screen) bodyHeight() int {
	footer, _ := s.footer()
	return max(1, s.height-chrome-len(footer))
}

// body returns height lines, and the column of the line between the panes, or 0.
func (s *Screen) body(height int) (lines []string, column int) {
	switch {
	case s.helping:
		lines = help(s.width)
		return padded(lines[min(s.helpTop, len(lines)):], height), 0
	case s.width < minSplit:
		return s.detailPane(s.width, height), 0
	}
	width := min(s.width*3/8, 64)
	lines = s.detailPane(min(s.width-width-3, 110), height)
	for i, left := range s.listPane(width, height) {
		lines[i] = fit(left, width) + " " + faint.paint("│") + " " + lines[i]
	}
	return lines, width + 1
}

// padded returns exactly height of the lines.
func padded(lines []string, height int) []string {
	window := make([]string, height)
	copy(window, lines)
	return window
}

func (s *Screen) divider(junction string, column int) string {
	if column == 0 {
		junction = "─"
	}
	return faint.paint(strings.Repeat("─", column) + junction + strings.Repeat("─", s.width-column-1))
}

func (s *Screen) heading() string {
	text := fmt.Sprintf("rule %d of %d  ·  %s", s.cursor+1, len(s.rows), s.Tally())
	if s.width < 80 {
		return text
	}
	return bold.paint("sluice review") + "  " + text
}

// footer returns the lines below the panes and, in the editor, the cursor's place among them.
func (s *Screen) footer() ([]string, *tea.Cursor) {
	p := pane{width: s.width}
	if s.editor == nil {
		p.add(s.notice.style, "", s.notice.text)
		keys := "a approve  r reject  s skip  e edit  m merge  u undo  ↑↓ move  ? help  q quit"
		switch {
		case s.helping && s.helpTop+s.height-chrome-len(p.lines)-1 < len(help(s.width)):
			keys = "any key shows more"
		case s.helping:
			keys = "any key goes back"
		case s.merging != "":
			keys = "move to the rule to merge with, then m  esc cancels"
		case s.width < len([]rune(keys)):
			keys = "a approve  r reject  ? help  q quit"
		}
		return append(p.lines, keys), nil
	}
	label := capital(string(s.editor.field)) + ": "
	lines, x, y := s.editor.lines(max(2, s.width-len(label)))
	top := max(0, y-maxEditorLines+1)
	for i, line := range lines[top:min(len(lines), top+maxEditorLines)] {
		lead := bold.paint(label)
		if i > 0 {
			lead = strings.Repeat(" ", len(label))
		}
		p.lines = append(p.lines, lead+line)
	}
	if s.notice.text != "" {
		p.add(s.notice.style, "", s.notice.text)
	}
	keys := "enter keep  esc cancel  ctrl+w delete a word  ctrl+u clear"
	switch {
	case s.editor.field == review.Expires:
		keys = "enter keep  esc cancel  tab next choice  or type YYYY-MM-DD"
	case len(s.editor.choices) > 0:
		keys = "enter keep  esc cancel  tab next choice  or type one"
	}
	return append(p.lines, keys), tea.NewCursor(len(label)+x, y-top)
}

func help(width int) []string {
	p := pane{width: width}
	for _, b := range bindings() {
		if b.label != "" {
			p.add(normal, "  "+fit(b.label, 9), b.help)
		}
	}
	p.add(normal, "", "A decision is saved at once, and an edit with its decision. q quits.")
	p.add(normal, "", "✓ approved, ✗ rejected, – superseded, ! conflict, = merged, * edited")
	return p.lines
}
