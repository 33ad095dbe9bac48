package rules

import (
	"time"

	"github.com/sluice/sluice/internal/anchor"
)

// Action is what a person decided.
type Action string

// The actions of a decision.
const (
	Approve Action = "approve"
	Reject  Action = "reject"
	// Retire takes back an approved rule.
	Retire Action = "retire"
	// Supersede records that a conflicting rule was approved in this one's place.
	Supersede Action = "supersede"
	// Undo cancels the decisions it replaces, so that whatever they replaced holds again.
	Undo Action = "undo"
	// Merge makes two rules one. It does not approve or reject either.
	Merge Action = "merge"
	// Detach takes wrong quotes out of a rule. It does not approve or reject the rule.
	Detach Action = "detach"
)

// Decision is one entry of the ledger. It cites observations by id and holds no quote.
type Decision struct {
	// ID is the name of the decision's ledger file, less the extension.
	ID     string `yaml:"-"`
	Action Action `yaml:"action"`
	// Observations are the rule's members when the decision was made. If some are
	// in no observations file, Members lists them all: see [Rule.Cite].
	Observations []string  `yaml:"observations"`
	Members      []string  `yaml:"members,omitempty"`
	By           string    `yaml:"by"`
	At           time.Time `yaml:"at"`

	// Text, Scope, Target and Expires are what an approval approved.
	Text    string `yaml:"text,omitempty"`
	Scope   string `yaml:"scope,omitempty"`
	Target  Target `yaml:"target,omitempty"`
	Expires string `yaml:"expires,omitempty"`
	// About and Tier say whom an approved rule concerns and who may read it.
	About string `yaml:"about,omitempty"`
	Tier  string `yaml:"tier,omitempty"`
	// Body is the procedure of an approved workflow, as Markdown.
	Body string `yaml:"body,omitempty"`
	// Habit keeps an approved habit one, once its sessions are forgotten.
	Habit Order `yaml:"habit,omitempty"`

	// Merged are the members of the rule that a Merge joins to this one.
	Merged []string `yaml:"merged,omitempty"`
	// Detached are the observations that a Detach takes out of this rule.
	Detached []string `yaml:"detached,omitempty"`

	Reason string `yaml:"reason,omitempty"`
	// Replaces lists the decisions that this one knew of. Clocks settle nothing.
	Replaces []string `yaml:"replaces,omitempty"`
	// SupersededBy is the id of the rule that was approved instead.
	SupersededBy string `yaml:"superseded_by,omitempty"`
	// Origin is set when the person added the rule from a turn that the miner
	// passed over, and when no member is in an observations file. It stands in for
	// the one observation that Observations then names.
	Origin *Origin `yaml:"origin,omitempty"`
}

// Cited returns the members of the rule when the decision was made.
func (d *Decision) Cited() []string {
	if len(d.Members) > 0 {
		return d.Members
	}
	return d.Observations
}

// amends reports whether the decision changes what a rule holds, rather than its status.
func (d *Decision) amends() bool { return d.Action == Merge || d.Action == Detach }

// Adds reports whether the person added the rule by hand with this decision.
func (d *Decision) Adds() bool {
	return d.Origin != nil && len(d.Members) == 0 && len(d.Observations) > 0
}

// Origin is the stored turn from which a person added a rule.
type Origin struct {
	SessionID string        `yaml:"session_id"`
	Agent     string        `yaml:"agent"`
	Verified  bool          `yaml:"verified"`
	TurnID    string        `yaml:"turn_id"`
	Time      time.Time     `yaml:"time"`
	Anchor    anchor.Anchor `yaml:",inline"`
}
