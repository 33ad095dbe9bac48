package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sluice/sluice/internal/observe"
)

const (
	// workflowSessions is the fewest sessions in which a procedure can be said to recur.
	workflowSessions = 3
	// workflowSteps is the fewest steps of a procedure.
	workflowSteps = 3
	// maxSummary bounds a workflow's one line, in bytes.
	maxSummary = 160
)

// workflow is a procedure that recurs: a long prompt that is reused, or a chain of habits.
type workflow struct {
	summary, body string
	// why says, after "You", what was done.
	why     string
	members []*member
}

func (g *group) isWorkflow() bool {
	approval := g.approval()
	return g.workflow != nil || approval != nil && approval.Body != "" || len(g.members) > 0 && g.members[0].Kind == observe.Procedure
}

func (m *Mined) findWorkflows() []*workflow {
	workflows := m.corpus.reusedPrompts()
	if w := m.habits.chain; w != nil {
		workflows = append(workflows, w)
	}
	for _, w := range workflows {
		slices.SortFunc(w.members, compareMembers)
		for _, o := range w.members {
			m.byID[o.ID] = o
		}
	}
	return workflows
}

// reusedPrompts finds the long prompts that give several orders, and that are
// reused with no change but to their numbers, such as that of a ticket.
func (c *corpus) reusedPrompts() []*workflow {
	var procedures [][]*text
	places := map[uint64]int{}
	for _, t := range c.texts {
		if t.Procedure == 0 {
			continue
		}
		if _, known := places[t.Procedure]; !known {
			places[t.Procedure], procedures = len(procedures), append(procedures, nil)
		}
		procedures[places[t.Procedure]] = append(procedures[places[t.Procedure]], t)
	}
	var workflows []*workflow
	for _, texts := range procedures {
		var turns []*Turn
		for _, t := range texts {
			turns = append(turns, t.firsts...)
		}
		if len(turns) < workflowSessions {
			continue
		}
		body := strings.TrimSpace(texts[len(texts)-1].turns[0].Text)
		w := &workflow{summary: tidy(strings.TrimLeft(opening(body), "#*- ")), body: body, why: "reused this prompt"}
		for _, turn := range turns {
			w.members = append(w.members, turn.member(observe.NewID(string(observe.Procedure), turn.ID), observe.Procedure, opening(turn.Text)))
		}
		workflows = append(workflows, w)
	}
	return workflows
}

// opening returns a prompt's first sentence, or as many of its words as fit in a summary.
func opening(prompt string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(prompt), "\n")
	if end := strings.Index(line, ". "); end > len("1") {
		line = line[:end]
	}
	if len(line) > maxSummary {
		line = strings.ToValidUTF8(line[:cmp.Or(strings.LastIndexByte(line[:maxSummary], ' ')+1, maxSummary)], "")
	}
	return strings.TrimRight(line, ": \r")
}

// habitChain returns the longest run of steps that most sessions with its first
// two take in order, if it is long enough to be a procedure.
func habitChain(habits []*minedHabit) *workflow {
	var best []*minedHabit
	bestSessions := &sessionSet{}
	for _, start := range habits {
		if !start.recurs() {
			continue
		}
		chain, sessions := []*minedHabit{start}, start.keptIn(nil)
		for {
			next, shared := nextHabit(habits, chain, sessions)
			if next == nil {
				break
			}
			chain, sessions = append(chain, next), shared
		}
		if cmp.Or(cmp.Compare(len(chain), len(best)), cmp.Compare(sessions.size, bestSessions.size)) > 0 {
			best, bestSessions = chain, sessions
		}
	}
	if len(best) < workflowSteps {
		return nil
	}
	steps := []string{best[0].order.First.Phrases().Do}
	for _, h := range best {
		steps = append(steps, h.order.Then.Phrases().Do)
	}
	w := &workflow{summary: "Follow the usual routine: " + strings.Join(steps, ", ") + ".", why: "took these steps in this order"}
	for i, step := range steps {
		w.body += fmt.Sprintf("%d. %s.\n", i+1, capitalize(step))
	}
	taken := map[string]bool{}
	for i, seen := range best[0].rule.Evidence {
		if bestSessions.holds(best[0].sessions[i]) && !taken[seen.SessionID] {
			o := *seen
			taken[o.SessionID] = true
			// The id leaves out the steps, so that a decision holds when the chain grows.
			o.ID, o.Kind, o.First, o.Then = observe.NewID(string(observe.Procedure), o.SessionID), observe.Procedure, "", ""
			w.members = append(w.members, newMember(&o, fromTurn, nil))
		}
	}
	return w
}

// nextHabit returns the habit that continues a chain in the most of its sessions, and those sessions.
func nextHabit(habits, chain []*minedHabit, sessions *sessionSet) (next *minedHabit, shared *sessionSet) {
	for _, h := range habits {
		repeats := func(earlier *minedHabit) bool { return earlier.order.First == h.order.Then }
		if h.order.First != chain[len(chain)-1].order.Then || !h.recurs() || slices.ContainsFunc(chain, repeats) {
			continue
		}
		both := h.keptIn(sessions)
		if both.size < workflowSessions || 3*both.size < 2*sessions.size {
			continue
		}
		// Of two later steps, the one that comes before the other is next.
		precedes := func(other *minedHabit) bool {
			return other.order == Order{h.order.Then, next.order.Then} && other.recurs()
		}
		if next == nil || slices.ContainsFunc(habits, precedes) {
			next, shared = h, both
		}
	}
	return next, shared
}

// placeWorkflows puts each workflow in the decided group that cites it, or else in a new one.
func (r *replay) placeWorkflows() {
	for _, w := range r.workflows {
		g := r.mostOf(w.members, func(g *group, _ int) bool { return g.isWorkflow() })
		if g == nil {
			g = r.newGroup()
		}
		g.workflow = w
		for _, o := range w.members {
			if r.groupOf(o) == nil {
				g.members = append(g.members, o)
			}
		}
	}
}

func (g *group) workflowRule() *Rule {
	r := newRule(Workflow, evidence(g.members))
	if w := g.workflow; w != nil {
		r.Text, r.Body, r.Needs, r.Score = oneLine(w.summary), w.body, workflowSessions, float64(r.Sessions)
		r.Why = "You " + w.why + " in " + plural(r.Sessions, "session") + r.across() + ". Is this a workflow?"
	}
	return r
}

func capitalize(phrase string) string { return strings.ToUpper(phrase[:1]) + phrase[1:] }
