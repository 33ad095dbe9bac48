package ingest

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// typed returns the user messages that carry no mark but those of a typed answer or a queued prompt.
func typed(events []Event) []Event {
	return slices.DeleteFunc(events, func(e Event) bool { return e.Marks&^(Answer|Queued) != 0 })
}

func TestCommands(t *testing.T) {
	for pattern, want := range map[string][]string{
		"copilot/1.0.102-shell": {`printf 'TOOL%s-bang 3 failed\n' OUT`, "sleep 3; echo built"},
		"agents/claude-01-*":    {"go test ./refund/...", "go test -count=1 ./refund/..."},
		"agents/claude-02-*":    nil,
		"agents/claude-04-*":    {"git branch -vv"},
		"agents/codex-01-*":     {"go test ./refund/...", "go test -run Euro ./refund", "go test -count=1 -run Euro ./refund"},
		"agents/codex-02-*":     {"git stash list", "go build ./payout", "go vet ./payout"},
		"agents/codex-03-*":     {"ls migrations"},
		"agents/codex-05-*":     {"git log -1 --oneline"},
	} {
		t.Run(pattern, func(t *testing.T) { wantTexts(t, mustRead(t, recorded(t, pattern)[0]), Command, want...) })
	}
}

func TestRefusalsNameTheirCalls(t *testing.T) {
	for pattern, want := range map[string][]string{
		"copilot/1.0.12-denial": {"touch package-lock.json"},
		"agents/claude-07-*":    {"rm -r migrations/2024", "git push"},
	} {
		events := mustRead(t, recorded(t, pattern)[0])
		refused := slices.DeleteFunc(ofKind(events, Command), func(c Event) bool {
			return !slices.ContainsFunc(ofKind(events, Refused), func(r Event) bool { return r.Call == c.Call })
		})
		wantTexts(t, refused, Command, want...)
	}
}

func TestCopilotAnswers(t *testing.T) {
	ask := func(result string) string {
		return `{"type":"tool.execution_start","data":{"toolCallId":"c","toolName":"ask_user","arguments":{"choices":["No","Redis"]}}}` + "\n" +
			fmt.Sprintf(`{"type":"tool.execution_complete","data":{"toolCallId":"c","success":true,"result":{"content":%q}}}`+"\n", result)
	}
	events := mustRead(t, copilotStart,
		ask("User responded: No, use Valkey"), ask("User responded: No, Redis"), ask("Nobody is here."),
		`{"type":"tool.execution_complete","data":{"toolCallId":"x","success":true,"result":{"content":"User responded: output"}}}`+"\n",
		`{"type":"session.mode_changed","data":{"newMode":"autopilot"}}`+"\n", ask("User responded: decide alone"),
		`{"type":"session.resume","data":{}}`+"\n", ask("User responded: I am back"))
	wantTexts(t, typed(events), User, "No, use Valkey", "I am back")
}

func TestCopilotStopHooks(t *testing.T) {
	stop := func(reason string) string {
		return `{"type":"hook.end","data":{"hookType":"agentStop","output":{"reason":"` + reason + `"}}}` + "\n"
	}
	const reply = `{"type":"assistant.message","data":{"content":"ok"}}` + "\n"
	wantTexts(t, typed(mustRead(t, copilotStart, stop("lint"), copilotPrompt("lint"), copilotPrompt("lint"))), User)
	wantTexts(t, typed(mustRead(t, copilotStart, stop("lint"), reply, stop(""), copilotPrompt("lint"))), User, "lint")
}

func claudeLine(fields string) string {
	return `{"sessionId":"s1","timestamp":"2026-07-13T11:00:00Z",` + fields + "}\n"
}

func TestClaudeAnswers(t *testing.T) {
	answer := func(text string) string {
		return claudeLine(`"type":"user","message":{"content":[{"type":"tool_result","content":"answered"}]},` +
			`"toolUseResult":{"questions":[{"question":"Which?","options":[{"label":"npm"},{"label":"yarn"}]}],"answers":{"Which?":"` + text + `"}}`)
	}
	wantTexts(t, typed(mustRead(t, answer("npm"), answer("npm, yarn"), answer("pnpm, always"))), User, "pnpm, always")
	multiple := strings.Replace(answer("npm, and bun"), `"options"`, `"multiSelect":true,"options"`, 1)
	wantTexts(t, typed(mustRead(t, multiple, answer(`one","And?":"two`))), User, "and bun", "one", "two")
}

