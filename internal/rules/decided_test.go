package rules

import (
	"fmt"
	"strings"
	"testing"
)

func approval(id, cites, text, scope, expires string) Decision {
	d := decide(id, Approve, []string{cites})
	d.Text, d.Scope, d.Expires = text, scope, expires
	return d
}

func TestDecisionsMadeApart(t *testing.T) {
	const pnpm, npm, api, web = "use pnpm, not npm", "use npm, not pnpm", "acme/api", "acme/web"
	a := approval("1", "a", pnpm, api, "")
	reject, retire := decide("2", Reject, []string{"b"}), decide("3", Retire, []string{"b"}, "2")
	for name, test := range map[string]struct {
		// b is said nine days after a, which says pnpm.
		b         string
		decisions []Decision
		want      string
	}{
		"opposites approved":                  {npm, []Decision{a, approval("2", "b", npm, api, "")}, "disputed disputed"},
		"opposites approved for two scopes":   {npm, []Decision{a, approval("2", "b", npm, web, "")}, "approved approved"},
		"the opposite has expired":            {npm, []Decision{a, approval("2", "b", npm, api, "2026-03-11")}, "approved expired"},
		"one rule approved in opposite words": {"sign tags", []Decision{a, approval("2", "a", npm, api, "")}, "disputed pending"},
		"one rule approved in two wordings":   {"sign tags", []Decision{a, approval("2", "a", "Use pnpm.", api, "")}, "approved pending"},
		"reworded here and rejected there":    {pnpm, []Decision{reject, approval("3", "a", "Keep one lockfile.", api, "")}, "disputed disputed"},
		"approved in a rejected rule's words": {"sign tags", []Decision{approval("1", "a", "sign tags", api, ""), reject}, "approved rejected"},
		"retired in one of two scopes":        {pnpm, []Decision{a, approval("2", "b", pnpm, web, ""), retire}, "approved retired"},
		"rejected after the approval ran out": {pnpm, []Decision{approval("1", "a", pnpm, api, "2026-03-05"), reject}, "expired rejected"},
		"approved anew, and the old retired": {pnpm, []Decision{
			approval("1", "a", pnpm, api, "2026-03-05"), approval("2", "b", pnpm, api, ""), decide("3", Retire, []string{"a"}, "1"),
		}, "retired approved"},
	} {
		set := build(observations{said("a", 1, pnpm), said("b", 10, test.b)}, test.decisions...)
		equal(t, name, fmt.Sprint(find(t, set, "a").Status, " ", find(t, set, "b").Status), test.want)
	}
}

func TestEvidenceJoinsTheApprovalOfItsRepository(t *testing.T) {
	const text = "use pnpm, not npm"
	set := build(observations{said("a", 1, text), said("b", 2, text, in("acme/web")), said("c", 3, text, in("acme/web")), said("d", 4, text, in("acme/cli"))},
		approval("1", "a", text, "acme/api", ""), approval("2", "b", text, "acme/web", ""))
	equal(t, "the rule of c", find(t, set, "c").ID, "b")
	equal(t, "the note on d", strings.HasSuffix(find(t, set, "d").Why, "It is approved for acme/api only."), true)
}
