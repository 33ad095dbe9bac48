package screen

import (
	"fmt"
	"math"

	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/internal/review"
	"github.com/sluice/sluice/internal/rules"
)

// rowLines is the height of a rule in the list. One line of a narrow pane tells too few rules apart.
const rowLines = 2

// listPane returns height lines of the queue, scrolled no further than keeps the cursor in view.
func (s *Screen) listPane(width, height int) []string {
	shown := max(1, height/rowLines)
	s.listTop = max(0, min(max(s.listTop, s.cursor-shown+1), s.cursor, len(s.rows)-shown))
	var lines []string
	for i := s.listTop; i < min(len(s.rows), s.listTop+shown); i++ {
		lines = append(lines, s.listRow(i, width)...)
	}
	return padded(lines, height)
}

func (s *Screen) listRow(i, width int) []string {
	mark, markStyle := s.mark(i)
	pointer, textStyle := " ", normal
	if i == s.cursor {
		pointer, textStyle = ">", reverse
	} else if !s.rows[i].waits() {
		textStyle = faint
	}
	width -= len(">* ")
	text := s.value(i, review.Text)
	first := wrap(text, width)[0]
	rest := plain.OneLine(text[min(len(first), len(text)):])
	return []string{
		pointer + markStyle.paint(mark) + " " + textStyle.paint(fit(first, width)),
		"   " + textStyle.paint(fit(rest, width)),
	}
}

func (s *Screen) mark(i int) (string, style) {
	switch r := s.rows[i]; {
	case r.merged, r.id == s.merging:
		return "=", yellow
	case len(r.draft) > 0:
		return "*", yellow
	case r.status == rules.Approved:
		return "✓", green
	case r.status == rules.Rejected:
		return "✗", red
	case !review.Waits(r.status):
		return "–", faint
	case r.status == rules.Disputed, len(s.card(i).Conflicts) > 0:
		return "!", yellow
	}
	return "·", faint
}

// detailPane returns height lines of the current rule. The last says if there is more.
func (s *Screen) detailPane(width, height int) []string {
	lines, selected := s.detail(width)
	if s.follow {
		s.detailTop, s.follow = selected, false
	}
	if len(lines) <= height || height == 1 {
		s.detailTop = 0
		return padded(lines, height)
	}
	room := height - 1
	s.detailTop = min(s.detailTop, len(lines)-room)
	more := "↑ b goes back"
	if below := len(lines) - room - s.detailTop; below > 0 {
		more = fmt.Sprintf("↓ %d more lines; space scrolls", below)
	}
	return append(padded(lines[s.detailTop:], room), faint.paint(more))
}

// detail puts first what a decision would do, and then the evidence for it.
// It also returns the line at which the selected quote starts.
func (s *Screen) detail(width int) (lines []string, selected int) {
	c, draft, p := s.card(s.cursor), s.rows[s.cursor].draft, pane{width: width}
	p.add(bold, "", s.value(s.cursor, review.Text))
	p.add(faint, "", fmt.Sprintf("%s · %s · %s", c.ID, c.Kind, c.Status))
	if _, edited := draft[review.Text]; edited {
		p.add(yellow, "Was      ", c.Text)
	} else if c.Said != "" {
		p.add(yellow, "Wording  ", "a model's draft; o takes yours")
		p.add(normal, "You said ", c.Said)
	}
	for _, step := range c.Body {
		p.add(normal, "| ", step)
	}
	for _, field := range []review.Field{review.Scope, review.Expires, review.Target, review.Reason} {
		label, value := fit(capital(string(field)), 9), s.value(s.cursor, field)
		if _, edited := draft[field]; edited {
			p.add(yellow, label, value+" (edited)")
		} else if field == review.Scope || field == review.Expires && value != review.Never {
			p.add(normal, label, value)
		}
	}
	// They come last, where a long list of evidence would hide them.
	if n := len(c.Counterexamples); n > 0 {
		p.add(yellow, "Against  ", fmt.Sprintf("%d, below the evidence", n))
	}
	for _, decision := range c.Standing {
		p.add(normal, "Decided  ", decision)
	}
	for _, line := range c.Written {
		p.heading(yellow, line.String())
	}
	if len(c.Conflicts) > 0 {
		p.heading(yellow, "Conflict: approving this supersedes")
		for _, other := range c.Conflicts {
			p.add(normal, "! ", other.Text)
			p.add(faint, "  ", other.Note())
		}
	}
	p.heading(normal, c.Why)
	s.quote = max(0, min(s.quote, len(c.Evidence)-1))
	if len(c.Evidence) > 0 {
		p.quotes(c.Evidence[:s.quote])
		selected = len(p.lines)
		p.turn(s.context(c.Evidence[s.quote]), c.Evidence[s.quote])
		p.quotes(c.Evidence[s.quote+1:])
	}
	if len(c.Counterexamples) > 0 {
		p.heading(yellow, "Counterexamples")
		p.quotes(c.Counterexamples)
	}
	return p.lines, selected
}

// turn adds the selected quote within its whole turn, after the end of the reply before it.
func (p *pane) turn(context review.Context, quote review.Quote) {
	if context.Reply != "" {
		p.add(faint, "Agent: ", context.Reply)
	}
	p.add(bold, "▶ ", context.Marked(math.MaxInt))
	p.add(faint, "  ", quote.Where)
}

func (p *pane) quotes(quotes []review.Quote) {
	for _, q := range quotes {
		p.add(normal, "> ", q.Text)
		p.add(faint, "  ", q.Where)
	}
}
