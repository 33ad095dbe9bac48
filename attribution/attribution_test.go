package attribution

import (
	"fmt"
	"os"
	"regexp"
	"testing"

	"pgregory.net/rapid"

	"github.com/sluice/sluice/ingest"
)

func Example() {
	for _, e := range []ingest.Event{
		{Kind: ingest.User, Format: ingest.Copilot, ID: "e1", Text: "Use pnpm.", Marks: ingest.TaskID},
		{Kind: ingest.User, Format: ingest.Copilot, ID: "e2", Text: "Tag first.", Source: "skill-release"},
	} {
		verdict := Judge(e)
		fmt.Printf("kept %q, dropped by %q\n", verdict.Text, verdict.Rule)
	}
	// Output:
	// kept "Use pnpm.", dropped by ""
	// kept "", dropped by "copilot-generated-source"
}

// example is an event that a rule acts on. It takes its kind and format from the
// rule, and has an id unless it says otherwise.
type example struct {
	text, source string
	marks        ingest.Marks
	noID         bool
	// kept is what a rule that trims must leave.
	kept string
}

var examples = map[string][]example{
	"subagent-prompt": {{text: "Survey the code.", marks: ingest.Subagent}},
	"tool-nested":     {{text: "Found it.", marks: ingest.Nested | ingest.Subagent}},
	"subagent-reply":  {{text: "Found it.", marks: ingest.Subagent}},
	"headless":        {{text: "Label the issues.", marks: ingest.Headless}},
	"malformed":       {{marks: ingest.Malformed}},
	"flagged-context": {{text: "x", marks: ingest.Meta}, {text: "x", marks: ingest.Summary}, {text: "x", marks: ingest.Plan}, {text: "x", marks: ingest.Review}},
	"flagged-reply":   {{text: "No response requested.", marks: ingest.Meta}},
	"unsent":          {{text: "wait", marks: ingest.Unsent}},
	"canned-answer": {
		{text: "Decide alone.", marks: ingest.Answer | ingest.Autopilot}, {marks: ingest.Answer | ingest.Unattributed},
		{text: "The user wants to clarify these questions. Ask.", marks: ingest.Answer},
	},
	"picked-choice":            {{marks: ingest.Answer | ingest.Offered}},
	"copilot-task-prompt":      {{text: "x", marks: ingest.TaskID, noID: true}},
	"copilot-task-reply":       {{text: "x", marks: ingest.TaskID, noID: true}},
	"copilot-agent-source":     {{text: "x", source: "agent-7"}},
	"copilot-generated-source": {{text: "x", source: "skill-release"}, {text: "x", source: "schedule-1"}},
	"copilot-unknown-source":   {{text: "x", source: "voice"}},
	"copilot-injected":         {{text: "Run the linter.", marks: ingest.HookReason}, {text: "x", marks: ingest.Relayed}},
	"copilot-wrapper": {
		{text: "<skill-context name=\"a\">\nTag first.\n</skill-context>"},
		{text: "<system_notification>a</system_notification>\n<system_notification>b</system_notification>"},
		{text: "<skill-context>\nEnd with </skill-context> and stop.\n</skill-context>"},
	},
	"capture-generated":    {{text: "[Scheduled prompt #1]\ncheck the deploy"}},
	"copilot-bare-command": {{text: "Security Review: analyzing for vulnerabilities"}},
	"copilot-command-label": {
		{text: "Review: the fees", marks: ingest.Expanded, kept: "the fees"},
		{text: "Log in first.\n\nResearching: rounding", marks: ingest.Expanded, kept: "rounding"},
		{text: "Review: my notes", kept: "Review: my notes"},
	},
	"claude-sdk":              {{text: "x", source: "sdk"}},
	"claude-generated-source": {{text: "x", source: "task-notification"}},
	"claude-unknown-source":   {{text: "x", source: "oracle"}},
	"claude-context":          {{text: "<ide_selection>x</ide_selection>"}},
	"claude-added-context": {
		{text: "<ide_opened_file>a.go</ide_opened_file> cap it\n<system-reminder>x</system-reminder>", kept: "cap it"},
		{text: "<system-reminder> shows up in my log, why?", kept: "<system-reminder> shows up in my log, why?"},
		{text: "keep them\n\nNote: The user's next message may contain a correction.", marks: ingest.Answer, kept: "keep them"},
	},
	"claude-notice":     {{text: "<task-notification>done</task-notification>\nRead the output file."}},
	"claude-stock-text": {{text: "[Request interrupted by user]"}, {text: "Operation stopped by hook: not now"}},
	"claude-command": {
		{text: "<bash-input>ls</bash-input>"}, {text: "<command-name>/model</command-name><command-args>opus</command-args>"},
		{text: "/model opus", marks: ingest.Queued}, {text: "/team:review"},
		{text: "<command-name>/plan</command-name><command-args>open</command-args>"},
	},
	"claude-command-wrapper": {
		{text: "<command-message>fix</command-message><command-args>only the fees</command-args>", kept: "only the fees"},
		{text: "<command-name>/goal</command-name><command-args>green tests</command-args>", kept: "green tests"},
		{text: "<command-name>/plan</command-name><command-args>add fees</command-args>", kept: "add fees"},
		{text: "<user-memory-input>use tabs</user-memory-input>", kept: "use tabs"},
		{text: "/tmp is full", marks: ingest.Queued, kept: "/tmp is full"},
	},
	"claude-relay":  {{text: "<scheduled-task name=\"a\">\nx\n</scheduled-task>", source: "human"}},
	"import-marker": {{text: "<EXTERNAL SESSION IMPORTED>", marks: ingest.Imported}},
	"import-tool-notes": {
		{text: "[external_agent_tool_result]\nsee [/external_agent_tool_result]\n[/external_agent_tool_result]\n\nkeep it", marks: ingest.Imported, kept: "keep it"},
		{text: "[external unsupported block: image]\n\n<ide_selection>x</ide_selection>\n\nwhy?", marks: ingest.Imported, kept: "why?"},
	},
	"codex-automation-thread": {{text: "x", source: "automation"}},
	"codex-delegation":        {{text: "<codex_delegation><input>x</input></codex_delegation>"}, {text: "<realtime_delegation>x</realtime_delegation>"}},
	"codex-template": {
		{text: "# Context from my IDE setup:\n\n## My request for Codex:\nPLEASE IMPLEMENT THIS PLAN:\n# Fees"},
		{text: "Automation: Digest\nAutomation ID: digest\n\nSum up."}, {text: "<heartbeat>\n<instructions>x</instructions>\n</heartbeat>"},
	},
	"codex-unknown-source": {{text: "x", source: "oracle"}},
	"codex-context":        {{text: "<environment_context>x</environment_context>"}},
	"codex-stock-text":     {{text: "Implement the plan."}},
	"codex-ide-context": {
		{text: "# Context from my IDE setup:\n\n## My request for Codex:\nwhy?", kept: "why?"},
		{text: "# Files pasted by the user:\n\n## My request:\nwhy?", kept: "why?"},
		{text: "Notes\n## My request:\nwhy?", kept: "Notes\n## My request:\nwhy?"},
		{
			text: "# Diff comments:\n\n## Comment 1 (a.go:4)\nFile: a.go\nComment:\nwrap it\n\nand log it\n\n## Comment 2\nComment:\n[P1] A finding\n\n" +
				"## User Comment 3\nComment:\nrename\n\n# In app browser:\n- open\n\n## My request:\nthen push",
			kept: "wrap it\n\nand log it\n\nrename\n\nthen push",
		},
		{
			text: "# Response annotations:\n<response-annotations>\n[{\"text\":\"I mocked it\",\"annotation\":\"no mocks\"}]\n</response-annotations>\n\n## My request:\n",
			kept: "no mocks",
		},
		{text: "<in-app-browser-context source=\"a\">x</in-app-browser-context>\n\n## My request:\nwhy?", kept: "why?"},
		{text: "<TASK>add fees</TASK>", kept: "<TASK>add fees</TASK>"}, {text: "<Modal open={on}>Pay</Modal>", kept: "<Modal open={on}>Pay</Modal>"},
		{text: "# Diff comments:\n\n## Comment 1\nComment: wrap it\n\n## My request:\n", kept: "wrap it"},
		{text: "<div>Pay</div>", kept: "<div>Pay</div>"}, {text: "<task>add fees</task>", kept: "<task>add fees</task>"},
	},
	"unknown-wrapper": {
		{text: "<new_context>x</new_context>", noID: true}, {text: "<nudge at=\"1\">x</nudge>", source: "user"},
		{text: "<new-notice>x</new-notice>\n<other-notice>y</other-notice>"},
		{text: "<Reminder>Sign it.</Reminder>"}, {text: "<NOTICE\tat=\"1\">x</NOTICE>"}, {text: "<ci.result>x</ci.result>\n<context>y</context>"},
		{text: "<a-list><a-list>1</a-list><a-list>2</a-list></a-list>"},
		{text: "<wake-up reason=\"timer\"/>"}, {text: "<new_context>x</new_context>\n<end-mark/>"},
	},
	"copy":         {{text: "x", marks: ingest.Copy}},
	"empty-prompt": {{text: " \n"}},
	"empty-reply":  {{}},
}

