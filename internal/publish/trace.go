package publish

import (
	"slices"
	"time"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/workspace"
)

// Trace is a rule's history, masked. Its JSON is that of `sluice trace`.
type Trace struct {
	ID              string        `json:"id"`
	Text            string        `json:"text"`
	Kind            rules.Kind    `json:"kind"`
	Scope           string        `json:"scope"`
	Target          rules.Target  `json:"target"`
	Status          rules.Status  `json:"status"`
	Expires         string        `json:"expires"`
	Sessions        int           `json:"sessions"`
	Conflicts       []string      `json:"conflicts"`
	Evidence        []Observation `json:"evidence"`
	Counterexamples []Observation `json:"counterexamples"`
	Decisions       []Decision    `json:"decisions"`
	Published       []Place       `json:"published"`
	SaidAgain       SaidAgain     `json:"said_again"`
	Warnings        []string      `json:"warnings"`
}

// Observation is a piece of evidence, and the turn that it was made in.
type Observation struct {
	ID           string        `json:"id"`
	Kind         observe.Kind  `json:"kind"`
	SessionID    string        `json:"session_id"`
	TurnID       string        `json:"turn_id"`
	Agent        string        `json:"agent"`
	Verified     bool          `json:"verified"`
	Quote        string        `json:"quote"`
	Time         time.Time     `json:"time"`
	Repository   string        `json:"repository"`
	Branch       string        `json:"branch"`
	Head         string        `json:"head"`
	AnchorSource anchor.Source `json:"anchor_source"`
	// Candidate, Turn and TurnText are empty if no stored candidate holds the turn.
	Candidate string `json:"candidate"`
	Turn      int    `json:"turn"`
	TurnText  string `json:"turn_text"`
	// AfterApproval and AfterPublication say what held at the time.
	AfterApproval    bool `json:"after_approval"`
	AfterPublication bool `json:"after_publication"`
}

// Decision is one of a rule's decisions.
type Decision struct {
	ID           string       `json:"id"`
	Action       rules.Action `json:"action"`
	By           string       `json:"by"`
	At           time.Time    `json:"at"`
	InForce      bool         `json:"in_force"`
	Text         string       `json:"text,omitempty"`
	Scope        string       `json:"scope,omitempty"`
	Target       rules.Target `json:"target,omitempty"`
	Expires      string       `json:"expires,omitempty"`
	Reason       string       `json:"reason,omitempty"`
	SupersededBy string       `json:"superseded_by,omitempty"`
	Replaces     []string     `json:"replaces"`
}

// SaidAgain counts the turns in which the person had to repeat the rule.
type SaidAgain struct {
	AfterApproval    int `json:"after_approval"`
	AfterPublication int `json:"after_publication"`
}

// TraceRule follows a rule from its turns to the files that hold it.
func TraceRule(ws *workspace.Workspace, snapshot *workspace.Snapshot, r rules.Rule) (*Trace, error) {
	p := &publisher{Snapshot: snapshot, ws: ws}
	t := &Trace{
		ID: r.ID, Text: r.Text, Kind: r.Kind, Scope: r.Scope, Target: r.Target, Status: r.Status, Expires: r.Expires,
		Sessions: r.Sessions, Conflicts: append([]string{}, r.Conflicts...), Published: p.places(r),
		Decisions: []Decision{}, Warnings: []string{},
	}
	for _, d := range r.History {
		inForce := slices.ContainsFunc(r.Standing, func(s rules.Decision) bool { return s.ID == d.ID })
		t.Decisions = append(t.Decisions, Decision{
			d.ID, d.Action, d.By, d.At, inForce, d.Text, d.Scope, d.Target, d.Expires, d.Reason, d.SupersededBy,
			append([]string{}, d.Replaces...),
		})
	}
	t.Evidence, t.Counterexamples = p.observations(t, r, r.Evidence), p.observations(t, r, r.Counterexamples)
	for _, o := range t.Evidence {
		// A habit that goes on is a rule that works.
		if o.Kind != observe.Habit && o.AfterApproval {
			t.SaidAgain.AfterApproval++
			if o.AfterPublication {
				t.SaidAgain.AfterPublication++
			}
		}
	}
	return workspace.Masked(ws.Scanner, t)
}

func (p *publisher) observations(t *Trace, r rules.Rule, list []observe.Observation) []Observation {
	traced := make([]Observation, len(list))
	for i, o := range list {
		traced[i] = Observation{
			ID: o.ID, Kind: o.Kind, SessionID: o.SessionID, TurnID: o.TurnID, Agent: o.Agent, Verified: o.Verified, Quote: o.Quote,
			Time: o.Time, Repository: o.Anchor.Repository, Branch: o.Anchor.Branch, Head: o.Anchor.Head, AnchorSource: o.Anchor.Source,
			AfterApproval: approvedAt(r.History, o.Time),
			AfterPublication: slices.ContainsFunc(t.Published, func(place Place) bool {
				return o.Time.After(place.Since) && (place.Until.IsZero() || o.Time.Before(place.Until))
			}),
		}
		if o.Kind != observe.Habit {
			p.findTurn(&traced[i])
		}
	}
	return traced
}

// approvedAt reports whether the last decision before a time, of those that
// were never undone, was an approval.
func approvedAt(history []rules.Decision, at time.Time) bool {
	undone := map[string]bool{}
	for _, d := range slices.Backward(history) {
		switch {
		case undone[d.ID]:
		case d.Action == rules.Undo:
			for _, id := range d.Replaces {
				undone[id] = true
			}
		case d.At.Before(at):
			return d.Action == rules.Approve
		}
	}
	return false
}

func (p *publisher) findTurn(o *Observation) {
	for _, turn := range p.Transcript(o.SessionID).Turns {
		if turn.ID == o.TurnID {
			o.Candidate, o.Turn, o.TurnText = p.ws.Store.Path(turn.Candidate.Name), turn.Number, turn.Whole()
		}
	}
}
