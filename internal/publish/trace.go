package publish

import (
	"slices"
	"strings"
	"time"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/workspace"
)

// Trace is a rule's history, masked. Its JSON is that of `sluice trace`.
type Trace struct {
	ID              string        `json:"id"`
	Text            string        `json:"text"`
	Body            string        `json:"body,omitempty"`
	Kind            rules.Kind    `json:"kind"`
	Scope           string        `json:"scope"`
	Target          rules.Target  `json:"target"`
	Status          rules.Status  `json:"status"`
	Expires         string        `json:"expires"`
	About           string        `json:"about,omitempty"`
	Tier            string        `json:"tier,omitempty"`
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
	// Observer is a model's label, or the version of the word rules.
	Observer string `json:"observer"`
	// Answers are those of the models that examined the turn.
	Answers []Answer `json:"answers,omitempty"`
	// Candidate, Turn and TurnText are empty if no stored candidate holds the turn.
	Candidate string `json:"candidate"`
	Turn      int    `json:"turn"`
	TurnText  string `json:"turn_text"`
	// AfterApproval marks a turn that said the rule again. AfterPublication says that it was published at the time.
	AfterApproval    bool `json:"after_approval"`
	AfterPublication bool `json:"after_publication"`
}

// Answer is a model's reading of a turn.
type Answer struct {
	File   string    `json:"file"`
	Model  string    `json:"model"`
	Prompt string    `json:"prompt"`
	At     time.Time `json:"at"`
	// Found says that the model found a rule in the turn.
	Found bool `json:"found"`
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
	About        string       `json:"about,omitempty"`
	Tier         string       `json:"tier,omitempty"`
	Reason       string       `json:"reason,omitempty"`
	SupersededBy string       `json:"superseded_by,omitempty"`
	Replaces     []string     `json:"replaces"`
}

// SaidAgain counts the turns in which the person had to repeat the rule since its approval.
type SaidAgain struct {
	AfterApproval    int `json:"after_approval"`
	AfterPublication int `json:"after_publication"`
}

// TraceOptions says how to trace.
type TraceOptions struct {
	// Limit, if set, keeps so many of the evidence and of the counterexamples: the first and the latest.
	Limit int
	// Getenv finds the agents' home folders.
	Getenv func(string) string
}

// TraceRule follows a rule from its turns to the files that hold it.
func TraceRule(ws *workspace.Workspace, snapshot *workspace.Snapshot, r rules.Rule, o TraceOptions) (*Trace, error) {
	p := &publisher{Snapshot: snapshot, ws: ws, getenv: o.Getenv}
	t := &Trace{
		ID: r.ID, Text: r.Text, Body: r.Body, Kind: r.Kind, Scope: r.Scope, Target: r.Target, Status: r.Status, Expires: r.Expires,
		About: r.About, Tier: r.Tier, Sessions: r.Sessions, Conflicts: append([]string{}, r.Conflicts...), Published: p.places(r),
		Decisions: []Decision{}, Warnings: []string{},
	}
	for _, d := range r.History {
		inForce := slices.ContainsFunc(r.Standing, func(s rules.Decision) bool { return s.ID == d.ID })
		t.Decisions = append(t.Decisions, Decision{
			d.ID, d.Action, d.By, d.At, inForce, d.Text, d.Scope, d.Target, d.Expires, d.About, d.Tier, d.Reason, d.SupersededBy,
			append([]string{}, d.Replaces...),
		})
	}
	againIn := map[string]bool{}
	for _, again := range r.SaidAgain() {
		if !againIn[again.TurnID] {
			againIn[again.TurnID] = true
			t.SaidAgain.AfterApproval++
			if t.wasPublished(again.Time) {
				t.SaidAgain.AfterPublication++
			}
		}
	}
	t.Evidence = p.observations(t, FirstAndLatest(r.Evidence, o.Limit), againIn)
	t.Counterexamples = p.observations(t, FirstAndLatest(r.Counterexamples, o.Limit), nil)
	return workspace.Masked(ws.Scanner, t)
}

// FirstAndLatest shortens a list to limit items, unless that is 0. One item is the latest.
func FirstAndLatest[T any](list []T, limit int) []T {
	if limit == 0 || len(list) <= limit {
		return list
	}
	first := min(1, limit-1)
	return slices.Concat(list[:first], list[len(list)-limit+first:])
}

func (t *Trace) wasPublished(at time.Time) bool {
	return slices.ContainsFunc(t.Published, func(place Place) bool {
		return at.After(place.Since) && (place.Until.IsZero() || at.Before(place.Until))
	})
}

func (p *publisher) observations(t *Trace, list []*observe.Observation, againIn map[string]bool) []Observation {
	traced := make([]Observation, len(list))
	for i, o := range list {
		traced[i] = Observation{
			ID: o.ID, Kind: o.Kind, SessionID: o.SessionID, TurnID: o.TurnID, Agent: o.Agent, Verified: o.Verified, Quote: o.Quote,
			Time: o.Time, Repository: o.Anchor.Repository, Branch: o.Anchor.Branch, Head: o.Anchor.Head, AnchorSource: o.Anchor.Source,
			Observer: o.Observer, AfterApproval: againIn[o.TurnID], AfterPublication: t.wasPublished(o.Time),
		}
		if o.Kind != observe.Habit {
			p.findTurn(&traced[i])
			p.findAnswers(&traced[i])
		}
	}
	return traced
}

func (p *publisher) findTurn(o *Observation) {
	for _, turn := range p.Transcript(o.SessionID).Turns {
		if turn.ID == o.TurnID {
			o.Candidate, o.Turn, o.TurnText = p.ws.Store.Path(turn.Candidate.Name), int(turn.Number), turn.Whole()
		}
	}
}

func (p *publisher) findAnswers(o *Observation) {
	for _, name := range p.SessionFiles(o.SessionID) {
		if !strings.HasPrefix(name, store.AnswerKind.Dir+"/") {
			continue
		}
		// A file that cannot be read is among the snapshot's problems already.
		if a, err := store.AnswerKind.Read(p.ws.Store, name); err == nil && slices.Contains(a.Turns, o.TurnID) {
			found := slices.ContainsFunc(a.Observations, func(found observe.Observation) bool { return found.TurnID == o.TurnID })
			o.Answers = append(o.Answers, Answer{p.ws.Store.Path(name), a.Model, a.Prompt, a.At, found})
		}
	}
}