func TestTable(t *testing.T) {
	manual, err := os.ReadFile("../docs/attribution.md")
	if err != nil {
		t.Fatal(err)
	}
	if len(examples) != len(table) {
		t.Errorf("%d rules, but examples for %d", len(table), len(examples))
	}
	for _, r := range table {
		t.Run(r.name, func(t *testing.T) {
			outcome := "trimmed"
			if r.reason != "" {
				outcome = "`" + string(r.reason) + "`"
			}
			if !regexp.MustCompile(`(?m)^\| ` + outcome + " .*`" + r.name + "`").Match(manual) {
				t.Errorf("docs/attribution.md lacks the rule in the row for %s", outcome)
			}
			if r.why == "" || len(examples[r.name]) == 0 {
				t.Error("a rule needs a reason and an example")
			}
			for _, x := range examples[r.name] {
				e := ingest.Event{Kind: r.kinds[0], Format: append(r.formats, ingest.Copilot)[0], Text: x.text, Source: x.source, Marks: x.marks}
				if !x.noID {
					e.ID = "e1"
				}
				want := Verdict{Text: x.kept}
				if r.drops != nil {
					want = Verdict{Dropped: r.reason, Rule: r.name, Numbered: r.numbered}
				}
				if got := Judge(e); got != want {
					t.Errorf("%q: got %+v, want %+v", x.text, got, want)
				}
			}
		})
	}
}

