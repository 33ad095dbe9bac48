package ingest

import (
	"strings"

	"github.com/tidwall/gjson"
)

// copilotQuestion is a tool call whose result holds what the user answered.
type copilotQuestion struct {
	plan    bool
	offered choices
	// recorded is the answer field by field, from versions that log it so.
	recorded    []string
	hasRecorded bool
}

func (d *copilotDecoder) toolCall(r copilotRecord) {
	call := Event{ID: copyOf(r.id), Marks: d.session | Subagent.when(isSet(r.agentID))}
	var tool string
	var arguments gjson.Result
	for key, value := range r.data.All() {
		switch key.Str {
		case "toolCallId":
			call.Call = copyOf(value)
		case "toolName":
			tool = value.Str
		case "arguments":
			arguments = value
		case "parentToolCallId":
			call.Marks |= Nested.when(isSet(value))
		}
	}
	if tool == "ask_user" || tool == "exit_plan_mode" {
		d.questions[call.Call] = &copilotQuestion{plan: tool == "exit_plan_mode", offered: offeredIn(arguments)}
		return
	}
	d.out.clock(r.stamp)
	d.out.copilotTool(call, tool, arguments)
}

// copilotTool emits what one of Copilot's tools does, for logs and captures alike.
func (o *emitter) copilotTool(call Event, tool string, arguments gjson.Result) {
	switch tool {
	case "bash", "powershell", "local_shell":
		o.command(call, copyOf(arguments.Get("command")))
	case "edit", "create", "str_replace", "str_replace_editor":
		if arguments.Get("command").Str != "view" {
			o.edits(call, copyOf(arguments.Get("path")))
		}
	case "apply_patch":
		o.edits(call, patchedFiles(arguments.Str+arguments.Get("input").Str)...)
	}
}

func (d *copilotDecoder) humanResponse(data gjson.Result) {
	q := d.questions[data.Get("toolCallId").Str]
	if q == nil || q.plan || data.Get("actor").Str != "human_response" {
		return
	}
	q.hasRecorded = true
	for field := range data.Get("response.content").Values() {
		for _, value := range field.Array() {
			q.recorded = append(q.recorded, copyOf(value))
		}
	}
}

func (d *copilotDecoder) toolResult(r copilotRecord) {
	call := r.data.Get("toolCallId")
	q := d.questions[call.Str]
	delete(d.questions, call.Str)
	if q == nil && r.data.Get("success").Type == gjson.True {
		return
	}
	d.out.clock(r.stamp)
	e := Event{Kind: User, ID: copyOf(r.id), Marks: d.session | Answer}
	failure := r.data.Get("error")
	feedback, rejected := strings.CutPrefix(failure.Get("message").Str, "The user rejected this tool call.")
	switch code := failure.Get("code").Str; {
	case code == "denied" || code == "rejected" || rejected && code == "":
		d.out.emit(Event{Kind: Refused, Call: copyOf(call)})
		if text, ok := strings.CutPrefix(feedback, " User feedback:"); rejected && ok {
			e.Text = strings.Clone(text)
			d.out.emit(e)
		}
	case q == nil || failure.Exists():
	case q.plan:
		if text, ok := strings.CutPrefix(r.data.Get("result.content").Str, "Plan not approved. User feedback:"); ok {
			if end := strings.LastIndex(text, "\n\nPlease update the plan"); end >= 0 {
				text = text[:end]
			}
			e.Text = strings.Clone(text)
			d.out.emit(e)
		}
	default:
		d.answered(e, q, r.data.Get("result.content").Str)
	}
}

func (d *copilotDecoder) answered(e Event, q *copilotQuestion, result string) {
	text, responded := strings.CutPrefix(result, "User responded:")
	switch {
	case q.hasRecorded:
		d.out.answer(e, q.offered, q.recorded...)
	case responded:
		e.Marks |= Autopilot.when(d.autopilot)
		d.out.answer(e, q.offered, text)
	case strings.HasPrefix(result, "User selected:"):
		d.out.answer(e, choices{})
	default:
		e.Marks |= Unattributed
		d.out.emit(e)
	}
}
