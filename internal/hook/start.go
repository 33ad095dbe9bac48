package hook

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sluice/sluice/internal/agent"
	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/contextrepo"
	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/internal/publish"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/redact"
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

const contextHeading = "The user's personal context follows. Where two entries disagree, the earlier one holds.\n\n"

// Context returns what always loads of the context repo in dir, at the session's
// tier. It keeps to limit bytes unless the boundaries alone are longer.
func (s Session) Context(dir string, scanner *redact.Scanner, now time.Time, limit int) (string, error) {
	budget := min(contextrepo.DefaultBudget, (limit-len(contextHeading))/plain.BytesPerToken)
	loaded, err := contextrepo.Load(dir, scanner, contextrepo.Request{Tier: s.Tier, Budget: budget, Now: now})
	if err != nil || loaded.Text == "" {
		return "", err
	}
	return contextHeading + loaded.Text + "\n", nil
}

// ContextProblem says why a session would get nothing of the context repo in dir, or "". It is not masked.
func ContextProblem(dir, tier string, scanner *redact.Scanner, now time.Time) string {
	if dir == "" {
		return ""
	}
	request := contextrepo.Request{Tier: cmp.Or(contextrepo.Tier(tier), contextrepo.Private), Now: now}
	switch c, err := contextrepo.Load(dir, scanner, request); {
	case err != nil:
		return err.Error()
	case c.Text == "" && request.Tier != contextrepo.Private:
		return fmt.Sprintf("nothing in %s always loads at the tier %s; a file with no tier is private", dir, tier)
	}
	return ""
}

// Rules returns the text that tells the session its rules, or "" if it needs none.
// It follows the text given, and the two fit in [Session.Limit]. The rules must be
// approved and masked. The repository's come first, and only whole rules are left out.
func (s Session) Rules(approved rules.Set, given string) string {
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
	known, limit, omitted := instructionKeys(append(s.loadedTexts(), given)), s.Limit()-len(given), 0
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
	return r.Kind != rules.Workflow && s.Tier.MayReadRule(r.Tier, r.About)
}
