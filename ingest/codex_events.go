package ingest

import (
	"strings"

	"github.com/tidwall/gjson"
)

// notice reads an event_msg, which is what the terminal was shown.
func (d *codexDecoder) notice(payload gjson.Result) {
	message := payload.Get("message")
	switch payload.Get("type").Str {
	case "task_started", "turn_started":
		// A review that was killed never says that it ended.
		d.reviewing = d.reviewing && !d.reviewerAsked
		d.beginTurn(payload)
		if d.source == unreadableSource && payload.Get("turn_attribution.turn_trigger").Str == "user" {
			d.source = ""
		}
	case "entered_review_mode":
		d.beginReview(payload)
	case "thread_goal_updated":
		d.goalUpdated(payload)
	case "exited_review_mode", "turn_aborted", "task_complete", "turn_complete":
		d.reviewing = false
	case "user_message":
		context := payload.Get("kind").Str
		d.say(User, gjson.Result{}, copyOf(message), Malformed.when(message.Type != gjson.String)|Meta.when(context != "" && context != "plain"))
	case "agent_message":
		d.say(Assistant, gjson.Result{}, copyOf(message), 0)
	case "item_completed":
		d.beginTurn(payload)
		d.completed(payload.Get("item"))
	}
}

// completed reads an item of the paginated layout.
func (d *codexDecoder) completed(item gjson.Result) {
	if d.hasMeta && !d.paginated {
		return
	}
	switch item.Get("type").Str {
	case "UserMessage":
		d.say(User, item.Get("id"), codexText(item), Malformed.when(!item.Get("content").IsArray()))
	case "AgentMessage":
		d.offered.labels = append(d.offered.labels, offeredIn(item.Get("questions")).labels...)
		d.say(Assistant, item.Get("id"), codexText(item), 0)
	case "EnteredReviewMode":
		d.beginReview(item)
	case "ExitedReviewMode":
		d.reviewing = false
	case "CommandExecution":
		if item.Get("status").Str != "declined" && item.Get("source").Str != "unified_exec_interaction" {
			d.out.command(d.event(Command), commandLine(item.Get("command")))
		}
	case "FileChange":
		for file := range item.Get("changes").Keys() {
			d.out.edits(d.event(Edit), copyOf(file))
		}
	}
}

// codexText joins the text blocks of a message.
func codexText(message gjson.Result) string {
	var texts []string
	for _, block := range message.Get("content").Array() {
		if text := block.Get("text"); text.Type == gjson.String {
			texts = append(texts, copyOf(text))
		}
	}
	return strings.Join(texts, "\n\n")
}
