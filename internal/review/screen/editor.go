package screen

import (
	"slices"
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/sluice/sluice/internal/review"
	"github.com/sluice/sluice/redact"
)

// editor edits one line, with the keys of a shell. The Bubbles text input imports a
// clipboard library that searches PATH whenever the binary starts.
type editor struct {
	field review.Field
	// before and after are the text on either side of the cursor.
	before, after string
	// choices are what Tab goes through.
	choices []string
	// fresh is true while a choice stands untouched, and typing replaces it.
	fresh bool
}

func newEditor(field review.Field, text string, choices []string) *editor {
	return &editor{field: field, before: text, choices: choices, fresh: len(choices) > 0}
}

func (e *editor) text() string { return e.before + e.after }

// insert cuts a paste far above the limit of a value, so that Check still refuses it.
func (e *editor) insert(text string) {
	if e.fresh {
		e.before, e.after, e.fresh = "", "", false
	}
	if room := 16*review.MaxChars - len(e.text()); len(text) > room {
		text = strings.ToValidUTF8(text[:max(0, room)], "")
	}
	// Clean keeps a zero-width joiner only after a letter, so it needs the text before.
	e.before = strings.NewReplacer("\n", " ", "\t", " ").Replace(redact.Clean(e.before + text))
}

func (e *editor) press(msg tea.KeyPressMsg) {
	text := e.text()
	left, right := len(e.before)-len(lastCluster(e.before)), len(e.before)+len(firstCluster(e.after))
	wordLeft := strings.LastIndexByte(strings.TrimRight(e.before, " "), ' ') + 1
	wordRight := len(text) - len(strings.TrimLeftFunc(strings.TrimLeft(e.after, " "), func(r rune) bool { return !unicode.IsSpace(r) }))
	// keep leaves the text up to one offset and from another, with the cursor between.
	keep := func(upTo, from int) { e.before, e.after, e.fresh = text[:upTo], text[from:], false }
	switch msg.String() {
	case "left", "ctrl+b":
		keep(left, left)
	case "right", "ctrl+f":
		keep(right, right)
	case "alt+left", "ctrl+left", "alt+b":
		keep(wordLeft, wordLeft)
	case "alt+right", "ctrl+right", "alt+f":
		keep(wordRight, wordRight)
	case "home", "ctrl+a":
		keep(0, 0)
	case "end", "ctrl+e":
		keep(len(text), len(text))
	case "backspace", "ctrl+h":
		keep(left, len(e.before))
	case "delete", "ctrl+d":
		keep(len(e.before), right)
	case "ctrl+w", "alt+backspace":
		keep(wordLeft, len(e.before))
	case "ctrl+u":
		keep(0, len(e.before))
	case "ctrl+k":
		keep(len(e.before), len(text))
	case "tab", "down":
		e.choose(1)
	case "shift+tab", "up":
		e.choose(-1)
	default:
		if msg.Text != "" {
			e.insert(msg.Text)
		}
	}
}

func (e *editor) choose(step int) {
	if n := len(e.choices); n > 0 {
		e.before, e.after, e.fresh = e.choices[(slices.Index(e.choices, e.text())+step+n)%n], "", true
	}
}

// lines breaks the text before a word that does not fit, keeping every space, and says where the cursor is.
func (e *editor) lines(width int) (lines []string, x, y int) {
	line, used := "", 0
	// The space at the end gives the cursor a cell there.
	for text, at := e.text()+" ", 0; at < len(text); {
		cluster, cells := ansi.FirstGraphemeCluster(text[at:], ansi.GraphemeWidth)
		needs := cells
		if at > 0 && text[at-1] == ' ' {
			word, _, _ := strings.Cut(text[at:], " ")
			needs = ansi.StringWidth(word) + 1
		}
		if used > 0 && used+needs > width {
			lines, line, used = append(lines, line), "", 0
		}
		if at <= len(e.before) {
			x, y = used, len(lines)
		}
		line, used, at = line+cluster, used+cells, at+len(cluster)
	}
	return append(lines, line), x, y
}

// firstCluster returns what a person sees as the first character of text.
func firstCluster(text string) string {
	cluster, _ := ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
	return cluster
}

func lastCluster(text string) (cluster string) {
	for ; text != ""; text = text[len(cluster):] {
		cluster = firstCluster(text)
	}
	return cluster
}
