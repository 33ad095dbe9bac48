package publish

import (
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
)

// fencedLines returns the end offsets of the lines inside code fences, and the
// line number of a fence that would also hold whatever is appended, or 0.
func fencedLines(markdown string) (ends map[int]bool, openFence int) {
	ends = map[int]bool{}
	source := markdown + "\n\nappended\n"
	root := parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...)).Parse(text.NewReader([]byte(source)))
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // the visitor returns no error
		if entering && n.Kind() == ast.KindFencedCodeBlock {
			for _, line := range n.Lines().Sliced(0, n.Lines().Len()) {
				ends[min(line.Stop, len(markdown))] = true
				if line.Stop == len(source) {
					openFence = strings.Count(source[:n.Lines().At(0).Start], "\n")
				}
			}
		}
		return ast.WalkContinue, nil
	})
	return ends, openFence
}

var (
	layoutTag = lazyRegexp(`</?(?:p|ul|code)>|\s`)
	link      = lazyRegexp(`<a href="(?:mailto:)?([^"]*)">([^<]*)</a>`)
)

// rendered is what Markdown says, in a form that a formatter does not change:
// its HTML, without spacing and without the brackets around a bare address.
func rendered(markdown string) string {
	var out strings.Builder
	_ = goldmark.New(goldmark.WithRendererOptions(html.WithUnsafe())).Convert([]byte(markdown), &out) // a Builder cannot fail
	unlinked := link().ReplaceAllStringFunc(out.String(), func(tag string) string {
		if m := link().FindStringSubmatch(tag); m[1] == m[2] {
			return m[2]
		}
		return tag
	})
	return layoutTag().ReplaceAllString(unlinked, "")
}

var mergeConflict = lazyRegexp(`(?ms)^<{7,}\s.*?^>{7,}(?:\s|\z)`)

// lazyRegexp compiles a pattern on first use, so that a command which needs none starts quickly.
func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
