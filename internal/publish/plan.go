package publish

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/sluice/sluice/internal/contextrepo"
	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/workspace"
)

// Kind is a kind of target.
type Kind string

// The kinds of target.
const (
	Instructions Kind = "instructions"
	Context      Kind = "context"
	Memory       Kind = "memory"
	Skill        Kind = "skill"
)

// Plan is what publishing to one place would do. Its JSON is that of `sluice publish`.
type Plan struct {
	Kind Kind `json:"kind"`
	// Path is the file or folder, with links resolved.
	Path string `json:"path"`
	// Scope is set for Instructions and Skill.
	Scope string `json:"scope,omitempty"`
	// Tier is set for Context, if the rules that have no tier were given one.
	Tier contextrepo.Tier `json:"tier,omitempty"`
	// Rules are those that the place holds afterwards.
	Rules    []RuleFile `json:"rules"`
	Changes  []Change   `json:"changes"`
	Skipped  []Skipped  `json:"skipped"`
	Warnings []string   `json:"warnings"`
	// Readers says which agents will get the rules. Memory records have none.
	Readers []Reader `json:"readers"`
	// NotRefreshed says why a place, one of several, was left alone.
	NotRefreshed string `json:"not_refreshed,omitempty"`

	// Suggestions are the lines for core/, which only the person writes.
	Suggestions []Suggestion `json:"suggestions"`
	// Pointer is the text that makes an agent read a context repo.
	Pointer string `json:"pointer,omitempty"`
	// Commands are the arguments of the context-kit commands that must follow.
	Commands [][]string `json:"-"`

	// held is Rules as the store records them.
	held []store.PublishedRule
	// link is the symbolic link that an instructions file was named by.
	link string
	// visited lists the files beside which a killed run may have left temporary ones.
	visited []string
	// ownFolders are removed if the plan leaves them empty.
	ownFolders []string
	refusal    error
}

// abandoned returns a plan for the same place that does nothing, because of err.
func (p *Plan) abandoned(err error) *Plan {
	empty := newPlan(p.Kind, p.Path)
	empty.Scope, empty.NotRefreshed, empty.refusal = p.Scope, err.Error(), err
	return empty
}

// NeedsPerson reports whether the place was refused, or lacks a rule for a cause that a person should mend.
func (p *Plan) NeedsPerson() bool {
	return p.refusal != nil || slices.ContainsFunc(p.Skipped, func(s Skipped) bool { return s.NeedsPerson })
}

// Refusal is the error behind NotRefreshed, or nil if the place is only gone.
func (p *Plan) Refusal() error { return p.refusal }

func newPlan(kind Kind, path string) *Plan {
	return &Plan{
		Kind: kind, Path: path, Rules: []RuleFile{}, Changes: []Change{}, Skipped: []Skipped{},
		Warnings: []string{}, Readers: []Reader{}, Suggestions: []Suggestion{},
	}
}

// RuleFile is a rule and the path of its file.
type RuleFile struct {
	ID   string `json:"id"`
	File string `json:"file"`
}

// Skipped is a rule that the place might be expected to hold, and does not.
type Skipped struct {
	ID     string `json:"id"`
	Reason string `json:"reason"`
	// NeedsPerson says that a person can and should mend the cause.
	NeedsPerson bool `json:"needs_person"`
}

// The values of Skipped.NeedsPerson.
const needsPerson, byDesign = true, false

// Suggestion is a line for the person to add by hand.
type Suggestion struct {
	RuleFile
	Line string `json:"line"`
}

func (p *Plan) hold(r store.PublishedRule) {
	p.held, p.Rules = append(p.held, r), append(p.Rules, RuleFile{r.ID, filepath.Join(p.Path, r.File)})
}

func (p *Plan) skip(id string, needsPerson bool, reason string) {
	p.Skipped = append(p.Skipped, Skipped{id, reason, needsPerson})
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

// Change is what happens to one file.
type Change struct {
	// File has its links resolved.
	File   string `json:"file"`
	Action Action `json:"action"`
	Diff   string `json:"diff"`

	before, after file
}

// write plans that f holds text.
func (p *Plan) write(f file, text string) {
	switch p.visited = append(p.visited, f.path); {
	case !f.exists:
		p.Changes = append(p.Changes, Change{f.path, Create, "", f, f.holding(text)})
	case f.text != text:
		p.Changes = append(p.Changes, Change{f.path, Update, "", f, f.holding(text)})
	}
}

// remove plans that f is gone.
func (p *Plan) remove(f file) {
	if f.exists {
		p.visited = append(p.visited, f.path)
		p.Changes = append(p.Changes, Change{f.path, Delete, "", f, absentFile(f.path)})
	}
}

// after returns f as the plan leaves it.
func (p *Plan) after(f file) file {
	for _, c := range p.Changes {
		if c.File == f.path {
			return c.after
		}
	}
	return f
}

// show returns a masked copy of a plan, with its diffs. Both sides of a diff are
// masked whole, since a hunk could hold too little of a credential to be detected.
func (p *publisher) show(plan *Plan, label func(string) string) (*Plan, error) {
	shown, err := workspace.Masked(p.ws.Scanner, plan)
	if err != nil {
		return nil, err
	}
	for i, c := range shown.Changes {
		before, after, from, to := c.before.text, c.after.text, label(c.File), label(c.File)
		if err := p.ws.Scanner.Mask(&before, &after); err != nil {
			return nil, err
		}
		switch c.Action {
		case Create:
			from = "/dev/null"
		case Delete:
			to = "/dev/null"
		}
		shown.Changes[i].Diff = udiff.Unified(from, to, before, after)
	}
	return shown, nil
}
