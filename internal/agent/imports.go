package agent

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

var importPattern = regexp.MustCompile(`(?:^|\s)@((?:[^\s\\]|\\ )+)`)

// Imports returns the paths that a Markdown file imports with @path, as they are
// written. A mention in code or in an HTML comment is not an import.
func Imports(markdown []byte) []string {
	markdown = bytes.TrimPrefix(markdown, []byte("\ufeff"))
	if !bytes.Contains(markdown, []byte("@")) {
		return nil
	}
	prose := bytes.Repeat([]byte("\n"), len(markdown))
	// The walker returns no error.
	_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(markdown)), func(node ast.Node, _ bool) (ast.WalkStatus, error) {
		switch node := node.(type) {
		case *ast.CodeSpan:
			return ast.WalkSkipChildren, nil
		case *ast.Text:
			copy(prose[node.Segment.Start:], markdown[node.Segment.Start:node.Segment.Stop])
		}
		return ast.WalkContinue, nil
	})
	var paths []string
	for _, match := range importPattern.FindAllSubmatch(prose, -1) {
		if path, _, _ := strings.Cut(string(match[1]), "#"); path != "" {
			paths = append(paths, strings.ReplaceAll(path, `\ `, " "))
		}
	}
	return paths
}
