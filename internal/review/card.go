package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/internal/rules"
)

// Card is a rule as a reviewer is shown it. Every text is one masked line.
type Card struct {
	ID, Text, Scope, Expires, Why string
	// Said is the person's own wording, if Text is a model's draft.
	Said string
	// Body is the lines of a workflow's procedure.
	Body         []string
	Kind         rules.Kind
	Target       rules.Target
	Status       rules.Status
	Repositories []string
	// Evidence and Counterexamples are newest first.
	Evidence, Counterexamples []Quote
	// Conflicts are the opposite rules that an approval would supersede.
	Conflicts []Conflict
	// Written are the lines of instruction files that say the same or the opposite.
	Written []WrittenLine
	// Standing describes each decision in force.
	Standing []string
}

// Value returns a field as it stands, spelled as a person would type it.
func (c Card) Value(field Field) string {
	return Typed{Text: c.Text, Scope: c.Scope, Target: string(c.Target), Expires: cmp.Or(c.Expires, Never)}[field]
}

// Quote is one observation: what was said or run, and its date, anchor and session.
type Quote struct {
	ID, Text, Where string

	sessionID, turnID string
}

// Conflict is a rule that says the opposite of a card's.
type Conflict struct {
	ID, Text string
	Status   rules.Status
	// Later marks one that was last said after the card's rule was.
	Later bool
}

// Note names the conflicting rule and says how it stands.
func (c Conflict) Note() string {
	when := "earlier"
	if c.Later {
		when = "later"
	}
	return c.ID + ", " + string(c.Status) + ", said " + when
}

// Card returns the rule with this id, with at most maxQuotes of each sort.
func (q *Queue) Card(id string, maxQuotes int) (Card, error) {
	r, err := q.view(id, maxQuotes)
	if err != nil {
		return Card{}, err
	}
	line := plain.OneLine
	c := Card{
		ID: line(r.ID), Text: line(r.Text), Scope: line(r.Scope), Expires: line(r.Expires), Why: line(r.Why),
		Kind: r.Kind, Target: rules.Target(line(string(r.Target))), Status: r.Status,
		Repositories: r.Repositories, Evidence: quotes(r.Evidence), Counterexamples: quotes(r.Counterexamples),
	}
	if r.Draft != "" {
		c.Said, c.Text = c.Text, line(r.Draft)
	}
	for step := range strings.Lines(r.Body) {
		c.Body = append(c.Body, line(step))
	}
	for _, id := range r.Conflicts {
		other, err := q.view(id, 1)
		if err != nil {
			return Card{}, err
		}
		if supersedable(other.Status) {
			c.Conflicts = append(c.Conflicts, Conflict{line(other.ID), line(other.Text), other.Status, saidAfter(other, r)})
		}
	}
	for _, d := range r.Standing {
		c.Standing = append(c.Standing, line(describe(d)))
	}
	if Waits(r.Status) {
		c.Written, err = q.written.Find(r.Scope, c.Text)
	}
	return c, err
}

// view masks a rule, less the parts that a card does not show.
func (q *Queue) view(id string, maxQuotes int) (rules.Rule, error) {
	r, err := q.rules.Find(id)
	if err != nil {
		return r, err
	}
	r.Members, r.History = nil, nil
	r.Evidence, r.Counterexamples = r.Evidence[max(0, len(r.Evidence)-maxQuotes):], r.Counterexamples[max(0, len(r.Counterexamples)-maxQuotes):]
	return q.ws.View(r)
}

func saidAfter(a, b rules.Rule) bool {
	return len(a.Evidence) > 0 && len(b.Evidence) > 0 && a.Evidence[len(a.Evidence)-1].Time.After(b.Evidence[len(b.Evidence)-1].Time)
}

func quotes(observations []*observe.Observation) []Quote {
	var list []Quote
	for _, o := range slices.Backward(observations) {
		a := o.Anchor
		where := fmt.Sprintf("%s %s %s %.7s (%s), %s %.8s",
			o.Time.Local().Format(time.DateOnly), a.Repository, a.Branch, a.Head, a.Source, o.Agent, o.SessionID)
		if !o.Verified {
			where += ", unverified"
		}
		list = append(list, Quote{o.ID, plain.OneLine(o.Quote), plain.OneLine(where), o.SessionID, o.TurnID})
	}
	return list
}

func describe(d rules.Decision) string {
	text := d.At.Local().Format(time.DateOnly) + " " + d.By + ": " + string(d.Action)
	switch {
	case d.SupersededBy != "":
		text += "d by " + d.SupersededBy
	case d.Reason != "":
		text += " (" + d.Reason + ")"
	}
	return text
}
