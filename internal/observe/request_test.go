package observe

import (
	"slices"
	"testing"
)

func TestARequestToWriteARuleDownGivesItsWording(t *testing.T) {
	for text, want := range map[string]string{
		"edit the agent guidelines to never reformat untouched lines":         "never reformat untouched lines",
		"can you add something to AGENTS.md about never editing the lockfile": "never editing the lockfile",
		"amend @docs/CLAUDE.md so that a ticket goes with every branch":       "a ticket goes with every branch",
		"add a section in `CLAUDE.md` saying no queries in components":        "no queries in components",
		"add a cursor rule about not using relative imports":                  "not using relative imports",
		"create a rule so that you always check the schema first":             "you always check the schema first",
		"change style.mdc to tell agents not to abbreviate":                   "tell agents not to abbreviate",
	} {
		if found := said(text); !slices.Equal(quotesOf(found), []string{want}) || found[0].Weak {
			t.Errorf("%q: got %+v, want a strong %q", text, found, want)
		}
	}
}

func TestOtherTalkOfRulesGivesNothing(t *testing.T) {
	for _, text := range []string{
		"add the new commands to AGENTS.md",
		"edit the rules so they are shorter",
		"add a rule to the grammar to parse arrays",
		"add a firewall rule so that guests never reach the printer",
		"add a memory limit so that the worker never exceeds 2gb",
		"add a rule so that this never happens",
		"add a rule about [redacted:password] expiring",
	} {
		if found := said(text); len(found) > 0 {
			t.Errorf("%q: got %q", text, quotesOf(found))
		}
	}
}
