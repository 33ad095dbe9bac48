package ingest

import (
	"strings"

	"github.com/tidwall/gjson"
)

func (d *claudeDecoder) user(r *claudeRecord) {
	if r.body.Type != gjson.String && !r.body.IsArray() {
		r.marks |= Malformed
		d.out.emit(r.event(User, 0))
		return
	}
	afterResult := false
	for i, block := range blocks(r.body) {
		e := r.event(User, i)
		switch block.kind {
		case "text":
			text := copyOf(block.text)
			if command, ok := between(text, "<bash-input>", "</bash-input>"); ok && strings.HasPrefix(text, "<bash-input>") {
				d.out.command(e, command)
			}
			if !afterResult && r.marks&(Meta|Subagent|Summary) == 0 {
				e.Marks |= Copy.when(d.queue.prompted(text, d.out))
			}
			e.Text = text
			d.out.emit(e)
		case "tool_result":
			afterResult = true
			d.toolResult(e, block, r.toolResult)
		case "image", "document":
		default:
			e.Marks |= Malformed
			d.out.emit(e)
		}
	}
}

// toolResult emits what the user typed into a tool's result, and nothing else of it.
func (d *claudeDecoder) toolResult(e Event, block claudeBlock, details gjson.Result) {
	if !block.failed {
		d.answers(e, details)
		return
	}
	text := joinedText(block.result)
	rejected := strings.HasPrefix(text, "The user doesn't want to proceed with this tool use.")
	if rejected || strings.HasPrefix(text, "Permission to use ") || strings.HasPrefix(text, "The user doesn't want to take this action") {
		d.out.emit(Event{Kind: Refused, Call: copyOf(block.call)})
	}
	if _, feedback, ok := strings.Cut(text, "the user said:\n"); rejected && ok {
		e.Text, e.Marks = feedback, e.Marks|Answer
		d.out.emit(e)
	}
}

func (d *claudeDecoder) answers(e Event, details gjson.Result) {
	answers, questions := details.Get("answers"), details.Get("questions")
	if !answers.IsObject() || !questions.IsArray() {
		return
	}
	var parts []string
	for answer := range answers.Values() {
		for _, part := range answer.Array() {
			parts = append(parts, part.Str)
		}
	}
	for annotation := range details.Get("annotations").Values() {
		parts = append(parts, annotation.Get("notes").Str)
	}
	d.out.answer(e, offeredIn(questions), parts...)
}

// queuedCommand emits a message that was delivered in the middle of a turn.
func (d *claudeDecoder) queuedCommand(r claudeRecord) {
	e := r.event(User, 0)
	e.Text = joinedText(r.attachment.Get("prompt"))
	e.Marks |= Queued | Meta.when(isSet(r.attachment.Get("isMeta")))
	if origin := r.attachment.Get("origin.kind"); origin.Str != "" {
		e.Source = copyOf(origin)
	}
	if mode := r.attachment.Get("commandMode"); mode.Str != "prompt" && mode.Str != "" {
		e.Source = copyOf(mode)
	}
	d.queue.recorded(e.Text)
	d.out.emit(e)
}

// between returns the text after the first opener and before the next closer.
func between(text, opener, closer string) (string, bool) {
	_, rest, opened := strings.Cut(text, opener)
	inner, _, closed := strings.Cut(rest, closer)
	return inner, opened && closed
}