func TestClaudeQueue(t *testing.T) {
	queue := func(operation, content string) string {
		return claudeLine(fmt.Sprintf(`"type":"queue-operation","operation":%q,"content":%q`, operation, content))
	}
	prompt := func(text string) string {
		return claudeLine(fmt.Sprintf(`"type":"user","message":{"content":%q}`, text))
	}
	reply := claudeLine(`"type":"assistant","message":{"content":"ok"}`)
	for name, test := range map[string]struct{ log, want []string }{
		"two at once":         {[]string{queue("enqueue", "a"), queue("enqueue", "b"), queue("remove", ""), queue("remove", ""), reply}, []string{"a", "b"}},
		"past a notice":       {[]string{queue("enqueue", "<task-notification>"), queue("enqueue", "a"), queue("remove", ""), reply}, []string{"a"}},
		"a notice went first": {[]string{queue("enqueue", "<task-notification>"), queue("enqueue", "a"), queue("remove", ""), reply, queue("dequeue", ""), prompt("a")}, []string{"a"}},
		"recorded after":      {[]string{queue("enqueue", "a"), queue("remove", ""), prompt("a"), reply}, []string{"a"}},
		"lost to a restart":   {[]string{queue("enqueue", "a"), prompt("b"), reply, queue("enqueue", "c"), queue("remove", ""), reply}, []string{"b", "c"}},
		"not yet delivered":   {[]string{prompt("a"), queue("enqueue", "b"), queue("remove", "")}, []string{"a"}},
	} {
		t.Run(name, func(t *testing.T) { wantTexts(t, typed(mustRead(t, test.log...)), User, test.want...) })
	}
}

const codexMeta = `{"type":"session_meta","payload":{"id":"s1","cwd":"/api","git":{"branch":"main"}}}` + "\n"

func TestCodexAnswers(t *testing.T) {
	events := mustRead(t, codexMeta,
		`{"type":"response_item","payload":{"type":"function_call","name":"request_user_input","call_id":"c"}}`+"\n",
		`{"type":"response_item","payload":{"type":"function_call_output","call_id":"c",`+
			`"output":"{\"answers\":{\"q\":{\"answers\":[\"Redis\",\"user_note: keep it small\"]}}}"}}`+"\n")
	wantTexts(t, typed(events), User, "keep it small")
}

func codexEvent(fields string) string { return `{"type":"event_msg","payload":{` + fields + "}}\n" }

func codexTurnStart(name string) string {
	return codexEvent(`"type":"task_started","turn_id":"0000000000000000` + name + `"`)
}

func codexPrompt(text string) string {
	return codexEvent(`"type":"user_message","message":"` + text + `"`)
}

func TestCodexIDsSurviveALateItem(t *testing.T) {
	late := codexEvent(`"type":"item_completed","turn_id":"0000000000000000a","item":{"type":"Plan"}`)
	events := mustRead(t, codexMeta, codexTurnStart("a"), codexPrompt("1"), codexTurnStart("b"), codexPrompt("2"), late, codexPrompt("3"), codexTurnStart("b"), codexPrompt("4"))
	ids := map[string]bool{}
	for _, e := range ofKind(events, User) {
		ids[e.ID] = true
	}
	if len(ids) != 4 {
		t.Errorf("four prompts have the ids %v", ids)
	}
}

func TestCodexKilledReviewEnds(t *testing.T) {
	events := mustRead(t, codexMeta, codexEvent(`"type":"entered_review_mode"`), codexTurnStart("a"), codexPrompt("Review it."), codexTurnStart("b"), codexPrompt("typed"))
	wantTexts(t, typed(events), User, "typed")
}

func TestCodexForkOfAScriptedRun(t *testing.T) {
	events := mustRead(t,
		`{"type":"session_meta","payload":{"id":"fork","source":"cli","timestamp":"2026-07-13T11:00:00Z"}}`+"\n",
		`{"type":"session_meta","payload":{"id":"parent","source":"exec"}}`+"\n",
		codexEvent(`"type":"task_started","turn_id":"0000000000000000a","started_at":1000`), codexPrompt("scripted"),
		codexTurnStart("b"), codexPrompt("typed"))
	wantTexts(t, typed(events), User, "typed")
}

func TestCodexTornEnvelope(t *testing.T) {
	torn := `{"type":"response_item","payload":{"type":"message","role":"user","content":[{"type":"input_text","text":"context"}]}`
	wantTexts(t, mustRead(t, codexMeta, torn), User)
}

func TestCodexGitFactsStayWithTheirFolder(t *testing.T) {
	context := func(dir string) string { return `{"type":"turn_context","payload":{"cwd":"` + dir + `"}}` + "\n" }
	var got []Place
	for _, e := range ofKind(mustRead(t, codexMeta, context("/api/docs"), context("/api-client")), Moved) {
		got = append(got, *e.Place)
	}
	if want := []Place{{Dir: "/api", Branch: "main"}, {Dir: "/api/docs", Branch: "main"}, {Dir: "/api-client"}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestCodexReplayKeepsItsIDTimeAndPlace(t *testing.T) {
	logs := recorded(t, "agents/codex-07-*")
	first := func(log string) (Event, Place) {
		var place Place
		for _, e := range mustRead(t, log) {
			if e.Kind == Moved {
				place = *e.Place
			} else if e.Kind == User && e.Marks == 0 {
				return e, place
			}
		}
		return Event{}, place
	}
	parent, parentPlace := first(logs[0])
	fork, forkPlace := first(logs[1])
	if parent.ID == "" || fork.ID != parent.ID || forkPlace != parentPlace || fork.Time.After(parent.Time) {
		t.Errorf("the fork has %+v at %v, the parent %+v at %v", fork, forkPlace, parent, parentPlace)
	}
}
