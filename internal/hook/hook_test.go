package hook_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"github.com/sluice/sluice/internal/agent"
	"github.com/sluice/sluice/internal/contextrepo"
	"github.com/sluice/sluice/internal/hook"
	"github.com/sluice/sluice/internal/rules"
)

func session(a *agent.Agent, dir string) hook.Session {
	return hook.Session{Agent: a, Dir: dir, Tier: contextrepo.Work, UserHome: dir, Getenv: func(string) string { return "" }}
}

func personal(texts ...string) (set rules.Set) {
	for _, text := range texts {
		set = append(set, rules.Rule{Text: text, Scope: rules.Personal})
	}
	return set
}

func Example() {
	s := session(agent.Claude, "/nowhere")
	fmt.Print(s.Rules(rules.Set{
		{Text: "Use pnpm.", Scope: rules.Personal, Expires: "2027-01-31"},
		{Text: "Of another repository.", Scope: "acme/web"},
		{Text: "Of a higher tier.", Scope: rules.Personal, Tier: "private"},
		{Text: "About someone else.", Scope: rules.Personal, About: "parents"},
		{Text: "A skill.", Scope: rules.Personal, Kind: rules.Workflow},
	}, ""))
	// Output:
	// The user has approved these standing rules. Follow them in this session.
	//
	// - Use pnpm. (until 2027-01-31)
}

func TestRulesThatTheAgentLoadsAreLeftOut(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"AGENTS.md": "# Rules\r\n* use `pnpm`,\r\n  not npm\r\n- Never squash commits.\r\n\r\n<!-- Keep it short. -->\r\n" +
			strings.Repeat("filler ", 5000) + "\n\nWrite tests first.\n",
		"CLAUDE.md": "Write tests first.\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	approved := personal("Use pnpm, not npm.", "Squash commits.", "Keep it short.", "Write tests first.")
	for a, want := range map[*agent.Agent]string{
		agent.Copilot: "\n- Squash commits.\n- Keep it short.\n",
		agent.Claude:  "\n- Use pnpm, not npm.\n- Squash commits.\n- Keep it short.\n",
		agent.Codex:   "\n- Squash commits.\n- Keep it short.\n- Write tests first.\n",
	} {
		if _, got, _ := strings.Cut(session(a, dir).Rules(approved, ""), "\n"); got != want {
			t.Errorf("%s gets %q, want %q", a.Name, got, want)
		}
	}
}

func TestRulesInThePersonsOwnFilesAreLeftOut(t *testing.T) {
	home := filepath.Join(t.TempDir(), "a [home]")
	if err := os.CopyFS(home, fstest.MapFS{
		".claude/CLAUDE.md":                       {Data: []byte("@~/style.md\n")},
		"style.md":                                {Data: []byte("- Imported.\n")},
		".claude/rules/all.md":                    {Data: []byte("- Everywhere.\n")},
		".claude/rules/go.md":                     {Data: []byte("---\npaths: ['*.go']\n---\n- Limited.\n")},
		"api/.claude/rules/team.md":               {Data: []byte("- Team.\n")},
		".copilot/instructions/a.instructions.md": {Data: []byte("- Everywhere.\n")},
		".codex/AGENTS.md":                        {Data: []byte("- Everywhere.\n")},
		".codex/AGENTS.override.md":               {Data: []byte("- Team.\n")},
	}); err != nil {
		t.Fatal(err)
	}
	for a, want := range map[*agent.Agent]string{
		agent.Claude:  "\n- Limited.\n",
		agent.Copilot: "\n- Imported.\n- Limited.\n- Team.\n",
		agent.Codex:   "\n- Imported.\n- Everywhere.\n- Limited.\n",
	} {
		s := session(a, home)
		s.Dir = filepath.Join(home, "api")
		if _, got, _ := strings.Cut(s.Rules(personal("Imported.", "Everywhere.", "Limited.", "Team."), ""), "\n"); got != want {
			t.Errorf("%s gets %q, want %q", a.Name, got, want)
		}
	}
}

func TestTextFitsAndCountsWhatItLeavesOut(t *testing.T) {
	s := session(agent.Codex, t.TempDir())
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfNDistinct(rapid.StringMatching(`[a-zé]{1,60}`), 1, 30, rapid.ID).Draw(t, "rules")
		limit := rapid.IntRange(320, 900).Draw(t, "limit")
		text := s.Rules(personal(texts...), strings.Repeat(" ", s.Limit()-limit))
		omitted := 0
		for _, rule := range texts {
			if !strings.Contains(text, "\n- "+rule+"\n") {
				omitted++
			}
		}
		if len(text) > limit || omitted > 0 && !strings.Contains(text, fmt.Sprintf("\n%d more", omitted)) {
			t.Fatalf("with %d left out, the text is %q", omitted, text)
		}
	})
}
