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
// written. A mention in code or in an HTML comment is not an import, except that
// Claude Code reads a list item's code spans as text, backticks included.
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
		case *ast.TextBlock, *ast.Paragraph:
			if node.Parent().Kind() == ast.KindListItem {
				copyCodeSpans(prose, markdown, node)
			}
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

// copyCodeSpans copies the code spans in a block, each with the byte on either side.
func copyCodeSpans(to, markdown []byte, block ast.Node) {
	for child := block.FirstChild(); child != nil; child = child.NextSibling() {
		if child.Kind() != ast.KindCodeSpan {
			copyCodeSpans(to, markdown, child)
			continue
		}
		first, opens := child.FirstChild().(*ast.Text)
		last, closes := child.LastChild().(*ast.Text)
		if opens && closes {
			copy(to[first.Segment.Start-1:], markdown[first.Segment.Start-1:last.Segment.Stop+1])
		}
	}
}
