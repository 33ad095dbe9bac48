// Package audit owns what agents load from a folder, and what is wrong with it:
// references that lead nowhere, files that no agent gets, instructions that repeat
// or oppose each other, and rules that the person says although they are written.
//
// A false alarm costs more than a miss, so each check stays silent in doubt. The
// package writes nothing.
package audit

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/sluice/sluice/internal/workspace"
)

// Kind is a kind of finding.
type Kind string

// The kinds.
const (
	// Dead is a link, import, path, script or manifest entry that leads nowhere.
	Dead Kind = "dead"
	// Orphan is a file of guidance that nothing leads to.
	Orphan Kind = "orphan"
	// Unread is a file that an agent skips or cuts.
	Unread Kind = "unread"
	// Duplicate is an instruction that is also written elsewhere.
	Duplicate Kind = "duplicate"
	// Contradiction is an instruction that another opposes.
	Contradiction Kind = "contradiction"
	// Expired is a fact or a file whose last day has passed.
	Expired Kind = "expired"
	// Outdated is a published block that differs from the approved rules.
	Outdated Kind = "outdated"
	// SaidAgain is an instruction that the person still had to say.
	SaidAgain Kind = "said-again"
)

// Finding is one thing that is wrong.
type Finding struct {
	Kind Kind `json:"kind"`
	// File is relative to the audited folder or, for one of the person's own, absolute.
	File string `json:"file"`
	Line int    `json:"line"`
	// Target is the reference, the other line, the agent, the day or the rule, as Kind has it.
	Target  string `json:"target"`
	Message string `json:"message"`
	// Certain is false for a finding that rests on a reading of prose, or that may be intended.
	Certain bool `json:"certain"`
}

// Report is the result of an audit.
type Report struct {
	// Files are the instruction files that were read.
	Files  []string `json:"files"`
	Agents []Load   `json:"agents"`
	// Findings are in order of file and line.
	Findings []Finding `json:"findings"`
}

// auditor holds one run. Until the run ends, a finding's File is a name in the tree.
type auditor struct {
	Options
	tree     *tree
	docs     []*document
	loads    []Load
	findings []Finding
}

// Run audits opts.Dir. Today is the local date, as YYYY-MM-DD. With a nil store,
// what was published and what was said are not checked.
func Run(ctx context.Context, opts Options, today string, store *workspace.Workspace) (Report, error) {
	t, err := openTree(ctx, opts.Dir)
	if err != nil {
		return Report{}, err
	}
	defer t.close()
	a := &auditor{Options: opts, tree: t, docs: t.documents()}
	a.checkContextRepo()
	a.checkLoading()
	a.checkOrphans()
	a.checkRepeats()
	a.checkExpiry(today)
	if err := a.checkReferences(ctx); err != nil {
		return Report{}, err
	}
	if err := a.checkStore(ctx, store); err != nil {
		return Report{}, err
	}
	if err := ctx.Err(); err != nil {
		return Report{}, err
	}
	return workspace.Masked(opts.Scanner, a.report())
}

func (a *auditor) add(f Finding) { a.findings = append(a.findings, f) }

func (a *auditor) report() Report {
	r := Report{Files: []string{}, Agents: a.loads, Findings: []Finding{}}
	for _, d := range a.docs {
		r.Files = append(r.Files, a.shown(d.name))
	}
	slices.Sort(r.Files)
	for _, f := range a.findings {
		f.File, f.Line = a.shown(f.File), max(f.Line, 1)
		r.Findings = append(r.Findings, f)
	}
	slices.SortFunc(r.Findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Target, b.Target), cmp.Compare(a.Message, b.Message))
	})
	r.Findings = slices.CompactFunc(r.Findings, func(a, b Finding) bool {
		return a.File == b.File && a.Line == b.Line && a.Kind == b.Kind && a.Target == b.Target
	})
	return r
}

// shown returns a name as the report gives it.
func (a *auditor) shown(name string) string {
	if relative, err := filepath.Rel(a.tree.dir, name); err == nil {
		return filepath.ToSlash(relative)
	}
	return name
}

// place is "file:line" for a statement.
func (a *auditor) place(s statement) string { return fmt.Sprintf("%s:%d", a.shown(s.doc.name), s.line) }
