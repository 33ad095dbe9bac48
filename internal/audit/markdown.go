package audit

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/sluice/sluice/internal/agent"
	"github.com/sluice/sluice/internal/english"
)

// markdown is what the checks need of a file's body.
type markdown struct {
	sentences  []sentence
	references []reference
}

// sentence is a sentence of prose, a list item or a table's row, without its
// markup. Code keeps its backticks.
type sentence struct {
	line int
	text string
	// lead is what introduces the list that it is in, if anything does.
	lead string
	// headings are those above it, outermost first.
	headings []string
	// listed says that it opens a list item.
	listed bool
}

type referenceKind uint8

const (
	linkReference referenceKind = iota + 1
	importReference
	// codeReference is a code span or a word with a slash. It may be a path, a command or neither.
	codeReference
	// scriptReference is a block that may be shell commands, or a drawing of folders.
	scriptReference
)

// reference is something in a file that may name another file, or a script.
type reference struct {
	kind   referenceKind
	line   int
	target string
	// around is the sentence that holds it or, for a block, that comes before it.
	around sentence
}

// wrappedWidth is the least width at which people wrap prose. After a shorter
// line, a capital starts a new sentence even with no full stop.
const wrappedWidth = 60

type markdownParser struct {
	markdown
	source []byte
	// lineStarts are the offsets of the lines, and one past the last.
	lineStarts []int
	imports    map[string]bool
	headings   [6]string
	// last is the last sentence of each paragraph so far.
	last map[ast.Node]string
}

func parseMarkdown(source []byte) markdown {
	p := markdownParser{source: source, lineStarts: []int{0}, imports: map[string]bool{}, last: map[ast.Node]string{}}
	for _, name := range agent.Imports(source) {
		p.imports[name] = true
	}
	for line := range bytes.Lines(source) {
		p.lineStarts = append(p.lineStarts, p.lineStarts[len(p.lineStarts)-1]+len(line))
	}
	// The walker returns no error.
	_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Heading:
			p.heading(node)
		case *ast.Paragraph, *ast.TextBlock:
			p.paragraph(node)
		case *ast.FencedCodeBlock:
			p.codeBlock(node)
		default:
			return ast.WalkContinue, nil
		}
		return ast.WalkSkipChildren, nil
	})
	return p.markdown
}

func (p *markdownParser) lineAt(offset int) int {
	i, _ := slices.BinarySearch(p.lineStarts[:len(p.lineStarts)-1], offset+1)
	return i
}

// line returns a line by its number, or nothing past the end.
func (p *markdownParser) line(n int) []byte {
	if n < 1 || n >= len(p.lineStarts) {
		return nil
	}
	return p.source[p.lineStarts[n-1]:p.lineStarts[n]]
}

// context returns a sentence with no text, placed where a block is.
func (p *markdownParser) context(block ast.Node) sentence {
	s := sentence{headings: slices.DeleteFunc(slices.Clone(p.headings[:]), func(h string) bool { return h == "" })}
	if item, ok := block.Parent().(*ast.ListItem); ok {
		s.lead = p.last[item.Parent().PreviousSibling()]
	}
	return s
}

func (p *markdownParser) heading(node *ast.Heading) {
	clear(p.headings[node.Level-1:])
	f, around := p.flatten(node), p.context(node)
	around.text = f.text.String()
	p.headings[node.Level-1] = around.text
	for _, ref := range f.references {
		ref.around = around
		p.references = append(p.references, ref)
	}
}

func (p *markdownParser) codeBlock(block *ast.FencedCodeBlock) {
	shells := []string{"", "sh", "bash", "zsh", "shell", "console", "text", "txt", "plaintext"}
	if block.Lines().Len() == 0 || !slices.Contains(shells, strings.ToLower(string(block.Language(p.source)))) {
		return
	}
	around := p.context(block)
	around.text = p.last[block.PreviousSibling()]
	p.references = append(p.references,
		reference{scriptReference, p.lineAt(block.Lines().At(0).Start), string(block.Lines().Value(p.source)), around})
}

// flattened is a block's text without markup. A line feed in it ends a sentence.
type flattened struct {
	text strings.Builder
	// starts and lines give the line of each piece of the text.
	starts, lines []int
	// references are in order, and offsets says where each is in the text.
	references []reference
	offsets    []int
}

func (f *flattened) write(piece string, line int) {
	f.starts, f.lines = append(f.starts, f.text.Len()), append(f.lines, line)
	f.text.WriteString(piece)
}

func (f *flattened) refer(kind referenceKind, target string, line int) {
	f.references, f.offsets = append(f.references, reference{kind: kind, line: line, target: target}), append(f.offsets, f.text.Len())
}

func (f *flattened) lineAt(offset int) int {
	i, _ := slices.BinarySearch(f.starts, offset+1)
	return f.lines[i-1]
}

