package ingest

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

func isCopilotRecord(object gjson.Result) bool {
	return strings.Contains(object.Get("type").Str, ".") && object.Get("data").IsObject()
}

var copilotReads = without().with("data", without("reasoningOpaque", "reasoningText", "encryptedContent", "toolRequests", "input").
	with("arguments", without("file_text", "old_str", "new_str")))

// copilotDecoder reads Copilot CLI's events.jsonl. One log can mix the formats
// of several versions, so nothing is decided per file.
type copilotDecoder struct {
	out     *emitter
	started bool
	// session holds the marks of all the session's events.
	session Marks
	// stopReasons are what agentStop hooks will send as the user's next messages.
	stopReasons []string
	// spokeSinceStop says that the next agentStop hook belongs to a new stop.
	spokeSinceStop bool
	// lastReasonID tells a reason that was written twice.
	lastReasonID string
	autopilot    bool
	// questions are the ask_user and exit_plan_mode calls that await a result.
	questions map[string]*copilotQuestion
}

func newCopilotDecoder(out *emitter) decoder {
	return &copilotDecoder{out: out, questions: map[string]*copilotQuestion{}}
}

// copilotRecord is an event's envelope.
type copilotRecord struct {
	kind                     string
	data, id, stamp, agentID gjson.Result
}

func (d *copilotDecoder) skippable(head string) bool {
	switch typeOf(head) {
	case "", "user.message", "assistant.message", "session.start", "session.resume", "session.context_changed",
		"session.mode_changed", "tool.execution_start", "tool.user_requested", "human_response.recorded":
		return false
	case "hook.end":
		hook := gjson.Get(head, "data.hookType").Str
		return hook != "" && hook != "agentStop"
	case "tool.execution_complete":
		return len(d.questions) == 0 && gjson.Get(head, "data.success").Type == gjson.True
	}
	return true
}

func (d *copilotDecoder) decode(record gjson.Result) {
	var r copilotRecord
	for key, value := range record.All() {
		switch key.Str {
		case "type":
			r.kind = value.Str
		case "data":
			r.data = value
		case "id":
			r.id = value
		case "timestamp":
			r.stamp = value
		case "agentId":
			r.agentID = value
		}
	}
	switch r.kind {
	case "session.start":
		d.start(r)
	case "session.resume":
		d.autopilot = false
		d.moved(r, r.data.Get("context"))
	case "session.context_changed":
		d.moved(r, r.data)
	case "session.mode_changed":
		d.autopilot = r.data.Get("newMode").Str == "autopilot"
	case "hook.end":
		if r.data.Get("hookType").Str == "agentStop" {
			d.stopHook(copyOf(r.data.Get("output.reason")))
		}
	case "user.message":
		d.prompt(r)
	case "assistant.message":
		e, _ := d.message(Assistant, r)
		d.spokeSinceStop = true
		d.out.emit(e)
	case "tool.execution_start", "tool.user_requested":
		d.toolCall(r)
	case "human_response.recorded":
		d.humanResponse(r.data)
	case "tool.execution_complete":
		d.toolResult(r)
	}
}

func (d *copilotDecoder) finish() {}

func (d *copilotDecoder) stopHook(reason string) {
	const maxHooks = 32
	if d.spokeSinceStop || len(d.stopReasons) == maxHooks {
		d.stopReasons, d.spokeSinceStop = nil, false
	}
	if reason != "" {
		d.stopReasons = append(d.stopReasons, strings.TrimSpace(reason))
	}
}

func (d *copilotDecoder) start(r copilotRecord) {
	if !d.started {
		d.started = true
		// A fork keeps its parent's event, with a new startTime.
		stamp := r.data.Get("startTime")
		if !stamp.Exists() {
			stamp = r.stamp
		}
		d.out.clock(stamp)
		d.session = Subagent.when(isSet(r.data.Get("detachedFromSpawningParentSessionId")))
		d.out.emit(Event{Kind: Start, ID: copyOf(r.data.Get("sessionId")), Source: copyOf(r.data.Get("producer")), Marks: d.session})
	}
	d.moved(r, r.data.Get("context"))
}

func (d *copilotDecoder) moved(r copilotRecord, context gjson.Result) {
	if !context.IsObject() || isSet(r.agentID) {
		return
	}
	d.out.clock(r.stamp)
	d.out.emit(Event{Kind: Moved, Place: &Place{
		Dir:        copyOf(context.Get("cwd")),
		Root:       copyOf(context.Get("gitRoot")),
		Repository: copyOf(context.Get("repository")),
		Branch:     copyOf(context.Get("branch")),
		Head:       copyOf(context.Get("headCommit")),
	}})
}

// message reads the fields that both roles have, and returns what the model was sent.
func (d *copilotDecoder) message(kind Kind, r copilotRecord) (e Event, sent string) {
	d.out.clock(r.stamp)
	e = Event{Kind: kind, ID: copyOf(r.id), Marks: d.session | Subagent.when(isSet(r.agentID)) | Malformed.when(kind == User)}
	for key, value := range r.data.All() {
		switch key.Str {
		case "content":
			e.Text = copyOf(value)
			e.Marks = e.Marks&^Malformed | Malformed.when(value.Type != gjson.String && value.Type != gjson.Null)
		case "transformedContent":
			sent = value.Str
		case "source":
			e.Source = strings.Clone(value.String())
		case "parentToolCallId":
			e.Marks |= Nested.when(isSet(value))
		case "parentAgentTaskId":
			e.Marks |= TaskID.when(isSet(value))
		case "isAutopilotContinuation":
			e.Marks |= Autopilot.when(isSet(value))
		}
	}
	return e, sent
}

func (d *copilotDecoder) prompt(r copilotRecord) {
	e, sent := d.message(User, r)
	text := strings.TrimSpace(e.Text)
	if i := slices.Index(d.stopReasons, text); i >= 0 {
		// A person's queued message may come first, so the reason waits for its own.
		d.stopReasons = slices.Delete(d.stopReasons, i, i+1)
		e.Marks, d.lastReasonID = e.Marks|HookReason, e.ID
	}
	e.Marks |= HookReason.when(e.ID != "" && e.ID == d.lastReasonID)
	const relay = "<cross_session_message"
	e.Marks |= Expanded.when(sent != "" && !strings.Contains(sent, text)) |
		Relayed.when(strings.Count(sent, relay) > strings.Count(text, relay))
	if !e.Marks.Has(Subagent) {
		// A question that is still open when the next prompt comes was abandoned.
		if r.data.Get("delivery").Str == "idle" {
			clear(d.questions)
		}
		if mode := r.data.Get("agentMode"); mode.Exists() {
			d.autopilot = mode.Str == "autopilot"
		}
	}
	d.out.emit(e)
}
