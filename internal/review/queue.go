package review

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/redact"
)

// Queue is one reading of the store, for a person to look at.
type Queue struct {
	// Waiting are the ids of the disputed and pending rules, best first.
	Waiting []string
	// Fewer counts the rules that were said in too few sessions to be listed.
	Fewer int
	// Scopes are personal, then every repository that a rule knows.
	Scopes []string
	Seen   Seen

	rules   rules.Set
	scanner *redact.Scanner
}

// Queue reads the rules that reach minSessions and wait for a decision.
func (d *Desk) Queue(minSessions int) (*Queue, error) {
	p, err := d.read()
	if err != nil {
		return nil, err
	}
	listed, fewer := p.rules.Listed(minSessions)
	q := &Queue{Fewer: fewer, Scopes: scopes(p.rules), Seen: seenIn(p.rules), rules: p.rules, scanner: d.Scanner}
	for i := range listed {
		if Waits(listed[i].Status) {
			q.Waiting = append(q.Waiting, listed[i].ID)
		}
	}
	return q, nil
}

// Waits reports whether a rule with this status needs a decision.
func Waits(s rules.Status) bool { return s == rules.Pending || s == rules.Disputed }

// inPlay reports whether approving a rule's opposite supersedes it.
func inPlay(s rules.Status) bool { return Waits(s) || s == rules.Approved }

// Card is a rule made fit to show. Every text is one clean line that today's
// secret rules have scanned, since a store can come from another machine.
type Card struct {
	ID, Text, Scope, Expires, Why string
	Kind                          rules.Kind
	Target                        rules.Target
	Status                        rules.Status
	Repositories                  []string
	// Evidence and Counterexamples are newest first.
	Evidence, Counterexamples []Quote
	// Conflicts are the opposite rules that an approval would supersede.
	Conflicts []Conflict
	// Standing describes each decision in force.
	Standing []string
}

// Value returns a field as it stands, spelled as a person would type it.
func (c Card) Value(field Field) string {
	return Typed{Text: c.Text, Scope: c.Scope, Target: string(c.Target), Expires: cmp.Or(c.Expires, Never)}[field]
}

// Quote is one observation: what was said or run, and its date, anchor and session.
type Quote struct{ Text, Where string }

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

// Status returns how the rule with this id stands, or "" if it is gone.
func (q *Queue) Status(id string) rules.Status {
	r, _ := q.rules.Find(id)
	return r.Status
}

// Card returns the rule with this id, with at most maxQuotes of each sort.
func (q *Queue) Card(id string, maxQuotes int) (Card, error) {
	r, err := q.rules.Find(id)
	if err != nil {
		return Card{}, err
	}
	c := Card{
		ID: r.ID, Text: r.Text, Scope: r.Scope, Expires: r.Expires, Why: r.Why, Kind: r.Kind, Target: r.Target, Status: r.Status,
		Repositories: slices.Clone(r.Repositories), Evidence: quotes(r.Evidence, maxQuotes), Counterexamples: quotes(r.Counterexamples, maxQuotes),
	}
	for _, other := range r.Conflicts {
		if o, err := q.rules.Find(other); err == nil && inPlay(o.Status) {
			c.Conflicts = append(c.Conflicts, Conflict{ID: o.ID, Text: o.Text, Status: o.Status, Later: saidAfter(o, r)})
		}
	}
	for _, d := range r.Standing {
		c.Standing = append(c.Standing, describe(d))
	}
	return c, c.mask(q.scanner)
}

func saidAfter(a, b rules.Rule) bool {
	return len(a.Evidence) > 0 && len(b.Evidence) > 0 && a.Evidence[len(a.Evidence)-1].Time.After(b.Evidence[len(b.Evidence)-1].Time)
}

func quotes(observations []observe.Observation, most int) []Quote {
	var list []Quote
	for _, o := range slices.Backward(observations[max(0, len(observations)-most):]) {
		a := o.Anchor
		q := Quote{o.Quote, fmt.Sprintf("%s %s %s %.7s (%s), %s %.8s",
			o.Time.Local().Format(time.DateOnly), a.Repository, a.Branch, a.Head, a.Source, o.Agent, o.SessionID)}
		if !o.Verified {
			q.Where += ", unverified"
		}
		list = append(list, q)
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

func (c *Card) mask(scanner *redact.Scanner) error {
	texts := []*string{&c.ID, &c.Text, &c.Scope, &c.Expires, &c.Why, (*string)(&c.Target)}
	for _, list := range [][]Quote{c.Evidence, c.Counterexamples} {
		for i := range list {
			texts = append(texts, &list[i].Text, &list[i].Where)
		}
	}
	for i := range c.Conflicts {
		texts = append(texts, &c.Conflicts[i].ID, &c.Conflicts[i].Text)
	}
	for i := range c.Standing {
		texts = append(texts, &c.Standing[i])
	}
	for i := range c.Repositories {
		texts = append(texts, &c.Repositories[i])
	}
	err := scanner.Mask(texts...)
	for _, text := range texts {
		*text = OneLine(*text)
	}
	return err
}
