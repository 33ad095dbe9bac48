package publish

import (
	"fmt"
	"slices"
	"strings"
)

// document is a Markdown file and the blocks in it.
type document struct {
	file
	blocks []placedBlock
	// openFence is the line of a code fence that is never closed, or 0.
	openFence int
	// header is what sluice starts the file with, if it has to create it.
	header string
}

// placedBlock is a block and its place: text[start:end], from the given line.
// Its end marker starts at bodyEnd.
type placedBlock struct {
	block
	line, start, bodyEnd, end int
	eol                       string
}

// readDocument reads a file as the earlier plans of this run leave it.
func (p *publisher) readDocument(path string) (document, error) {
	f, err := readFile(path)
	if err != nil {
		return document{}, err
	}
	for _, plan := range p.plans {
		f = plan.after(f)
	}
	return parseDocument(f)
}

func parseDocument(f file) (document, error) {
	fenced, openFence := fencedLines(f.text)
	d := document{file: f, openFence: openFence}
	conflicts := mergeConflict().FindAllStringIndex(f.text, -1)
	var open *placedBlock
	number, end, bodyStart, quoted := 0, 0, 0, 0
	for line := range strings.Lines(f.text) {
		start := end
		number, end = number+1, end+len(line)
		m, isMarker := parseMarker(line)
		inConflict := func(span []int) bool { return span[0] <= start && start < span[1] }
		switch {
		case (open != nil || isMarker && !fenced[end]) && slices.ContainsFunc(conflicts, inConflict):
			return d, fmt.Errorf("%s:%d: %w", f.path, number, ErrConflict)
		case strings.Contains(line, "\r<!-- sluice:"):
			return d, d.damaged(number, "the file's lines end with CR alone; save it with LF or CRLF")
		case !isMarker && open == nil && !fenced[end] && strings.Contains(line, "=") && alteredEnd().MatchString(line):
			return d, d.damaged(number, "the marker was escaped, or has other marks before it")
		case !isMarker:
		case open == nil && fenced[end]:
			quoted = number
		case m.nested:
			return d, d.damaged(number, "the marker is indented, quoted or in a list; start it in the first column, or put an example in a code fence")
		case len(m.words) == 0:
			return d, d.damaged(number, "the marker is incomplete, or shares its line")
		case m.begins && open != nil:
			return d, d.damaged(open.line, "the block has no sluice:end")
		case m.begins:
			open, bodyStart = &placedBlock{line: number, start: start, eol: lineEnd(line)}, end
			open.read(m)
			if _, twice := d.find(open.scope); twice {
				return d, d.damaged(number, "a second block for the same scope")
			}
		case open == nil:
			return d, d.damaged(number, "the block has no sluice:begin")
		default:
			open.read(m)
			open.body, open.bodyEnd, open.end = f.text[bodyStart:start], start, end
			d.blocks, open = append(d.blocks, *open), nil
		}
	}
	switch {
	case open != nil:
		return d, d.damaged(open.line, "the block has no sluice:end")
	case openFence > 0 && quoted > openFence:
		return d, d.fenceError()
	}
	return d, nil
}

func (d document) damaged(line int, what string) error {
	return fmt.Errorf("%s:%d: %w: %s", d.path, line, ErrDamaged, what)
}

func (d document) fenceError() error {
	return fmt.Errorf("%s:%d: this code fence is never closed, and would hide the rules; close it", d.path, d.openFence)
}

func (d document) find(scope string) (placedBlock, bool) {
	for _, b := range d.blocks {
		if sameScope(b.scope, scope) {
			return b, true
		}
	}
	return placedBlock{}, false
}

// with returns the text with b in place of its scope's block, or else at the end.
func (d document) with(b block) (string, error) {
	if old, ok := d.find(b.scope); ok {
		b.added = union(old.added, b.added)
		if old.says(b) && len(b.added) == len(old.added) {
			return d.text, nil
		}
		return d.text[:old.start] + b.render(old.eol) + d.text[old.end:], nil
	}
	if d.openFence > 0 {
		return "", d.fenceError()
	}
	// Whichever block is the last to go must undo what the first one added.
	for _, other := range d.blocks {
		b.added = union(b.added, slices.DeleteFunc(slices.Clone(other.added), func(what string) bool { return what == addedEntry }))
	}
	text, eol := d.text, lineEnd(d.text)
	switch {
	case !d.exists:
		if b.added = union(b.added, []string{addedFile}); d.header != "" {
			text = d.header + eol
		}
	case text == "":
	case strings.HasSuffix(text, "\n"):
		text += eol
	default:
		text += eol + eol
		b.added = union(b.added, []string{addedNewline})
	}
	return text + b.render(eol), nil
}

// without is the inverse of with. It also says whether the file should stay.
func (d document) without(b placedBlock) (text string, keep bool) {
	before, after := d.text[:b.start], d.text[b.end:]
	if before == "" {
		after = strings.TrimPrefix(after, b.eol)
	} else if trimmed := strings.TrimSuffix(before, b.eol); trimmed == "" || strings.HasSuffix(trimmed, "\n") {
		before = trimmed
	}
	if len(d.blocks) == 1 && after == "" && b.has(addedNewline) {
		before = strings.TrimSuffix(before, b.eol)
	}
	text = before + after
	return text, !b.has(addedFile) || text != "" && strings.ReplaceAll(text, "\r\n", "\n") != d.header
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// Block is one of sluice's blocks in a file.
type Block struct {
	// Line is that of its first marker.
	Line int
	// RuleIDs are the ids that the rules were approved under. Each is in its rule's Members.
	RuleIDs []string
}

// ReadBlocks returns the blocks in the file at an absolute path. A file that does not exist has none.
func ReadBlocks(path string) ([]Block, error) {
	d, err := new(publisher).readDocument(path)
	if err != nil {
		return nil, err
	}
	var blocks []Block
	for _, b := range d.blocks {
		blocks = append(blocks, Block{b.line, b.ids})
	}
	return blocks, nil
}
