package screen

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/internal/review"
	"github.com/sluice/sluice/internal/rules"
)

// lockWait is how long a key waits for another writer. Saving holds up the
// screen, so that no key is ever applied to a rule that is not the one shown.
const lockWait = time.Second

// decided is one decision of the run, and the edits that went into it.
type decided struct {
	row int
	// id is the row's before the decision.
	id       string
	draft    review.Typed
	outcomes []review.Outcome
}

func (s *Screen) decide(action rules.Action) {
	r := &s.rows[s.cursor]
	typed := review.Typed{}
	if action == rules.Approve {
		// New evidence may have changed the rule since it was drawn.
		for _, field := range []review.Field{review.Text, review.Scope, review.Expires} {
			typed[field] = s.value(s.cursor, field)
		}
		maps.Copy(typed, r.draft)
	} else if reason, given := r.draft[review.Reason]; given {
		typed[review.Reason] = reason
	}
	ctx, cancel := context.WithTimeout(s.ctx, lockWait)
	defer cancel()
	outcomes, err := s.reviewer.Decide(ctx, s.queue.Known, review.Request{ID: r.id, Action: action, Typed: typed})
	if err != nil {
		s.fail("Not saved", err)
		s.reload()
		return
	}
	s.notice = notice{s.summary(outcomes), green}
	if outcomes[0].Changed() || len(outcomes) > 1 {
		s.done = append(s.done, decided{s.cursor, r.id, r.draft, outcomes})
	}
	r.draft = nil
	if s.reload() && !s.advance() {
		s.notice.text += " Nothing is left; q quits."
	}
}

// summary quotes the start of the rule, since the screen has moved on from it.
func (s *Screen) summary(outcomes []review.Outcome) string {
	first := outcomes[0]
	verb := capital(string(first.Rule.Status))
	if !first.Changed() {
		verb = "Already " + string(first.Rule.Status)
	}
	rest := "."
	if len(outcomes) > 1 {
		rest = "; its opposite is superseded."
	}
	if first.UnknownScope {
		rest += " No other rule has that scope."
	}
	text := strings.TrimSuffix(s.value(s.cursor, review.Text), ".")
	return verb + " “" + ansi.Truncate(text, max(20, s.width-44), "…") + "”" + rest
}

func (s *Screen) undo() {
	if len(s.done) == 0 {
		s.notice = notice{"There is nothing to undo in this run.", normal}
		return
	}
	last := s.done[len(s.done)-1]
	ctx, cancel := context.WithTimeout(s.ctx, lockWait)
	defer cancel()
	err := s.reviewer.Undo(ctx, last.outcomes)
	// A decision that was overtaken must not block the undoing of earlier ones.
	if err == nil || errors.Is(err, review.ErrStale) || errors.Is(err, review.ErrFinal) {
		s.done = s.done[:len(s.done)-1]
	}
	if err != nil {
		s.fail("Not undone", err)
	} else {
		s.move(last.row)
		s.rows[last.row].id, s.rows[last.row].draft = last.id, last.draft
		s.notice = notice{fmt.Sprintf("Undone. This rule is %s again.", last.outcomes[0].Was), green}
	}
	s.reload()
}

// reload reads the store again, and reports whether it could.
func (s *Screen) reload() bool {
	queue, err := s.reviewer.QueueAfterDecision()
	if err != nil {
		s.fail("Cannot read the store", err)
		return false
	}
	s.show(queue)
	return true
}

func (s *Screen) fail(what string, err error) {
	message := err.Error()
	if errors.Is(err, context.DeadlineExceeded) {
		message = "another sluice is writing to the store; press the key again"
	}
	masked, _, err := s.reviewer.Scanner.Redact(plain.OneLine(message))
	if err != nil {
		masked = []string{"the secret scanner failed"}
	}
	s.notice = notice{what + ": " + masked[0] + ".", red}
}
