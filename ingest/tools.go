package ingest

import (
	"slices"
	"strconv"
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
type choices struct {
	labels []string
	// multiple says that an answer may open with picked labels and go on in the person's words.
	multiple bool
}

// offeredIn gathers the choices in a question's arguments, however they are nested.
func offeredIn(arguments gjson.Result) choices {
	var offered choices
	var walk func(value gjson.Result, isChoice bool, depth int)
	walk = func(value gjson.Result, isChoice bool, depth int) {
		switch {
		case value.Type == gjson.String && isChoice:
			offered.labels = append(offered.labels, strings.TrimSpace(copyOf(value)))
		case value.Type == gjson.JSON && depth < 10:
			for key, inner := range value.All() {
				offered.multiple = offered.multiple || key.Str == "multiSelect" && inner.Bool()
				names := []string{"choices", "enum", "enumNames", "oneOf", "anyOf", "default", "label"}
				plainOptions := key.Str == "options" && inner.Get("0").Type == gjson.String
				walk(inner, isChoice || plainOptions || slices.Contains(names, key.Str), depth+1)
			}
		}
	}
	walk(arguments, false, 0)
	return offered
}

// typed returns what is left of an answer without the picked labels, which a
// multiple choice joins with commas.
func (c choices) typed(answer string) string {
	answer = strings.TrimSpace(answer)
	rest := answer
	for !slices.Contains(c.labels, rest) {
		i := slices.IndexFunc(c.labels, func(label string) bool { return strings.HasPrefix(rest, label+", ") })
		switch {
		case i >= 0:
			rest = rest[len(c.labels[i])+2:]
		case c.multiple:
			return rest
		default:
			// "No, use pnpm" opens with a label, but all of it was typed.
			return answer
		}
	}
	return ""
}

// answer emits each of the answers that was typed or, if none was, one message marked as Offered.
func (o *emitter) answer(e Event, offered choices, answers ...string) {
	e.Kind, e.Marks = User, e.Marks|Answer
	id, emitted := e.ID, 0
	for _, answer := range answers {
		if e.Text = strings.Clone(offered.typed(answer)); e.Text != "" {
			e.ID = partID(id, emitted)
			o.emit(e)
			emitted++
		}
	}
	if emitted == 0 {
		e.Marks |= Offered
		o.emit(e)
	}
}

// partID names one of several events that come from a record with this id.
func partID(id string, part int) string {
	if part == 0 || id == "" {
		return id
	}
	return id + "." + strconv.Itoa(part)
}
