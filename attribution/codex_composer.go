package attribution

import (
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

// typedInComposer returns the person's part of a message from Codex's editor
// extension or app: their comments, and then their request.
func typedInComposer(m message) string {
	context, request := splitAtRequest(m.text)
	typed := append(annotations(context), comments(context)...)
	return strings.Join(append(typed, strings.TrimPrefix(strings.TrimSpace(request), "/goal ")), "\n\n")
}

// splitAtRequest splits a message at the heading that ends the program's context.
func splitAtRequest(text string) (context, request string) {
	if context, request, ok := cutLast("\n"+text, "\n## My request for Codex:"); ok {
		return context, request
	}
	// A person could well write this heading, but not under one of the editor's.
	first, _, _ := strings.Cut(text, "\n")
	opensContext := strings.HasPrefix(first, "#") && strings.HasSuffix(first, ":") || strings.Contains(openingTag(first), "-context")
	if context, request, ok := cutLast(text, "\n## My request:"); ok && opensContext {
		return context, request
	}
	if first == "# Context from my IDE setup:" || first == "# Diff comments:" || first == "# Browser comments:" {
		return text, ""
	}
	return "", text
}

var (
	commentHeading = regexp.MustCompile(`(?m)^## (?:User Comment|Comment|Requested annotation) \d+\b.*$`)
	// nextSection matches the start of whatever the app puts after a comment.
	nextSection = regexp.MustCompile(`(?m)^(?:##? .*:$|</?[a-z-]+-context\b)`)
	// reviewFinding matches the model's own findings, which come back in the same form as comments.
	reviewFinding = regexp.MustCompile(`^\[P\d\]`)
)

// comments returns the bodies of the comments on diff lines and on pages. Each
// follows its heading, some fields and a line that says "Comment:".
func comments(context string) []string {
	var bodies []string
	for _, block := range commentHeading.Split(context, -1)[1:] {
		_, body, _ := strings.Cut(block, "\nComment:")
		body = strings.TrimSpace(nextSection.Split(body, 2)[0])
		if body != "" && !reviewFinding.MatchString(body) {
			bodies = append(bodies, body)
		}
	}
	return bodies
}

// annotations returns the notes that were typed on parts of an earlier reply.
func annotations(context string) []string {
	var notes []string
	for _, note := range gjson.Get(element(context, "response-annotations"), "#.annotation").Array() {
		if note.Str != "" {
			notes = append(notes, note.Str)
		}
	}
	return notes
}
