package observer

import (
	"slices"
	"strings"
	"time"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/workspace"
)

// Filter narrows what is sent. The zero value allows all that the settings do.
type Filter struct {
	// Agents are those to whom the turns were said. Empty means any.
	Agents []string
	// Project is a repository.
	Project string
	// Since leaves out earlier turns.
	Since time.Time
}

// scope says whose words may leave the machine, as a turn or as a known rule.
type scope struct {
	Filter
	exclude store.Patterns
}

func (s scope) allowsAgent(agent string) bool {
	return len(s.Agents) == 0 || slices.Contains(s.Agents, agent)
}

func (s scope) allowsRepository(repository string) bool {
	return !s.exclude.Match(repository) && (s.Project == "" || anchor.SameRepository(s.Project, repository))
}

func (s scope) allows(t workspace.Turn) bool {
	return s.allowsAgent(t.Candidate.Agent) && s.allowsRepository(t.Anchor.Repository) && !t.Time.Before(s.Since)
}

// Waiting counts the person's turns that no model has examined. It reads no file
// beyond those of the snapshot.
func Waiting(ws *workspace.Workspace, s *workspace.Snapshot) int {
	within, done, waiting := scope{exclude: ws.Settings.Exclude}, answered(s, anyAnswer, turnsOf), 0
	for _, session := range s.Sessions() {
		for _, t := range session.Turns {
			if waits(t, done) && within.allows(t) {
				waiting++
			}
		}
	}
	return waiting
}

func anyAnswer(*store.Answer) bool { return true }

func turnsOf(a *store.Answer) []string { return a.Turns }

// answered gathers the ids that the matching answers cover.
func answered(s *workspace.Snapshot, match func(*store.Answer) bool, ids func(*store.Answer) []string) map[string]bool {
	done := map[string]bool{}
	answers := s.Files().Answers
	for i := range answers {
		if match(&answers[i]) {
			for _, id := range ids(&answers[i]) {
				done[id] = true
			}
		}
	}
	return done
}

// waits leaves out sluice's own prompts, which an earlier release stored as turns.
func waits(t workspace.Turn, done map[string]bool) bool {
	return t.Role == store.User && !done[t.ID] && t.Text+t.Overflow != "" && !strings.HasPrefix(t.Text, marker)
}

// turn is one of the person's turns, scanned again and ready to be sent.
type turn struct {
	workspace.Turn
	// text is the whole turn, and sent what a model sees of it.
	text, sent string
	// after is the end of the reply before it.
	after string
}

func (t *turn) session() string { return t.Candidate.SessionID }

// observation returns a finding in this turn, as rules are made from it.
func (t *turn) observation(quote, key, model string) observe.Observation {
	return observe.Observation{
		ID: observe.NewID("model", t.ID, quote, key), Kind: observe.Preference, Observer: model,
		SessionID: t.session(), Agent: t.Candidate.Agent, Verified: t.Candidate.Verified,
		TurnID: t.ID, Time: t.Time, Anchor: *t.Anchor, Quote: quote, Key: key, Template: observe.Analyze(t.text).Template,
	}
}

// chooseTurns queues the turns to ask about, and counts those that wait only
// because they were said to another agent.
func (r *run) chooseTurns(s *workspace.Snapshot) error {
	done := answered(s, r.isCurrent, turnsOf)
	anyAgent := scope{Filter{Project: r.Project, Since: r.Since}, r.scope.exclude}
	for _, session := range slices.Backward(s.Sessions()) {
		chosen := map[string]bool{}
		for _, t := range session.Turns {
			switch {
			case !waits(t, done):
			case r.scope.allows(t):
				chosen[t.ID] = true
			case anyAgent.allows(t):
				r.report.OtherAgents++
			}
		}
		if len(chosen) == 0 {
			continue
		}
		turns, err := r.prepare(s.Transcript(session.ID), chosen)
		if err != nil {
			return err
		}
		r.queue = append(r.queue, turns...)
	}
	return nil
}

// isCurrent reports whether an answer spares its turns another call. With Again, only this model's and prompt's does.
func (r *run) isCurrent(a *store.Answer) bool {
	return !r.Again || a.Model == r.Model && a.Prompt == PromptVersion
}

// prepare scans a session's chosen turns with the replies before them, then trims
// them. The order matters: a scanner would not recognise a credential that was cut.
func (r *run) prepare(session workspace.Session, chosen map[string]bool) ([]*turn, error) {
	var turns []*turn
	var texts []*string
	reply := ""
	for _, stored := range session.Turns {
		if chosen[stored.ID] {
			t := &turn{Turn: stored, text: stored.Whole(), after: reply}
			turns, texts = append(turns, t), append(texts, &t.text, &t.after)
		}
		if reply = ""; stored.Role == store.Assistant && r.scope.allowsRepository(stored.Anchor.Repository) {
			reply = stored.Whole()
		}
	}
	if err := r.ws.TurnScanner.Mask(texts...); err != nil {
		return nil, err
	}
	for _, t := range turns {
		t.sent, t.after = trimTurn(t.text), trimReply(t.after)
	}
	return turns, nil
}
