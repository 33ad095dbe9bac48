package ingest

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

var claudeReads = only(
	"type", "sessionId", "cwd", "gitBranch", "operation", "uuid", "timestamp", "content", "origin", "promptSource", "turnOrigin",
	"entrypoint", "isSidechain", "isMeta", "isApiErrorMessage", "scheduledTaskId", "isCompactSummary", "planContent", "worktreeSession",
).
	with("attachment", only("type", "prompt", "isMeta", "origin", "commandMode")).
	with("toolUseResult", only("questions", "answers", "annotations")).
	with("message", only("model").with("content", only("type", "text", "name", "id", "is_error", "tool_use_id").
		with("input", only("command", "file_path", "notebook_path")).
		with("content", &filter{keeps: mayBeRefusal})))

// mayBeRefusal reports whether a tool's result opens as the user's refusal of it does.
func mayBeRefusal(content string) bool {
	head := content[:min(len(content), 64)]
	return strings.Contains(head, "The user doesn") || strings.Contains(head, "Permission to use ")
}

// claudeRecord is the top level of a record.
type claudeRecord struct {
	kind, sessionID, cwd, branch, operation      string
	uuid, stamp, attachment, content, toolResult gjson.Result
	// model and body are the message's model and content.
	model string
	body  gjson.Result
	// origin, promptSource and turnOrigin each say who sent a prompt, and entrypoint through which program.
	origin, promptSource, turnOrigin, entrypoint string
	marks                                        Marks
	source                                       string
}

func parseClaudeRecord(record gjson.Result) claudeRecord {
	var r claudeRecord
	for key, value := range record.All() {
		switch key.Str {
		case "type":
			r.kind = value.Str
		case "sessionId":
			r.sessionID = value.Str
		case "cwd":
			r.cwd = value.Str
		case "gitBranch":
			r.branch = value.Str
		case "operation":
			r.operation = value.Str
		case "uuid":
			r.uuid = value
		case "timestamp":
			r.stamp = value
		case "message":
			r.readMessage(value)
		case "attachment":
			r.attachment = value
		case "content":
			r.content = value
		case "toolUseResult":
			r.toolResult = value
		case "origin":
			r.origin = value.Get("kind").Str
		case "promptSource":
			r.promptSource = value.Str
		case "turnOrigin":
			r.turnOrigin = value.Str
		case "entrypoint":
			r.entrypoint = value.Str
		case "isSidechain":
			r.marks |= Subagent.when(isSet(value))
		case "isMeta", "isApiErrorMessage", "scheduledTaskId":
			r.marks |= Meta.when(isSet(value))
		case "isCompactSummary":
			r.marks |= Summary.when(isSet(value))
		case "planContent":
			r.marks |= Plan.when(isSet(value))
		}
	}
	r.source = strings.Clone(r.sender())
	r.marks |= Offered.when(r.promptSource == "suggestion_accepted")
	return r
}

func (r *claudeRecord) readMessage(message gjson.Result) {
	for key, value := range message.All() {
		switch key.Str {
		case "model":
			r.model = value.Str
		case "content":
			r.body = value
		}
	}
}

// claudeBlock is one part of a message.
type claudeBlock struct {
	kind, tool                string
	text, call, input, result gjson.Result
	failed                    bool
}

// blocks reads a message's content, which is one string or a list of blocks.
func blocks(content gjson.Result) []claudeBlock {
	if !content.IsArray() {
		return []claudeBlock{parseClaudeBlock(content)}
	}
	var list []claudeBlock
	for block := range content.Values() {
		list = append(list, parseClaudeBlock(block))
	}
	return list
}

func parseClaudeBlock(block gjson.Result) claudeBlock {
	if block.Type == gjson.String {
		return claudeBlock{kind: "text", text: block}
	}
	var b claudeBlock
	for key, value := range block.All() {
		switch key.Str {
		case "type":
			b.kind = value.Str
		case "text":
			b.text = value
		case "name":
			b.tool = value.Str
		case "id", "tool_use_id":
			b.call = value
		case "input":
			b.input = value
		case "content":
			b.result = value
		case "is_error":
			b.failed = value.Bool()
		}
	}
	return b
}

// claudeApps are the entrypoints of the editors and apps, by prefix. They pass on
// what is typed through the SDK, so there "sdk" says nothing of the author.
var claudeApps = []string{"claude-vscode", "claude-jetbrains", "claude-desktop", "claude-coworker", "local-agent", "remote", "ssh-remote"}

// sender returns the most specific of the record's fields that name its sender.
func (r *claudeRecord) sender() string {
	switch {
	case r.turnOrigin == "scheduled":
		return r.turnOrigin
	case r.origin != "":
		return r.origin
	case r.promptSource != "" && r.promptSource != "sdk":
		return r.promptSource
	case r.turnOrigin == "human":
		// A command's output has this too, so it rules out the SDK but proves no typing.
		return ""
	case r.turnOrigin != "" && r.turnOrigin != "sdk":
		return r.turnOrigin
	case slices.ContainsFunc(claudeApps, func(app string) bool { return strings.HasPrefix(r.entrypoint, app) }):
		return ""
	}
	return r.promptSource
}

// scripted reports whether the entrypoint is one that programs use.
func (r *claudeRecord) scripted() bool {
	return strings.HasPrefix(r.entrypoint, "sdk-") || strings.HasSuffix(r.entrypoint, "_trigger") ||
		r.entrypoint == "claude-code-github-action" || r.entrypoint == "mcp"
}

// fromPerson reports whether the record is marked as part of a person's prompt.
func (r *claudeRecord) fromPerson() bool {
	return r.origin == "human" || r.turnOrigin == "human" || r.attachment.Get("origin.kind").Str == "human"
}
