package review

import (
	"context"
	"fmt"
	"sync"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/audit"
	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
)

// maxWritten is how many lines are named for one rule.
const maxWritten = 3

// WrittenLine is a line of an instruction file that says the same as a rule, or the opposite.
type WrittenLine audit.Line

func (l WrittenLine) String() string {
	verb := "Already written in"
	if l.Opposite {
		verb = "Contradicts"
	}
	return plain.OneLine(fmt.Sprintf("%s %s:%d: %s", verb, l.File, l.Line, l.Text))
}

// Written finds what the instruction files already say of a rule: the person's
// own files, and those of one checkout for the rules that apply there.
type Written struct {
	options  audit.Options
	checkout anchor.Checkout
	// read holds the files that were read, by the checkout's root, or "" for none.
	read map[string]func() (*audit.Instructions, error)
}

// NewWritten reads nothing but where the checkout that holds opts.Dir is, if one does.
func NewWritten(ctx context.Context, opts audit.Options) *Written {
	w := &Written{options: opts, read: map[string]func() (*audit.Instructions, error){}}
	w.checkout, _ = anchor.Open(ctx, opts.Dir) // outside one, there are only the person's own files
	for _, root := range []string{"", w.checkout.Root} {
		w.read[root] = sync.OnceValues(func() (*audit.Instructions, error) {
			opts.Dir = root
			return audit.ReadInstructions(ctx, opts)
		})
	}
	return w
}

// Find returns the closest lines, masked. A nil Written finds none.
func (w *Written) Find(scope, wording string) ([]WrittenLine, error) {
	if w == nil {
		return nil, nil
	}
	root := ""
	if scope == rules.Personal || w.checkout.Is(scope) {
		root = w.checkout.Root
	}
	instructions, err := w.read[root]()
	if err != nil {
		return nil, err
	}
	found, err := instructions.Find(wording)
	var lines []WrittenLine
	for _, line := range found[:min(len(found), maxWritten)] {
		line.File = store.Tilde(line.File, w.options.UserHome)
		lines = append(lines, WrittenLine(line))
	}
	return lines, err
}
