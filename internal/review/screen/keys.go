package screen

import (
	"errors"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/sluice/sluice/internal/review"
	"github.com/sluice/sluice/internal/rules"
)

// binding is one thing that keys do on the queue. Enter is in none.
type binding struct {
	keys []string
	// label and help make its line of the help. One without a label shares the line before.
	label, help string
	do          func(*Screen)
}

func bindings() []binding {
	edit := func(field review.Field) func(*Screen) { return func(s *Screen) { s.edit(field) } }
	return []binding{
		{[]string{"a"}, "a", "approve the rule as it is shown", func(s *Screen) { s.decide(rules.Approve) }},
		{[]string{"r"}, "r", "reject it, and its rewordings", func(s *Screen) { s.decide(rules.Reject) }},
		{[]string{"s"}, "s", "skip it; it stays in the queue", (*Screen).skip},
		{[]string{"u"}, "u", "undo the last decision", (*Screen).undo},
		{[]string{"e"}, "e", "edit the wording", edit(review.Text)},
		{[]string{"c"}, "c", "change the scope", edit(review.Scope)},
		{[]string{"x"}, "x", "set the last day", edit(review.Expires)},
		{[]string{"t"}, "t", "choose the target", edit(review.Target)},
		{[]string{"w"}, "w", "note why, for the ledger", edit(review.Reason)},
		{[]string{"o"}, "o", "use your own words in place of a model's draft", (*Screen).ownWords},
		{[]string{"m"}, "m", "merge: press it here, then on the other rule", (*Screen).merge},
		{[]string{"n", "tab"}, "n p", "select a quote, and see its whole turn", func(s *Screen) { s.selectQuote(1) }},
		{[]string{"p", "shift+tab"}, "", "", func(s *Screen) { s.selectQuote(-1) }},
		{[]string{"d"}, "d", "detach the selected quote from the rule", (*Screen).detach},
		{[]string{"up", "k"}, "↑ ↓ k j", "move in the queue", func(s *Screen) { s.move(s.cursor - 1) }},
		{[]string{"down", "j"}, "", "", func(s *Screen) { s.move(s.cursor + 1) }},
		{[]string{"home", "g"}, "g G", "go to the first or last rule", func(s *Screen) { s.move(0) }},
		{[]string{"end", "G"}, "", "", func(s *Screen) { s.move(len(s.rows) - 1) }},
		{[]string{"space", "pgdown", "ctrl+d"}, "space b", "scroll the evidence", func(s *Screen) { s.scroll(1) }},
		{[]string{"b", "pgup", "ctrl+u"}, "", "", func(s *Screen) { s.scroll(-1) }},
		{[]string{"?"}, "?", "show this help", func(s *Screen) { s.helping, s.helpTop = true, 0 }},
	}
}

func (s *Screen) press(msg tea.KeyPressMsg) tea.Cmd {
	key, warned := msg.String(), s.leaving
	s.notice, s.leaving = notice{}, false
	switch {
	case key == "ctrl+c":
		return tea.Quit
	case s.editor != nil:
		s.pressInEditor(msg)
	case s.helping:
		// The rule is hidden, so this key must not decide on it.
		s.helpTop += s.bodyHeight()
		s.helping = s.helpTop < len(help(s.width))
	case key == "q" && !warned && slices.ContainsFunc(s.rows, func(r row) bool { return len(r.draft) > 0 }):
		s.leaving = true
		s.notice = notice{"An edit (*) is saved only with a decision. Press q again to drop it and quit.", yellow}
	case key == "q":
		return tea.Quit
	case key == "esc":
		s.merging = ""
	case s.merging != "" && slices.Contains([]string{"a", "r", "d", "u"}, key):
		s.notice = notice{"Finish or cancel the merge first.", yellow}
	case key == "enter":
		s.notice = notice{"Enter decides nothing. Press a to approve or r to reject.", normal}
	case msg.IsRepeat && (key == "a" || key == "r" || key == "d" || key == "m"):
		// A key that is held down would decide on rules that nobody read.
	default:
		for _, b := range bindings() {
			if slices.Contains(b.keys, key) {
				b.do(s)
			}
		}
	}
	return nil
}

func (s *Screen) move(to int) {
	if to = max(0, min(to, len(s.rows)-1)); to != s.cursor {
		s.cursor, s.detailTop, s.quote = to, 0, 0
	}
}

// scroll moves the evidence by a page, less two lines of overlap. View finds its end.
func (s *Screen) scroll(pages int) {
	s.detailTop = max(0, s.detailTop+pages*max(1, s.bodyHeight()-3))
}

// advance moves to the next rule that waits, going round, and reports whether there is one.
func (s *Screen) advance() bool {
	for step := 1; step < len(s.rows); step++ {
		if i := (s.cursor + step) % len(s.rows); s.rows[i].waits() {
			s.move(i)
			return true
		}
	}
	return false
}

func (s *Screen) skip() {
	from := s.cursor
	switch {
	case !s.advance():
		s.notice = notice{"No other rule is waiting. Press q to quit.", normal}
	case s.cursor < from:
		s.notice = notice{"Back at the first rule that you skipped. Press q to leave them for later.", yellow}
	}
}

func (s *Screen) edit(field review.Field) {
	choices := map[review.Field][]string{
		review.Scope: s.scopeChoices(), review.Target: review.Targets(), review.Expires: {review.Never, "7d", "30d", "90d"},
	}
	s.editor = newEditor(field, s.value(s.cursor, field), choices[field])
}

// scopeChoices puts personal and the rule's own repositories before the others.
func (s *Screen) scopeChoices() []string {
	choices := []string{rules.Personal}
	for _, scope := range slices.Concat(s.card(s.cursor).Repositories, s.queue.Scopes) {
		if checked, err := s.reviewer.Check(review.Scope, scope); err == nil && !slices.Contains(choices, checked) {
			choices = append(choices, checked)
		}
	}
	return choices
}

func (s *Screen) pressInEditor(msg tea.KeyPressMsg) {
	switch msg.String() {
	case "esc":
		s.editor = nil
	case "enter":
		s.keep(s.editor.field, s.editor.text())
	default:
		s.editor.press(msg)
	}
}

// keep puts an edit in the draft. If it is refused, the editor stays open.
func (s *Screen) keep(field review.Field, text string) {
	r := &s.rows[s.cursor]
	value, err := s.reviewer.Check(field, text)
	if err == nil && field == review.Expires && review.Past(value, s.reviewer.Now()) {
		err = errors.New("that day is in the past")
	}
	if err != nil {
		s.fail("Not kept", err)
		return
	}
	s.editor, s.detailTop = nil, 0
	if value == s.card(s.cursor).Value(field) {
		delete(r.draft, field)
		return
	}
	if r.draft == nil {
		r.draft = review.Typed{}
	}
	r.draft[field] = value
	s.notice = notice{"Not saved yet. Press a to approve the rule as it is shown.", yellow}
	if field == review.Reason {
		s.notice.text = "Not saved yet. Press r or a to decide with this note."
	}
}
