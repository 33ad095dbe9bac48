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
}

// placedBlock is a block and its place: text[start:end], from the given line.
type placedBlock struct {
	block
	line, start, end int
	eol              string
}

func readDocument(path string) (document, error) {
	f, err := readFile(path)
	if err != nil {
		return document{}, err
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
			open.body, open.end = f.text[bodyStart:start], end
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
		b.added = union(b.added, []string{addedFile})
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
	return text, text != "" || !b.has(addedFile)
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// put plans that the document holds b, or no block for its scope if b has no rules.
func (p *publisher) put(plan *Plan, d document, b block) error {
	old, had := d.find(b.scope)
	if had && !p.force {
		if err := p.mayReplace(old.block); err != nil {
			return fmt.Errorf("%s:%d: the block for %s %w", d.path, old.line, old.scope, err)
		}
	}
	switch {
	case len(b.ids) > 0:
		text, err := d.with(b)
		if err != nil {
			return err
		}
		plan.write(d.file, text)
	case had:
		if text, keep := d.without(old); keep {
			plan.write(d.file, text)
		} else {
			plan.remove(d.file)
		}
	}
	return nil
}

// mayReplace refuses to lose what this store could not write again.
func (p *publisher) mayReplace(old block) error {
	if unknown := slices.DeleteFunc(slices.Clone(old.ids), p.decided); len(unknown) > 0 {
		return fmt.Errorf("holds rules %w: %s", ErrOtherStore, strings.Join(unknown, ", "))
	}
	if p.edited(old) {
		return ErrEdited
	}
	return nil
}

// edited reports whether a block says anything but a heading of sluice's and,
// for each of its rules in turn, a wording that was once approved.
func (p *publisher) edited(b block) bool {
	if b.intact() {
		return false
	}
	heading, body, _ := strings.Cut(rendered(b.body), "</h2>")
	if !slices.ContainsFunc(headings(b.scope), func(h string) bool { return strings.EqualFold(rendered("## "+h), heading+"</h2>") }) {
		return true
	}
	for _, id := range b.ids {
		longest := ""
		for _, r := range p.wordings(id) {
			for _, entry := range []string{bullet(r), p.decisionEntry(r)} {
				if entry = rendered(entry); strings.HasPrefix(body, entry) && len(entry) > len(longest) {
					longest = entry
				}
			}
		}
		if longest == "" {
			return true
		}
		body = body[len(longest):]
	}
	return body != ""
}

// headings lists every heading that a block for the scope can have.
func headings(scope string) []string {
	all := []string{instructionsHeading(scope)}
	for _, h := range homes() {
		all = append(all, h.heading)
	}
	return all
}
