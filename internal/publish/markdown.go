package publish

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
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
