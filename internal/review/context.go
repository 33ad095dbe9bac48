package review

import (
	"slices"
	"strings"

	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/workspace"
)

// replyChars is how much of the end of a reply shows what the person answered.
const replyChars = 200

// Context is where a quote was said. Every text is one masked line.
type Context struct {
	// Reply is the end of the agent's reply before the turn or, if the store cut that off, its start.
	Reply string
	// Before, Quote and After are the whole turn.
	Before, Quote, After string
}

// Marked returns the turn with the quote between « and », and at most so many
// characters on either side. A quote that is the whole turn is not marked.
func (c Context) Marked(most int) string {
	if c.Before+c.After == "" {
		return c.Quote
	}
	return plain.End(c.Before, most) + "«" + c.Quote + "»" + plain.Start(c.After, most)
}

// Context returns the turn that holds a quote. If the store lacks the turn, as
// it does for a command, that is the quote alone.
func (q *Queue) Context(quote Quote) (Context, error) {
	c := Context{Quote: quote.Text}
	turns := q.snapshot.Transcript(quote.sessionID).Turns
	i := slices.IndexFunc(turns, func(t workspace.Turn) bool { return t.ID == quote.turnID && t.Role == store.User })
	if i < 0 {
		return c, nil
	}
	turn, reply, shorten := turns[i].Whole(), "", plain.End
	if i > 0 && turns[i-1].Role == store.Assistant {
		if reply = turns[i-1].Whole(); turns[i-1].Truncated && turns[i-1].Overflow == "" {
			shorten = plain.Start
		}
	}
	if err := q.ws.Scanner.Mask(&turn, &reply); err != nil {
		return c, err
	}
	c.Reply = shorten(plain.OneLine(reply), replyChars)
	if before, after, found := strings.Cut(plain.OneLine(turn), quote.Text); found {
		c.Before, c.After = before, after
	}
	return c, nil
}
