package hook

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sluice/sluice/internal/agent"
	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/contextrepo"
	"github.com/sluice/sluice/internal/publish"
	"github.com/sluice/sluice/internal/rules"
)

// Session is an agent's session that is starting.
type Session struct {
	Agent *agent.Agent
	// Dir is its working directory, and Checkout the one that holds that, if any.
	Dir      string
	Checkout anchor.Checkout
	// Tier is the highest that the agent may read.
	Tier     contextrepo.Tier
	UserHome string
	Getenv   func(string) string
}

// Limit is how many bytes of context are sure to arrive whole. An agent counts its own framing too.
func (s Session) Limit() int { return s.Agent.Hooks.MaxContext * 19 / 20 }

const rulesHeading = "The user has approved these standing rules. Follow them in this session.\n"

// Rules returns the text that tells the session its rules, in at most limit bytes,
// or "" if it needs none. The rules must be approved and masked. The repository's
// come before the personal ones, and only whole rules are left out.
func (s Session) Rules(approved rules.Set, limit int) string {
	var own, personal rules.Set
	for _, r := range approved {
		switch {
		case !s.mayRead(r):
		case r.Scope == rules.Personal:
			personal = append(personal, r)
		case s.Checkout.Root != "" && s.Checkout.Is(r.Scope):
			own = append(own, r)
		}
	}
	due := slices.Concat(own, personal)
	if len(due) == 0 {
		return ""
	}

	const omission = "\n%d more did not fit here. The user can list them with `sluice rules --status approved`.\n"
	known, omitted := s.loadedInstructions(), 0
	var list strings.Builder
	for _, r := range due {
		line := "- " + publish.SafeLine(r.Text)
		if r.Expires != "" {
			line += " (until " + r.Expires + ")"
		}
		switch key := instructionKey(r.Text); {
		case known[key]:
		case len(rulesHeading)+list.Len()+len(line)+len(omission)+len("\n\n99999") > limit:
			omitted++
		default:
			known[key] = true
			list.WriteString("\n" + line)
		}
	}
	if list.Len() == 0 {
		return ""
	}
	text := rulesHeading + list.String() + "\n"
	if omitted > 0 {
		text += fmt.Sprintf(omission, omitted)
	}
	return text
}

// mayRead leaves out a workflow, which is a skill, a fact about someone else, and a rule of a higher tier.
func (s Session) mayRead(r rules.Rule) bool {
	tier, _ := contextrepo.ParseTier(r.Tier) // an unknown one is private
	return r.Kind != rules.Workflow && (r.About == "" || r.About == contextrepo.Owner) && (r.Tier == "" || !s.Tier.Below(tier))
}
