package screen

import (
	"context"

	"github.com/sluice/sluice/internal/review"
)

// merge remembers the current rule or, if one is remembered, merges that into the current one.
func (s *Screen) merge() {
	from := s.merging
	switch s.merging = ""; from {
	case "":
		s.merging = s.rows[s.cursor].id
	case s.rows[s.cursor].id:
		s.notice = notice{"Nothing was merged.", normal}
	default:
		s.amend("Merged. The two are one rule.", func(ctx context.Context) ([]review.Outcome, error) {
			return s.reviewer.Merge(ctx, s.rows[s.cursor].id, from)
		})
	}
}

// detach takes the selected quote out of the current rule.
func (s *Screen) detach() {
	r, evidence := &s.rows[s.cursor], s.card(s.cursor).Evidence
	if len(evidence) == 0 {
		return
	}
	s.amend("That quote is out of the rule.", func(ctx context.Context) ([]review.Outcome, error) {
		outcomes, err := s.reviewer.Detach(ctx, r.id, evidence[s.quote].ID)
		if err == nil {
			r.id, s.quote = outcomes[0].Rule.ID, max(0, s.quote-1)
		}
		return outcomes, err
	})
}

func (s *Screen) amend(done string, record func(context.Context) ([]review.Outcome, error)) {
	ctx, cancel := context.WithTimeout(s.ctx, lockWait)
	defer cancel()
	before := s.rows[s.cursor]
	outcomes, err := record(ctx)
	if err != nil {
		s.fail("Not saved", err)
	} else if s.notice = (notice{done, green}); outcomes[0].Changed() {
		s.done = append(s.done, decided{s.cursor, before.id, before.draft, outcomes})
	}
	s.reload()
}

// selectQuote moves the selection within the evidence, going round.
func (s *Screen) selectQuote(step int) {
	if n := len(s.card(s.cursor).Evidence); n > 0 {
		s.quote, s.follow = (s.quote+step+n)%n, true
	}
}

// ownWords switches the wording between a model's draft and the person's words.
func (s *Screen) ownWords() {
	r, c := &s.rows[s.cursor], s.card(s.cursor)
	switch {
	case c.Said == "":
		s.notice = notice{"This wording is not a model's draft.", normal}
	case r.draft[review.Text] == c.Said:
		delete(r.draft, review.Text)
	default:
		s.keep(review.Text, c.Said)
	}
}
