package review

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/sluice/sluice/internal/rules"
)

// Applied is what came of a queue file.
type Applied struct {
	Outcomes []Outcome
	// Undecided are the lines of the entries that were edited but have no decision.
	Undecided []int
}

// Apply records the decisions of a queue file, all or none. A refusal is
// [ValidationErrors], in the order of their lines.
func (d *Reviewer) Apply(ctx context.Context, r io.Reader) (Applied, error) {
	f, err := readQueueFile(r, d.Now())
	if err != nil {
		return Applied{}, err
	}
	outcomes, err := d.transact(ctx, f.fill)
	return Applied{outcomes, f.undecidedEdits()}, err
}

// fill plans the file's decisions, and returns its mistakes and the plan's together.
func (f *queueFile) fill(p *plan) error {
	decided := slices.DeleteFunc(slices.Clone(f.entries), func(e entry) bool { return e.Action == "" })
	requests := make([]Request, len(decided))
	for i, e := range decided {
		requests[i] = e.Request
	}
	p.known = f.known
	p.decide(requests)

	mistakes := slices.Clone(f.invalid)
	for _, m := range p.invalid {
		e := decided[m.request]
		m.Line = cmp.Or(e.lines[m.Field], e.lines[decisionKey])
		if errors.Is(m.Err, rules.ErrNotFound) {
			m.Err = errors.New("no rule in this store has that id")
		}
		mistakes = append(mistakes, m)
	}
	slices.SortStableFunc(mistakes, func(a, b ValidationError) int { return cmp.Compare(a.Line, b.Line) })
	return mistakes.orNil()
}

func (f *queueFile) undecidedEdits() (lines []int) {
	for _, e := range f.entries {
		if e.Action == "" && len(e.Typed) > 0 && !f.known[entryHash(e.ID, e.Typed)] {
			lines = append(lines, e.lines[ID])
		}
	}
	return lines
}
