package ingest

import (
	"strings"

	"github.com/tidwall/gjson"
)

// item reads a response item, which is what the model was sent or said. Outside
// the oldest layout its messages have the mark Copy: whatever a person typed or
// was shown is in an event too.
func (d *codexDecoder) item(item gjson.Result, marks Marks) {
	switch item.Get("type").Str {
	case "message":
		d.modelMessage(item, marks)
	case "function_call":
		d.call(item, gjson.Parse(item.Get("arguments").Str))
	case "local_shell_call":
		d.call(item, item.Get("action"))
	case "custom_tool_call":
		if item.Get("name").Str == "apply_patch" && !d.paginated {
			d.out.edits(d.toolEvent(Edit, item), patchedFiles(item.Get("input").Str)...)
		}
	case "function_call_output":
		d.output(item)
	}
}

func (d *codexDecoder) modelMessage(item gjson.Result, marks Marks) {
	role := item.Get("role").Str
	if role == "assistant" && marks == 0 {
		d.say(Assistant, gjson.Result{}, codexText(item), 0)
	}
	if role != "user" {
		return
	}
	text := codexText(item)
	if command, ok := between(text, "<command>", "</command>"); ok && !d.paginated && strings.HasPrefix(text, "<user_shell_command>") {
		d.out.command(d.event(Command), strings.TrimSpace(command))
	}
	if objective, ok := strings.CutPrefix(text, "<codex_internal_context source=\"user_goal\">\nUser set the goal: \""); ok {
		d.setGoal(gjson.Parse(`"`+objective).Str, true)
	}
	if marks.Has(Copy) {
		d.out.emit(Event{Kind: User, Text: text, Marks: d.session | Copy})
		return
	}
	// Context can share an item with what was typed.
	for _, block := range item.Get("content.#.text").Array() {
		if dir, ok := between(block.Str, "<cwd>", "</cwd>"); ok && strings.HasPrefix(block.Str, "<environment_context>") {
			d.moveTo(dir)
		}
		d.say(User, gjson.Result{}, copyOf(block), 0)
	}
}

func (d *codexDecoder) toolEvent(kind Kind, item gjson.Result) Event {
	e := d.event(kind)
	e.Call = copyOf(item.Get("call_id"))
	return e
}

func (d *codexDecoder) call(item, arguments gjson.Result) {
	switch name := item.Get("name").Str; {
	case name == "request_user_input":
		d.questions[copyOf(item.Get("call_id"))] = true
	case name == "request_user_input_async":
		d.offered.labels = append(d.offered.labels, offeredIn(arguments).labels...)
	case name == "create_goal":
		d.setGoal(arguments.Get("objective").Str, false)
	case d.paginated:
		// Whatever ran has an item of its own.
	case name == "apply_patch":
		d.out.edits(d.toolEvent(Edit, item), patchedFiles(arguments.Get("input").Str)...)
	case arguments.Get("command.0").Str == "apply_patch":
		d.out.edits(d.toolEvent(Edit, item), patchedFiles(arguments.Get("command.1").Str)...)
	case name == "exec_command":
		d.out.command(d.toolEvent(Command, item), copyOf(arguments.Get("cmd")))
	case name == "shell" || name == "shell_command" || name == "container.exec" || name == "":
		d.out.command(d.toolEvent(Command, item), commandLine(arguments.Get("command")))
	}
}

func (d *codexDecoder) output(item gjson.Result) {
	call, output := item.Get("call_id"), item.Get("output").Str
	if !d.questions[call.Str] {
		if first, _, _ := strings.Cut(output, "\n"); len(first) < 512 && !strings.HasPrefix(first, "{") && strings.Contains(first, "rejected by user") {
			d.out.emit(Event{Kind: Refused, Call: copyOf(call)})
		}
		return
	}
	delete(d.questions, call.Str)
	var notes []string
	for question := range gjson.Get(output, "answers").Values() {
		for _, answer := range question.Get("answers").Array() {
			if note, typed := strings.CutPrefix(answer.Str, "user_note: "); typed {
				notes = append(notes, note)
			}
		}
	}
	d.out.answer(d.event(User), choices{}, notes...)
}

// commandLine turns an argv, or a string, into a command line.
func commandLine(command gjson.Result) string {
	argv := command.Array()
	if n := len(argv); n == 1 || n >= 3 && isScriptFlag(argv[n-2].Str) && isShell(argv[0].Str) {
		return copyOf(argv[n-1])
	}
	words := make([]string, len(argv))
	for i, arg := range argv {
		if words[i] = arg.Str; arg.Str == "" || strings.ContainsAny(arg.Str, " \t\n'\"\\$`|&;<>()*?#") {
			words[i] = "'" + strings.ReplaceAll(arg.Str, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

func isScriptFlag(arg string) bool { return arg == "-c" || arg == "-lc" || arg == "-Command" }

func isShell(program string) bool {
	program = strings.TrimSuffix(program, ".exe")
	return strings.HasSuffix(program, "sh") || strings.HasSuffix(program, "powershell")
}
