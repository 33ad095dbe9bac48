package ingest

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func codexRecord(kind, payload string, args ...any) string {
	return fmt.Sprintf(`{"timestamp":"2026-09-07T09:00:00Z","type":%q,"payload":%s}`+"\n", kind, fmt.Sprintf(payload, args...))
}

func codexHeader(origin string) string {
	return codexRecord("session_meta", `{"id":"s1","cwd":"/w",%s,"base_instructions":{"text":"You are an agent."}}`, origin)
}

func codexUserEvent(text string) string {
	return codexRecord("event_msg", `{"type":"user_message","message":%q}`, text)
}

var codexStart = codexHeader(`"source":"cli"`) + codexRecord("event_msg", `{"type":"task_started","turn_id":"0123456789abcdef"}`)

// unmarked returns the user messages that neither a mark nor a source gives to a program.
func unmarked(events []Event) []Event {
	return slices.DeleteFunc(typed(events), func(e Event) bool { return e.Source != "" && e.Source != "human" })
}

func TestCodexCommandArguments(t *testing.T) {
	goal := func(objective, rest string) string {
		return codexRecord("event_msg", `{"type":"thread_goal_updated","goal":{"objective":%q}%s}`, objective, rest)
	}
	review := func(request string) string {
		return codexRecord("event_msg", `{"type":"entered_review_mode",%s}`, request) + codexUserEvent("the reviewer's prompt") +
			codexRecord("event_msg", `{"type":"exited_review_mode"}`)
	}
	goalItem := codexRecord("response_item", `{"type":"message","role":"user","content":[{"text":%q}]}`,
		"<codex_internal_context source=\"user_goal\">\nUser set the goal: \"pass \\\"lint\\\"\"\n</codex_internal_context>")
	events := unmarked(mustRead(t, codexStart,
		review(`"target":{"type":"custom","instructions":"check rounding"}`), review(`"target":{"type":"baseBranch","branch":"main"}`),
		goal("green tests", ""), goal("green tests", ""), codexUserEvent("/goal green tests"),
		goal("the model's own", `,"turnId":"t"`), goal("the model's own", ""),
		goalItem, goal(`pass "lint"`, ""), codexUserEvent("ship it"), goal("ship it", "")))
	wantTexts(t, events, User, "check rounding", "green tests", `pass "lint"`, "ship it")
	if last := ofKind(events, User)[3]; last.ID != "0123456789abcdef#4" {
		t.Errorf("the arguments moved the id of the fourth user message to %s", last.ID)
	}
}

func TestCodexLateAnswers(t *testing.T) {
	ask := codexRecord("response_item", `{"type":"function_call","name":"request_user_input_async","arguments":%q}`,
		`{"questions":[{"title":"Which?","options":["Jest","Mocha"]}]}`)
	reply := func(body string) string {
		return codexUserEvent("<send_user_message_question_reply>\n" + body + "\n</send_user_message_question_reply>")
	}
	events := mustRead(t, codexStart, ask, reply(`[{"question":"Which?","answer":"Jest"},{"answer":"in CI too"}]`),
		reply(`{"answer":"Mocha"}`), reply(`{"answer":"vitest"}`))
	wantTexts(t, unmarked(events), User, "in CI too", "vitest")
}

func TestCodexThreadOrigins(t *testing.T) {
	for origin, want := range map[string][]string{
		`"source":"vscode","thread_source":"user"`:                            {"first", "second"},
		`"source":"vscode","thread_source":"automation"`:                      {"second"},
		`"source":"vscode","thread_source":"agent_created_thread"`:            nil,
		`"source":"vscode","thread_source":"user","originator":"Claude Code"`: nil,
		`"source":"vscode","originator":"codex_python_sdk"`:                   nil,
	} {
		t.Run(origin, func(t *testing.T) {
			wantTexts(t, unmarked(mustRead(t, codexHeader(origin), codexUserEvent("first"), codexUserEvent("second"))), User, want...)
		})
	}
}

func TestATornHeaderDoesNotMakeASubagentAPerson(t *testing.T) {
	header := strings.TrimSpace(codexHeader(`"source":{"subagent":"review"}`))
	for cut := 1; cut < len(header); cut++ {
		wantTexts(t, unmarked(mustRead(t, header[:cut], "\n", codexUserEvent("Survey the code."))), User)
	}
	header, _, _ = strings.Cut(codexHeader(`"source":"cli"`), "agent")
	wantTexts(t, unmarked(mustRead(t, header, "\n", codexUserEvent("Use pnpm."))), User, "Use pnpm.")
}

func TestADetachedCopilotSessionIsASubagents(t *testing.T) {
	start := strings.Replace(copilotStart, `"s1"`, `"s1","detachedFromSpawningParentSessionId":"s0"`, 1)
	wantTexts(t, unmarked(mustRead(t, start, copilotPrompt("Tidy the notes."))), User)
}

func TestSluicesOwnPromptAndItsAnswerAreHeadless(t *testing.T) {
	reply := func(text string) string {
		return fmt.Sprintf(`{"type":"assistant.message","data":{"content":%q}}`+"\n", text)
	}
	events := unmarked(mustRead(t, copilotStart, copilotPrompt("<sluice-observe>\r\nFind the rules."), reply("found"),
		copilotPrompt("what is <sluice-observe>?"), reply("a marker")))
	wantTexts(t, events, User, "what is <sluice-observe>?")
	wantTexts(t, events, Assistant, "a marker")
}

func TestClaudeSenders(t *testing.T) {
	for marks, person := range map[string]bool{
		`"entrypoint":"claude-desktop","promptSource":"sdk","turnOrigin":"sdk"`: true,
		`"entrypoint":"remote_mobile","promptSource":"sdk"`:                     true,
		`"entrypoint":"sdk-cli","promptSource":"sdk","turnOrigin":"human"`:      true,
		`"entrypoint":"sdk-ts","promptSource":"sdk"`:                            false,
		`"entrypoint":"remote_trigger"`:                                         false,
		`"entrypoint":"cli","origin":{"kind":"human"},"turnOrigin":"scheduled"`: false,
		`"entrypoint":"claude-vscode","promptSource":"sdk","turnOrigin":"peer"`: false,
		`"origin":{"kind":"human"},"promptSource":"suggestion_accepted"`:        false,
	} {
		events := mustRead(t, `{"type":"user","sessionId":"s","message":{"content":"x"},`+marks+"}\n")
		if got := len(ofKind(unmarked(events), User)) == 1; got != person {
			t.Errorf("%s: taken for a person's: %v", marks, got)
		}
	}
}

func TestAClaudeWorktreeNamesItsCheckout(t *testing.T) {
	prompt := func(dir string) string {
		return `{"type":"user","sessionId":"s","cwd":"` + dir + `","gitBranch":"b","message":{"content":"x"}}` + "\n"
	}
	state := `{"type":"worktree-state","sessionId":"s","worktreeSession":{"originalCwd":"/r","worktreePath":"/t"}}` + "\n"
	var got []Place
	for _, e := range ofKind(mustRead(t, state, prompt("/t/api"), prompt("/other")), Moved) {
		got = append(got, *e.Place)
	}
	if want := []Place{{Dir: "/t/api", Branch: "b", MainDir: "/r"}, {Dir: "/other", Branch: "b"}}; !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
