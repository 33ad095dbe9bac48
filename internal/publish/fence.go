package publish

import (
	"regexp"
	"strings"
	"sync"
)

// fence follows the code fences of a Markdown file, in which a marker is only quoted.
type fence struct {
	// line is where the open fence starts, or 0 outside one.
	line int
	run  string
	// indent is the width of the list markers before the fence.
	indent int
}

var fenceOpener = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("^ {0,3}((?:(?:[-*+]|\\d+[.)]) +)*)(?:(```+)[^`]*$|(~~~+))")
})

// covers takes the file's next line, and reports whether it belongs to a fence.
func (f *fence) covers(line string, number int) bool {
	text := strings.TrimSpace(line)
	indent := len(line) - len(strings.TrimLeft(line, " \t"))
	if f.indent > 0 && indent == 0 && text != "" {
		*f = fence{} // the list item is over, and its fence with it
	}
	if f.line > 0 {
		if indent < f.indent+4 && strings.HasPrefix(text, f.run) && strings.Trim(text, f.run[:1]) == "" {
			*f = fence{}
		}
		return true
	}
	if m := fenceOpener().FindStringSubmatch(line); m != nil {
		*f = fence{number, m[2] + m[3], len(m[1])}
	}
	return f.line > 0
}

// swallows reports whether a block added at the end would be inside the fence.
func (f *fence) swallows() bool { return f.line > 0 && f.indent == 0 }
