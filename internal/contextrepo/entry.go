package contextrepo

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// Entry is the unit that is loaded or left out: a list item with what is under
// it, a paragraph, a code block, or a decision's heading with its bullets.
type Entry struct {
	// Line is the entry's first in its file.
	Line int
	// Text is its Markdown.
	Text string
	// Statement is what it says, on one line. Code and tables have none.
	Statement string
	// Expires is the day of a closing "(until YYYY-MM-DD)", its own or a heading's, or empty.
	Expires string

	// headings are those that it stands under, outermost first.
	headings []block
	isItem   bool
}

// block is a top-level block of Markdown, or an item of a top-level list.
type block struct {
	kind ast.NodeKind
	line int
	text string
	// level is a heading's.
	level int
}

const (
	decisionLevel = 3
	// leadInLevel is that of a paragraph such as "Never do these:", which heads the list after it.
	leadInLevel = 7
)

// parseEntries splits a file's body, which starts at firstLine. Comments are left out.
func parseEntries(body string, firstLine int, hasDecisions bool) []Entry {
	var entries []Entry
	var headings []block
	blocks := parseBlocks(body, firstLine)
	for i := 0; i < len(blocks); i++ {
		b := blocks[i]
		if b.kind != ast.KindListItem {
			headings = slices.DeleteFunc(headings, func(h block) bool { return h.level == leadInLevel || b.level > 0 && h.level >= b.level })
		}
		e := Entry{Line: b.line, Text: b.text, headings: slices.Clone(headings), isItem: b.kind == ast.KindListItem}
		switch {
		case hasDecisions && (b.level == decisionLevel || b.level > 0 && patterns().dated.MatchString(b.text)):
			end := i + 1
			for end < len(blocks) && (blocks[end].level == 0 || blocks[end].level > b.level) {
				end++
			}
			e.Text, e.Statement = decision(blocks[i:end])
			i = end - 1
		case b.level > 0:
			headings = append(headings, b)
			continue
		case e.isItem, b.kind == ast.KindParagraph && !strings.HasPrefix(b.text, "|"):
			e.Statement = statement(b.text)
		}
		if m := patterns().until.FindStringSubmatch(e.Statement); m != nil {
			e.Statement, e.Expires = strings.TrimSuffix(e.Statement, m[0]), m[1]
		}
		if b.level > 0 {
			e.expireWith(b)
		}
		for _, heading := range headings {
			e.expireWith(heading)
		}
		entries = append(entries, e)
	}
	return entries
}

// expireWith ends the entry no later than a heading over it.
func (e *Entry) expireWith(heading block) {
	if m := patterns().until.FindStringSubmatch(statement(heading.text)); m != nil && (e.Expires == "" || m[1] < e.Expires) {
		e.Expires = m[1]
	}
}

// decision joins a heading and its blocks. It states what its Decision bullet does, else its title.
func decision(blocks []block) (markdown, states string) {
	markdown, states = blocks[0].text, statement(patterns().dated.ReplaceAllString(blocks[0].text, ""))
	for i, b := range blocks[1:] {
		if blocks[i].kind != ast.KindListItem || b.kind != ast.KindListItem {
			markdown += "\n"
		}
		markdown += "\n" + b.text
		if decided, ok := strings.CutPrefix(statement(b.text), "Decision: "); ok {
			states = decided
		}
	}
	return markdown, states
}

// statement is a block's first paragraph, without its marker and bold marks.
func statement(markdown string) string {
	markdown = markdown[len(patterns().marker.FindString(markdown)):]
	if end := patterns().nested.FindStringIndex(markdown); end != nil {
		markdown = markdown[:end[0]]
	}
	return strings.Join(strings.Fields(strings.ReplaceAll(markdown, "**", "")), " ")
}

// parseBlocks gives each block the lines up to the next one's first.
func parseBlocks(body string, line int) []block {
	var nodes []ast.Node
	root := parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...)).Parse(text.NewReader([]byte(body)))
	for n := root.FirstChild(); n != nil; n = n.NextSibling() {
		if n.Kind() != ast.KindList {
			nodes = append(nodes, n)
			continue
		}
		for item := n.FirstChild(); item != nil; item = item.NextSibling() {
			nodes = append(nodes, item)
		}
	}
	var blocks []block
	start := 0
	for i, n := range nodes {
		end := len(body)
		if i+1 < len(nodes) {
			end = max(start, strings.LastIndexByte(body[:min(max(nodes[i+1].Pos(), 0), len(body))], '\n')+1)
		}
		source := body[start:end]
		markdown := source
		if n.Kind() == ast.KindHTMLBlock {
			markdown = patterns().comment.ReplaceAllString(source, "")
		}
		blank := source[:len(source)-len(strings.TrimLeft(source, " \t\n"))]
		b := block{kind: n.Kind(), line: line + strings.Count(blank, "\n"), text: trimBlankLines(markdown)}
		if heading, ok := n.(*ast.Heading); ok {
			b.level = heading.Level
		} else if b.kind == ast.KindParagraph && strings.HasSuffix(strings.TrimRight(b.text, "*_"), ":") && i+1 < len(nodes) && nodes[i+1].Kind() == ast.KindListItem {
			b.level = leadInLevel
		}
		if b.text != "" && b.kind != ast.KindThematicBreak {
			blocks = append(blocks, b)
		}
		start, line = end, line+strings.Count(source, "\n")
	}
	return blocks
}

// trimBlankLines also takes the spaces off the end of each line, which editors add and remove.
func trimBlankLines(markdown string) string {
	lines := strings.Split(markdown, "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " \t")
	}
	return strings.Trim(strings.Join(lines, "\n"), "\n")
}

type entryPatterns struct{ marker, nested, dated, until, comment *regexp.Regexp }

var patterns = sync.OnceValue(func() entryPatterns {
	return entryPatterns{
		marker:  regexp.MustCompile(`^\s*(?:[-*+]|\d+[.)]|#+)\s+(?:\[[ xX]\]\s+)?`),
		nested:  regexp.MustCompile("\n\\s*(?:\n|[-*+] |\\d+[.)] |```)"),
		dated:   regexp.MustCompile(`^#+ +\\?\[\d{4}-\d\d-\d\d\\?\]`),
		until:   regexp.MustCompile(`(?i) ?[*_]?\(until (\d{4}-\d\d-\d\d)\.?\)[*_.:]*$`),
		comment: regexp.MustCompile(`(?s)<!--.*?-->`),
	}
})