func (p *markdownParser) flatten(block ast.Node) *flattened {
	f := new(flattened)
	inLink := false
	// The walker returns no error.
	_ = ast.Walk(block, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		switch node := node.(type) {
		case *ast.Link:
			if inLink = entering; entering {
				f.refer(linkReference, string(node.Destination), p.lineAt(node.Pos()))
			}
		case *ast.CodeSpan:
			if entering {
				code, line := p.code(node), p.lineAt(node.Pos())
				if !inLink {
					f.refer(codeReference, code, line)
				}
				f.write("`"+code+"`", line)
			}
			return ast.WalkSkipChildren, nil
		case *ast.Text:
			if entering {
				p.flattenText(f, node)
			}
		}
		return ast.WalkContinue, nil
	})
	return f
}

func (p *markdownParser) code(span *ast.CodeSpan) string {
	var code []byte
	for child := span.FirstChild(); child != nil; child = child.NextSibling() {
		if piece, ok := child.(*ast.Text); ok {
			code = append(code, piece.Value(p.source)...)
		}
	}
	return strings.ReplaceAll(string(code), "\n", " ")
}

func (p *markdownParser) flattenText(f *flattened, node *ast.Text) {
	line, value := p.lineAt(node.Segment.Start), node.Value(p.source)
	// The parser splits text at marks such as "_", so an import may go on past this node.
	for i, b := range value {
		if b != '@' {
			continue
		}
		rest := p.source[node.Segment.Start+i+1:]
		if end := bytes.IndexAny(rest, " \t\n#"); end >= 0 {
			rest = rest[:end]
		}
		if name := strings.TrimRight(string(rest), "*_"); p.imports[name] {
			f.refer(importReference, name, line)
		}
	}
	f.write(string(value), line)
	switch {
	case node.HardLineBreak(), node.SoftLineBreak() && p.endsSentence(line):
		f.write("\n", line)
	case node.SoftLineBreak():
		f.write(" ", line)
	}
}

// endsSentence reports whether the break after a line is more than wrapping.
func (p *markdownParser) endsSentence(line int) bool {
	next, _ := utf8.DecodeRune(bytes.TrimLeft(p.line(line+1), " \t>*"))
	return next == '|' || unicode.Is(unicode.So, next) || next == '•' || len(p.line(line)) < wrappedWidth && !unicode.IsLower(next)
}

// jsonMember opens JSON that has no fence around it. It is no more prose than JSON that has.
var jsonMember = regexp.MustCompile(`^[\s{[\]},]*"[^"\n]+":\s*["{[]`)

func (p *markdownParser) paragraph(block ast.Node) {
	f, s := p.flatten(block), p.context(block)
	if jsonMember.MatchString(f.text.String()) {
		return
	}
	_, inItem := block.Parent().(*ast.ListItem)
	s.listed = inItem && block.PreviousSibling() == nil
	// A link's text may be a path, but its destination is what counts.
	isLinked := slices.ContainsFunc(f.references, func(r reference) bool { return r.kind == linkReference })
	prose, start, placed := f.text.String(), 0, 0
	for _, end := range sentenceEnds(prose) {
		trimmed := strings.TrimLeftFunc(prose[start:end], unicode.IsSpace)
		if start = end; trimmed == "" {
			continue
		}
		s.line, s.text = f.lineAt(end-len(trimmed)), strings.TrimSpace(trimmed)
		p.sentences, p.last[block] = append(p.sentences, s), s.text
		for ; placed < len(f.references) && f.offsets[placed] < end; placed++ {
			f.references[placed].around = s
		}
		for word := range strings.FieldsSeq(withoutCode(s.text)) {
			word = strings.TrimRight(strings.TrimLeft(word, `("'`), `.,;:)"'`)
			if isLinked || !strings.Contains(word, "/") || !hasExtension(word) {
				continue
			}
			// Markdown takes the underscores of __init__.py for emphasis.
			if line := f.lineAt(end - len(trimmed) + strings.Index(trimmed, word)); bytes.Contains(p.line(line), []byte(word)) {
				p.references = append(p.references, reference{codeReference, line, word, s})
			}
		}
		s.listed = false
	}
	p.references = append(p.references, f.references...)
}

// sentenceEnds returns the offset after each sentence. A table's row is one sentence.
func sentenceEnds(prose string) []int {
	var ends []int
	offset := 0
	for line := range strings.Lines(prose) {
		scanner := english.NewScanner(line)
		for token, ok := scanner.Next(); ok && line[0] != '|'; token, ok = scanner.Next() {
			if (token.Kind == english.Stop || token.Kind == english.Question) && token.Text != ";" {
				ends = append(ends, offset+token.End)
			}
		}
		offset += len(line)
		ends = append(ends, offset)
	}
	return ends
}
