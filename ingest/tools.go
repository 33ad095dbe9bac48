package ingest

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// patchedFiles returns the files that an apply_patch call changes.
func patchedFiles(patch string) []string {
	var files []string
	for line := range strings.Lines(patch) {
		for _, prefix := range [...]string{"*** Update File: ", "*** Add File: ", "*** Delete File: "} {
			if file, ok := strings.CutPrefix(line, prefix); ok {
				files = append(files, strings.Clone(strings.TrimSpace(file)))
			}
		}
	}
	return files
}

// edits emits an Edit for each file.
func (o *emitter) edits(call Event, files ...string) {
	call.Kind = Edit
	for _, call.Text = range files {
		if call.Text != "" {
			o.emit(call)
		}
	}
}

// command emits a Command, unless it is empty.
func (o *emitter) command(call Event, text string) {
	if call.Kind, call.Text = Command, text; text != "" {
		o.emit(call)
	}
}

// choices are the answers that the agent offered with a question.
type choices []string

// offeredIn gathers the choices in a question's arguments, however they are nested.
func offeredIn(arguments gjson.Result) choices {
	var offered choices
	var walk func(value gjson.Result, isChoice bool, depth int)
	walk = func(value gjson.Result, isChoice bool, depth int) {
		switch {
		case value.Type == gjson.String && isChoice:
			offered = append(offered, strings.TrimSpace(own(value)))
		case value.Type == gjson.JSON && depth < 10:
			for key, inner := range value.All() {
				names := []string{"choices", "enum", "enumNames", "oneOf", "anyOf", "default", "label"}
				walk(inner, isChoice || slices.Contains(names, key.Str), depth+1)
			}
		}
	}
	walk(arguments, false, 0)
	return offered
}

// typed returns an answer, or "" if it is nothing but choices, which
// a multiple choice joins with commas.
func (c choices) typed(answer string) string {
	answer = strings.TrimSpace(answer)
	for rest := answer; rest != ""; {
		if slices.Contains(c, rest) {
			return ""
		}
		i := slices.IndexFunc(c, func(choice string) bool { return strings.HasPrefix(rest, choice+", ") })
		if i < 0 {
			break
		}
		rest = rest[len(c[i])+2:]
	}
	// "No, use pnpm" begins with a choice, but all of it was typed.
	return answer
}

// answer emits the typed parts of an answer as one message. If there are none,
// the message is marked as Offered.
func (o *emitter) answer(e Event, offered choices, parts ...string) {
	var typed []string
	for _, part := range parts {
		if text := offered.typed(part); text != "" {
			typed = append(typed, text)
		}
	}
	e.Kind, e.Text = User, strings.Clone(strings.Join(typed, "\n"))
	e.Marks |= Answer | Offered.when(len(typed) == 0)
	o.emit(e)
}
