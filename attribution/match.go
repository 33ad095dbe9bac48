package attribution

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sluice/sluice/ingest"
)

// The kinds and formats that rules are for.
var (
	users      = []ingest.Kind{ingest.User}
	assistants = []ingest.Kind{ingest.Assistant}
	messages   = []ingest.Kind{ingest.User, ingest.Assistant}
	// actions are the agent's side of a session.
	actions = []ingest.Kind{ingest.Assistant, ingest.Command, ingest.Edit}
	all     = []ingest.Kind{ingest.User, ingest.Assistant, ingest.Command, ingest.Edit}

	copilot = []ingest.Format{ingest.Copilot, ingest.Capture}
	claude  = []ingest.Format{ingest.Claude}
	codex   = []ingest.Format{ingest.Codex}
)

// marked matches a message with any of the marks.
func marked(marks ingest.Marks) func(message) bool {
	return func(m message) bool { return m.marks&marks != 0 }
}

// startsWith matches a message that opens with any of the prefixes.
func startsWith(prefixes ...string) func(message) bool {
	return func(m message) bool { return hasAnyPrefix(m.text, prefixes) }
}

// sourceStartsWith matches a message whose source opens with any of the prefixes.
func sourceStartsWith(prefixes ...string) func(message) bool {
	return func(m message) bool { return hasAnyPrefix(m.source, prefixes) }
}

// sourceOtherThan matches a message that has a source, but none of these.
func sourceOtherThan(sources ...string) func(message) bool {
	return func(m message) bool { return m.source != "" && !slices.Contains(sources, m.source) }
}

func hasAnyPrefix(text string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// wrappedIn matches a message that is nothing but elements with these tags. A
// person who quotes a tag is still a person.
func wrappedIn(tags ...string) func(message) bool {
	return func(m message) bool {
		return slices.Contains(tags, openingTag(m.text)) && withoutElements(m.text, tags) == ""
	}
}

// opensElement matches a message that opens with a whole element with one of
// these tags, whatever the program put after it.
func opensElement(tags ...string) func(message) bool {
	return func(m message) bool {
		tag := openingTag(m.text)
		return slices.Contains(tags, tag) && strings.Contains(m.text, "</"+tag+">")
	}
}

// openingTag returns the name of the tag that text opens with, or "".
func openingTag(text string) string {
	if !strings.HasPrefix(text, "<") {
		return ""
	}
	end := strings.IndexAny(text[:min(len(text), 64)], ">/ \t\r\n")
	return text[1:max(1, end)]
}

// withoutElements removes the elements with these tags that open or close text.
func withoutElements(text string, tags []string) string {
	for {
		tag := openingTag(text)
		if !slices.Contains(tags, tag) {
			break
		}
		closer := "</" + tag + ">"
		end := closingIndex(text, closer)
		if end < 0 {
			break
		}
		text = strings.TrimSpace(text[end+len(closer):])
	}
	for i := 0; i < len(tags); i++ {
		if !strings.HasSuffix(text, "</"+tags[i]+">") {
			continue
		}
		if start := strings.LastIndex(text, "\n<"+tags[i]); start >= 0 {
			text, i = strings.TrimSpace(text[:start]), -1
		}
	}
	return text
}

// closingIndex finds where an element ends. Its body may mention the closing tag,
// so one that ends the text, or else a line, is preferred.
func closingIndex(text, closer string) int {
	first := strings.Index(text, closer)
	if first < 0 {
		return -1
	}
	rest := text[first+len(closer):]
	if rest == "" || rest[0] == '\n' || rest[0] == '<' || strings.Contains(rest, "<"+closer[2:len(closer)-1]) {
		return first
	}
	if strings.HasSuffix(text, closer) {
		return len(text) - len(closer)
	}
	if later := strings.Index(rest, "\n"+closer); later >= 0 {
		return first + len(closer) + later + 1
	}
	return first
}

// element returns the body of the first element with this tag.
func element(text, tag string) string {
	_, rest, _ := strings.Cut(text, "<"+tag+">")
	body, _, _ := strings.Cut(rest, "</"+tag+">")
	return body
}

// peoplesTags are those with which people structure a prompt, and those of the markup that they paste.
var peoplesTags = strings.Fields(`task context instructions goal rules prompt question requirements constraints example error log
	pasted_content a body br button code dependency details div footer form h1 h2 h3 head header hr html img input label li main nav ol p pre
	project script section select span style svg table td template tr ul`)

var tagName = regexp.MustCompile(`^[a-zA-Z][\w:.-]*$`)

// inUnknownWrapper matches a message that is nothing but elements, of which the
// first has a tag that people do not use.
func inUnknownWrapper(m message) bool {
	first := openingTag(m.text)
	// The logs that have no ids predate the wrappers whose tag is one word.
	if slices.Contains(peoplesTags, strings.ToLower(first)) || !m.hasID && !strings.ContainsAny(first, "-_") || isJSX(m.text) {
		return false
	}
	text := m.text
	for tag := first; tagName.MatchString(tag); tag = openingTag(text) {
		closer := "</" + tag + ">"
		if opener, _, _ := strings.Cut(text, ">"); strings.HasSuffix(opener, "/") {
			closer = "/>"
		}
		_, rest, closed := strings.Cut(text, closer)
		// With no second opening tag, all before the last closing one is the body.
		if text = strings.TrimSpace(rest); closed && (text == "" || strings.HasSuffix(text, "</"+tag+">") && !strings.Contains(text, "<"+tag)) {
			return true
		}
	}
	return false
}

// isJSX matches a pasted component, whose tag could be any word with a capital.
var isJSX = regexp.MustCompile(`^<[A-Z](?s:.*)(?:\w=\{|className=|\{\w[\w.]*\}\s*<)`).MatchString

// cutLast is [strings.Cut] at the last separator.
func cutLast(text, separator string) (before, after string, found bool) {
	i := strings.LastIndex(text, separator)
	if i < 0 {
		return text, "", false
	}
	return text[:i], text[i+len(separator):], true
}
