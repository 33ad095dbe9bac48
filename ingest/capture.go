package ingest

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// maxCapture is the largest capture that is read. One holds a single turn.
const maxCapture = 64 << 20

// capture is what the three forms of a capture file have in common.
type capture struct {
	timestamp, sessionID, prompt, response value
	tools                                  section
}

// value is a field of a capture, with the line on which it starts. The line is
// 0 if the field is missing.
type value struct {
	text string
	line int
}

var captureKey = regexp.MustCompile(`^(timestamp|sessionId|prompt|response|messages)[ \t]*:`)

// opensCapture reports whether a file starts as a capture does.
func opensCapture(head []byte) bool {
	for line := range bytes.Lines(head) {
		if line = bytes.TrimSpace(line); len(line) > 0 && line[0] != '#' && string(line) != "---" {
			return captureKey.Match(bytes.TrimPrefix(line, []byte("---\r"))) &&
				bytes.Contains(head, []byte("sessionId")) && bytes.Contains(head, []byte("timestamp"))
		}
	}
	return false
}

func readCapture(source io.Reader, out *emitter) error {
	out.format = Capture
	var data strings.Builder
	if _, err := io.Copy(&data, io.LimitReader(source, maxCapture+1)); err != nil {
		return err
	}
	if data.Len() > maxCapture {
		return &SyntaxError{Cause: fmt.Sprintf("larger than the limit of %d MiB for a capture", maxCapture>>20)}
	}
	text := strings.ReplaceAll(strings.ReplaceAll(data.String(), "\r\n", "\n"), "\r", "\n")
	c, err := parseCapture(text)
	if err != nil {
		return err
	}
	if err := c.complete(strings.Count(text, "\n") + 1); err != nil {
		return err
	}
	if out.time, err = parseTime(strings.TrimSpace(c.timestamp.text)); err != nil {
		return &SyntaxError{c.timestamp.line, err.Error()}
	}
	out.emit(Event{Kind: Start, Line: c.sessionID.line, ID: strings.Clone(strings.TrimSpace(c.sessionID.text))})
	out.emit(Event{Kind: User, Line: c.prompt.line, Text: strings.Clone(c.prompt.text)})
	captureTools(c.tools, out)
	out.emit(Event{Kind: Assistant, Line: c.response.line, Text: strings.Clone(c.response.text)})
	return nil
}

// complete refuses a capture that stops early: the extension does not write
// atomically, and half a prompt must not be stored as the whole.
func (c capture) complete(lastLine int) error {
	names := []string{"timestamp", "sessionId", "prompt", "response"}
	if i := slices.Index([]int{c.timestamp.line, c.sessionID.line, c.prompt.line, c.response.line}, 0); i >= 0 {
		return &SyntaxError{lastLine, "the capture has no " + names[i] + "; it may still be being written"}
	}
	return nil
}

// divider parts the text form's prompt from its response, and that from what follows.
var divider = strings.Repeat("─", 60)

var (
	rawPrompt       = regexp.MustCompile(`(?m)^prompt:[ \t]*\n`)
	dividerLine     = regexp.MustCompile(`(?m)^─{60}[ \t]*$`)
	dividerAndBlank = regexp.MustCompile(`(?m)^─{60}[ \t]*\n[ \t]*$`)
	// What the Markdown form may append is not part of the response.
	markdownAppendix = regexp.MustCompile(`\n\s*---\s*\n## All Messages\s`)
	frontMatterEnd   = regexp.MustCompile(`(?m)^---[ \t]*$`)
)

// parseCapture tells the form from the content, since any extension can hold any form.
func parseCapture(text string) (capture, error) {
	if start := strings.Index(text, "\nprompt:"); start >= 0 && strings.Contains(text, divider) {
		if at := rawPrompt.FindStringIndex(text[start:min(len(text), start+80)]); at != nil && at[0] == 1 {
			// A prompt can hold such a line too, but the form's own has a blank line after it.
			end := dividerAndBlank.FindStringIndex(text[start+at[1]:])
			if end == nil {
				end = dividerLine.FindStringIndex(text[start+at[1]:])
			}
			if end != nil {
				return parseTextCapture(text, start+at[1], start+at[1]+end[0], start+at[1]+end[1])
			}
		}
	}
	if opened := strings.TrimLeft(text, " \t\n"); strings.HasPrefix(opened, "---") {
		from := len(text) - len(opened) + len("---")
		if end := frontMatterEnd.FindStringIndex(text[from:]); end != nil {
			return parseMarkdownCapture(text, from+end[0], from+end[1])
		}
	}
	return parseYAMLCapture(text)
}

func parseTextCapture(text string, promptAt, dividerAt, responseAt int) (capture, error) {
	c, err := parseYAMLCapture(text[:promptAt])
	c.prompt.text = text[promptAt:dividerAt]
	c.response = valueAfter(text, responseAt, dividerLine)
	return c, err
}

func parseMarkdownCapture(text string, closerAt, responseAt int) (capture, error) {
	c, err := parseYAMLCapture(text[:closerAt])
	if c.response.line == 0 {
		c.response = valueAfter(text, responseAt, markdownAppendix)
	}
	return c, err
}

// valueAfter is the text from start up to the appendix, if there is one.
func valueAfter(text string, start int, appendix *regexp.Regexp) value {
	v := value{text[start:], strings.Count(text[:start], "\n") + 1}
	if end := appendix.FindStringIndex(v.text); end != nil {
		v.text = v.text[:end[0]]
	}
	return v
}

// captureTools emits the commands and edits of the optional tools section.
func captureTools(tools section, out *emitter) {
	for item := range tools.items() {
		var name, arguments string
		var err error
		refused := false
		for field := range sections(item.body, item.line) {
			switch field.key {
			case "toolName":
				name, err = field.scalar()
			case "arguments":
				arguments, err = field.scalar()
			case "error":
				refused = strings.Contains(field.rest+field.body, "The user rejected this tool call")
			}
			if err != nil {
				out.emit(Event{Kind: Damage, Line: field.line, Text: "a tool call could not be read"})
				break
			}
		}
		if err == nil && !refused {
			out.copilotTool(Event{Line: item.line}, name, gjson.Parse(arguments))
		}
	}
}
