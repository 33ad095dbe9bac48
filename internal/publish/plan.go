package publish

import (
	"fmt"

	"github.com/aymanbagabas/go-udiff"

	"github.com/sluice/sluice/internal/store"
)

// Kind is a kind of target.
type Kind string

// The kinds of target.
const (
	Instructions Kind = "instructions"
	Context      Kind = "context"
	Memory       Kind = "memory"
)

// Plan is what publishing to one place would do.
type Plan struct {
	Kind Kind
	// Path is the file or folder, with links resolved.
	Path string
	// Scope is set for Instructions.
	Scope string
	// Rules are those that the place holds afterwards.
	Rules    []store.PublishedRule
	Changes  []Change
	Skipped  []Skipped
	Warnings []string

	// Suggestions are the lines for core/, which only the person writes.
	Suggestions []Suggestion
	// Pointer is the text that makes an agent read a context repo.
	Pointer string
	// Commands are the arguments of the context-kit commands that must follow.
	Commands [][]string
}

// Severity says whether a person can and should mend what kept a rule back.
type Severity bool

// The severities.
const (
	NeedsPerson Severity = true
	ByDesign    Severity = false
)

// Skipped is a rule that the place might be expected to hold, and does not.
type Skipped struct {
	ID       string
	Reason   string
	Severity Severity
}

// Suggestion is a line for the person to add by hand.
type Suggestion struct {
	ID, File, Line string
}

func (p *Plan) skip(id string, severity Severity, reason string) {
	p.Skipped = append(p.Skipped, Skipped{id, reason, severity})
}

func (p *Plan) warnf(format string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(format, args...))
}

// Action is what happens to a file.
type Action string

// The actions.
const (
	Create Action = "create"
	Update Action = "update"
	Delete Action = "delete"
)

// Change is the fate of one file.
type Change struct {
	Action Action
	before file
	after  string
}

// Path is the file that changes, with links resolved.
func (c Change) Path() string { return c.before.path }

// write plans that f holds text.
func (p *Plan) write(f file, text string) {
	switch {
	case !f.exists:
		p.Changes = append(p.Changes, Change{Create, f, text})
	case f.text != text:
		p.Changes = append(p.Changes, Change{Update, f, text})
	}
}

// remove plans that f is gone.
func (p *Plan) remove(f file) {
	if f.exists {
		p.Changes = append(p.Changes, Change{Delete, f, ""})
	}
}

// Diff shows a change, fit to print. Both sides are masked whole, since a hunk
// could hold too little of a credential for the scanner to know it.
func (p *Publisher) Diff(c Change, label string) (string, error) {
	before, after := c.before.text, c.after
	if err := p.Scanner.Mask(&before, &after, &label); err != nil {
		return "", err
	}
	from, to := label, label
	switch c.Action {
	case Create:
		from = "/dev/null"
	case Delete:
		to = "/dev/null"
	}
	return udiff.Unified(from, to, before, after), nil
}
