// Package screen is the terminal screen of `sluice review`: the ranked queue,
// and beside it the evidence for one rule. Only a decision's own key decides,
// and each decision is in the ledger before the next key is read.
//
// It draws with x/ansi and not Lip Gloss, which probes the terminal, and under
// tmux starts a process, whenever the binary starts.
package screen

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/internal/review"
	"github.com/sluice/sluice/internal/rules"
)

// Screen is one run at the queue.
type Screen struct {
	ctx      context.Context
	reviewer *review.Reviewer
	queue    *review.Queue
	// rows keep their places for the whole run, decided or not.
	rows   []row
	cursor int
	// quote is the selected one of the rule's evidence, and follow asks to scroll to it.
	quote  int
	follow bool
	// merging is the id of the rule that the next m merges into the current one.
	merging string
	// done holds what each decision recorded, for undo.
	done []decided

	width, height int
	// listTop, detailTop and helpTop are the first lines that the panes show.
	listTop, detailTop, helpTop int
	editor                      *editor
	helping                     bool
	// leaving is set by a q that would lose an edit.
	leaving bool
	notice  notice
}

// row is one rule of the queue.
type row struct {
	id     string
	status rules.Status
	// merged says that another row stands for the same rule.
	merged bool
	// contexts holds the turn around each quote that was selected.
	contexts map[int]review.Context
	// card is read when it is first shown, since that scans every quote.
	card *review.Card
	// draft holds the edits that an approval would take.
	draft review.Typed
}

// notice is what the last key did.
type notice struct {
	text  string
	style style
}

// New returns a screen over the rules that wait in queue.
func New(ctx context.Context, reviewer *review.Reviewer, queue *review.Queue) *Screen {
	s := &Screen{ctx: ctx, reviewer: reviewer, width: 80, height: 24}
	for _, id := range queue.Waiting {
		s.rows = append(s.rows, row{id: id})
	}
	s.show(queue)
	return s
}

// Run shows the screen until the person leaves it. The queue must not be empty.
func (s *Screen) Run(in io.Reader, out io.Writer) error {
	_, err := tea.NewProgram(s, tea.WithContext(s.ctx), tea.WithInput(in), tea.WithOutput(out), tea.WithoutSignalHandler()).Run()
	return err
}

// Tally counts rules by status.
type Tally map[rules.Status]int

func (t Tally) String() string {
	parts := []string{fmt.Sprint(t[rules.Pending]+t[rules.Disputed], " waiting")}
	for _, status := range []rules.Status{rules.Approved, rules.Rejected, rules.Superseded} {
		if t[status] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", t[status], status))
		}
	}
	return strings.Join(parts, ", ")
}

// Tally counts the run's rules as they now stand.
func (s *Screen) Tally() Tally {
	tally := Tally{}
	for _, r := range s.rows {
		if !r.merged {
			tally[r.status]++
		}
	}
	return tally
}

// idle arrives once the first frame is drawn.
type idle struct{}

// Init is part of [tea.Model].
func (s *Screen) Init() tea.Cmd {
	return tea.Tick(50*time.Millisecond, func(time.Time) tea.Msg { return idle{} })
}

// Update is part of [tea.Model].
func (s *Screen) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case idle:
		s.queue.Prepare() // while the person reads the first rule
	case tea.WindowSizeMsg:
		if msg.Width > 0 && msg.Height > 0 {
			s.width, s.height = msg.Width, msg.Height
		}
	case tea.PasteMsg:
		s.notice = notice{"Pasted text is ignored here. Press e to edit the wording.", yellow}
		if s.editor != nil {
			s.notice = notice{}
			s.editor.insert(msg.Content)
		}
	case tea.KeyPressMsg:
		return s, s.press(msg)
	}
	return s, nil
}

// show takes a new reading of the store.
func (s *Screen) show(queue *review.Queue) {
	s.queue = queue
	shown := map[string]bool{}
	for i := range s.rows {
		// From the cursor on, so that of two merged rows the current one stays.
		r := &s.rows[(s.cursor+i)%len(s.rows)]
		status, id := queue.Status(r.id)
		r.status, r.merged, r.card, r.contexts = status, shown[id], nil, map[int]review.Context{}
		shown[id] = true
	}
}

func (r row) waits() bool { return review.Waits(r.status) && !r.merged }

// context returns the turn around the selected quote.
func (s *Screen) context(quote review.Quote) review.Context {
	contexts := s.rows[s.cursor].contexts
	if _, read := contexts[s.quote]; !read {
		contexts[s.quote], _ = s.queue.Context(quote) // after an error it is the quote alone
	}
	return contexts[s.quote]
}

// maxQuotes bounds the work of showing a rule that was said very often.
const maxQuotes = 50

// card returns row i's rule. One that cannot be read has only a Why.
func (s *Screen) card(i int) review.Card {
	r := &s.rows[i]
	if r.card == nil {
		c, err := s.queue.Card(r.id, maxQuotes)
		if err != nil {
			c = review.Card{Why: "This rule cannot be shown: " + plain.OneLine(err.Error())}
		}
		r.card = &c
	}
	return *r.card
}

// value returns a field of row i as an approval would take it.
func (s *Screen) value(i int, field review.Field) string {
	if value, edited := s.rows[i].draft[field]; edited {
		return value
	}
	return s.card(i).Value(field)
}