var anyFormat = rapid.SampledFrom([]ingest.Format{ingest.Copilot, ingest.Capture, ingest.Claude, ingest.Codex})

func TestAPersonWhoQuotesATagIsStillAPerson(t *testing.T) {
	tags := rapid.SampledFrom([]string{"skill-context", "system_notification", "task-notification", "environment_context", "bash-stdout"})
	rapid.Check(t, func(t *rapid.T) {
		text := fmt.Sprintf(rapid.SampledFrom([]string{"why <%[1]s>?", "<%[1]s> is in the UI", "<%[1]s>a</%[1]s> and <%[1]s>b</%[1]s>, why?", "I see <%[1]s>x</%[1]s>", "<%[1]s>a</%[1]s> should be <%[1]s>b</%[1]s>"}).Draw(t, "form"), tags.Draw(t, "tag"))
		e := ingest.Event{Kind: ingest.User, Format: anyFormat.Draw(t, "format"), Text: text}
		if e.Format == ingest.Claude {
			e.Source = "typed"
		}
		if got := Judge(e); got.Text != text {
			t.Fatalf("%q: got %+v", text, got)
		}
	})
}

func TestMarkedTextIsNeverAPersons(t *testing.T) {
	generated := rapid.SampledFrom([]ingest.Marks{ingest.Subagent, ingest.Nested, ingest.Headless, ingest.Meta, ingest.Summary, ingest.Plan, ingest.Review})
	rapid.Check(t, func(t *rapid.T) {
		e := ingest.Event{
			Kind: ingest.User, Format: anyFormat.Draw(t, "format"), Text: rapid.String().Draw(t, "text"),
			Marks: generated.Draw(t, "mark") | ingest.Marks(rapid.Uint32().Draw(t, "others")), Source: rapid.SampledFrom([]string{"", "user", "human"}).Draw(t, "source"),
		}
		if got := Judge(e); got.Dropped == "" || got.Text != "" {
			t.Fatalf("got %+v", got)
		}
	})
}
