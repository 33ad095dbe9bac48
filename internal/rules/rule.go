// Package rules turns observations, stored turns and decisions into ranked rules.
// [Mine] finds what recurs, and [Mined.Rules] replays the ledger over that. It is
// pure: the same input, in any order, gives the same rules on every machine.
package rules

import (
	"cmp"
	"slices"

	"github.com/sluice/sluice/internal/observe"
)

// Kind tells a rule that was said from one that was only seen.
type Kind string

// The kinds of rule.
const (
	Stated Kind = "stated"
	Habit  Kind = "habit"
	// Workflow is a procedure that recurs. Its Text is one line, and its Body the steps.
	Workflow Kind = "workflow"
)

// Status is where a rule stands with the person.
type Status string

// The statuses of a rule. Only an Approved rule is ever published.
const (
	Pending    Status = "pending"
	Approved   Status = "approved"
	Rejected   Status = "rejected"
	Retired    Status = "retired"
	Superseded Status = "superseded"
	Expired    Status = "expired"
	Disputed   Status = "disputed"
)

// Personal is the scope of a rule that belongs to no one repository.
const Personal = "personal"

// Target is the part of the context repo, or the kind of file, that suits a rule.
type Target string

// The targets. Instructions is a repository's own AGENTS.md or the like; the
// rest are homes in the context repo. Core is only ever suggested.
const (
	Instructions    Target = "instructions"
	CodeWorkflow    Target = "code-workflow"
	ContentWorkflow Target = "content-workflow"
	QualityBar      Target = "quality-bar"
	ToolPreferences Target = "tool-preferences"
	Decisions       Target = "decisions"
	Active          Target = "active"
	Core            Target = "core"
)

// Targets lists every target.
func Targets() []Target {
	return []Target{Instructions, CodeWorkflow, ContentWorkflow, QualityBar, ToolPreferences, Decisions, Active, Core}
}

// Rule is one thing that a person keeps saying or doing.
type Rule struct {
	// ID is the earliest member's.
	ID string
	// Members are the ids of all its observations. Any of them finds the rule.
	// The first is ID, and a decision cites them in this order.
	Members []string
	// Derived are the members that no observations file holds: see [Rule.Cite].
	Derived []string
	// Key is the name that a model most often gave the rule, or empty.
	Key  string
	Text string
	// Draft is a model's wording of a rule that has no approval, or empty.
	Draft string
	// Body is a workflow's procedure, as Markdown.
	Body string
	Kind Kind
	// Habit is zero for a stated rule.
	Habit Order
	// Scope is Personal or a repository.
	Scope  string
	Target Target
	Status Status
	// Expires is the rule's last day (YYYY-MM-DD), if it has one.
	Expires string
	// About and Tier are the approval's, and empty without one.
	About, Tier string
	// Sessions counts the distinct sessions in Evidence. A rule that was added from a checkout may have none.
	Sessions     int
	Repositories []string
	// Why says in a sentence why the rule was proposed.
	Why string
	// Conflicts are the ids of the rules that say the opposite.
	Conflicts []string
	// Later marks the side of a conflict that was said last.
	Later bool
	// Evidence and Counterexamples are oldest first. They are shared, and must not be changed.
	Evidence        []*observe.Observation
	Counterexamples []*observe.Observation
	// History is every decision on the rule, oldest first.
	History []Decision
	// Standing is the part of History that is in force. A new decision replaces it.
	Standing []Decision

	// Needs is the fewest sessions with which the rule is listed, whatever the
	// caller of Listed asks for. It is zero for a plain statement.
	Needs int
	// Score orders rules of one status and kind, highest first.
	Score float64
}

// Wording is what an approval records unless the person edits it.
func (r *Rule) Wording() string { return cmp.Or(r.Draft, r.Text) }

// Approval returns the approval in force that words the rule, or nil.
func (r *Rule) Approval() *Decision { return lastApproval(r.Standing) }

// Cite makes d a decision on the rule. An older release refuses a decision whose
// Observations are not in an observations file, unless it has an Origin, so
// members that were derived from turns or found by a model go in d.Members only.
func (r *Rule) Cite(d *Decision) {
	d.Observations = slices.Clone(r.Members)
	if len(r.Derived) == 0 {
		return
	}
	derived := setOf(r.Derived)
	d.Members = slices.Clone(r.Members)
	d.Observations = slices.DeleteFunc(d.Observations, func(id string) bool { return derived[id] })
	if len(d.Observations) == 0 && len(r.Evidence) > 0 {
		o := r.Evidence[0]
		d.Observations, d.Origin = []string{o.ID}, &Origin{o.SessionID, o.Agent, o.Verified, o.TurnID, o.Time, o.Anchor}
	}
}

func setOf(ids []string) map[string]bool {
	set := make(map[string]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set
}

// SaidAgain returns the evidence that was said after the rule's approval, oldest first.
func (r *Rule) SaidAgain() []*observe.Observation {
	approval := r.Approval()
	if approval == nil || r.Kind != Stated {
		return nil
	}
	cited := setOf(approval.Cited())
	var again []*observe.Observation
	for _, o := range r.Evidence {
		if o.Time.After(approval.At) && !cited[o.ID] {
			again = append(again, o)
		}
	}
	return again
}
