package publish

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sluice/sluice/internal/contextrepo"
	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
)

// home is a file of the context repo that holds the rules of one target.
type home struct {
	target  rules.Target
	file    string
	heading string
	// task lists what a manifest may call the task that needs the file, sluice's
	// own name first. A file without one is always loaded.
	task []string
}

func homes() []home {
	code := []string{"code", "coding", "develop", "program", "implement", "engineer"}
	writing := []string{"writing", "content", "write", "docs", "document"}
	return []home{
		{rules.CodeWorkflow, "process/code-workflow.md", "Standing rules for code", code},
		{rules.QualityBar, "process/quality-bar.md", "Standing rules for quality", code},
		{rules.ToolPreferences, "process/tool-preferences.md", "Standing rules for tools", code},
		{rules.ContentWorkflow, "process/content-workflow.md", "Standing rules for writing", writing},
		{rules.Decisions, contextrepo.DecisionsFile, "Approved decisions", nil},
		{rules.Active, "active/sprint-focus.md", "For now", nil},
	}
}

// homeOf gives each rule exactly one target in the context repo.
func homeOf(r rules.Rule) rules.Target {
	switch {
	case r.Expires != "":
		return rules.Active
	case r.Target == rules.Core, slices.ContainsFunc(homes(), func(h home) bool { return h.target == r.Target }):
		return r.Target
	}
	return rules.CodeWorkflow
}

// contextRepo plans the personal rules' homes in the context repo at an absolute path.
func (p *publisher) contextRepo(dir string) (*Plan, error) {
	dir, err := resolveFolder(dir)
	if err != nil {
		return nil, err
	}
	manifest, m, err := readManifest(dir)
	if err != nil {
		return nil, err
	}
	plan := newPlan(Context, dir)
	chosen, err := p.choose(plan, func(scope string) bool { return scope == rules.Personal })
	if err != nil {
		return nil, err
	}
	byHome := map[rules.Target][]approved{}
	for _, r := range chosen {
		byHome[homeOf(r.Rule)] = append(byHome[homeOf(r.Rule)], r)
	}
	names := map[string]string{manifest.path: contextrepo.ManifestFile}
	for _, h := range homes() {
		d, err := readDocument(filepath.Join(dir, h.file))
		if err != nil {
			return nil, err
		}
		if other, shared := names[d.path]; shared {
			return nil, fmt.Errorf("%s and %s in %s are one file, so a rule cannot have one home", other, h.file, dir)
		}
		names[d.path] = h.file
		if err := p.planHome(plan, m, d, h, byHome[h.target]); err != nil {
			return nil, err
		}
	}
	for _, r := range byHome[rules.Core] {
		plan.suggest(r)
	}
	switch {
	case m.Text() == manifest.text:
	case strings.ReplaceAll(m.Text(), "\r\n", "\n") == contextrepo.EmptyManifest:
		plan.remove(manifest)
	default:
		plan.write(manifest, m.Text())
	}
	plan.warnOfSize(m)
	if len(plan.Rules) > 0 {
		plan.Pointer = fmt.Sprintf("My personal context is in `%s`. Before any task, read `%s` there, the files that it always loads, "+
			"those that `%s` lists for the task, and `%s` and `%s` if they exist. Boundaries outrank decisions, then process, then active state.",
			p.abbreviate(dir), contextrepo.ManifestFile, contextrepo.TasksKey, contextrepo.BoundariesFile, contextrepo.CommunicationFile)
	}
	return plan, plan.protectCore()
}

func readManifest(dir string) (file, *contextrepo.Manifest, error) {
	f, err := readFile(filepath.Join(dir, contextrepo.ManifestFile))
	if err != nil {
		return f, nil, err
	}
	if !f.exists {
		f.text = contextrepo.EmptyManifest
	}
	m, err := contextrepo.ParseManifest(f.path, f.text)
	return f, m, err
}

// planHome plans one home, and keeps the manifest in step with it.
func (p *publisher) planHome(plan *Plan, m *contextrepo.Manifest, d document, h home, chosen []approved) error {
	render := bullet
	if h.target == rules.Decisions {
		render = p.decisionEntry
	}
	b := newBlock(rules.Personal, h.heading, chosen, render)
	old, _ := d.find(rules.Personal)
	switch {
	case len(chosen) > 0 && !m.Lists(h.file):
		if err := m.Add(h.file, h.task); err != nil {
			return err
		}
		b.added = []string{addedEntry}
	case len(chosen) == 0 && old.has(addedEntry):
		// The entry stays if the person has since put lines of their own in sluice's file.
		if _, keep := d.without(old); !keep || !old.has(addedFile) {
			m.Drop(h.file)
		}
	}
	for _, r := range chosen {
		plan.hold(store.PublishedRule{ID: r.ID, File: h.file})
	}
	return p.put(plan, d, b)
}

const decisionLabel = "- **Decision:** "

// decisionEntry is a rule in the form that the context repo gives a decision.
// It names what it supersedes by id, so that no agent reads the old wording.
func (p *publisher) decisionEntry(r approved) string {
	const titleWords = 6
	title := strings.Fields(plain.OneLine(r.Text))
	if len(title) > titleWords {
		title = append(title[:titleWords], "…")
	}
	entry := fmt.Sprintf("### [%s] %s\n\n- **Context:** Approved by %s; `sluice trace` shows the evidence for rule %s.\n%s\n",
		r.approval.At.UTC().Format(time.DateOnly), SafeLine(strings.TrimSuffix(strings.Join(title, " "), ".")),
		SafeLine(r.approval.By), SafeLine(r.ID), decisionLabel+sentence(r.Rule))
	var superseded []string
	for _, other := range p.Rules() {
		if slices.ContainsFunc(other.Standing, func(d rules.Decision) bool { return slices.Contains(r.Members, d.SupersededBy) }) {
			superseded = append(superseded, "rule "+SafeLine(other.ID))
		}
	}
	if slices.Sort(superseded); len(superseded) > 0 {
		entry += "- **Supersedes:** " + strings.Join(superseded, ", ") + "\n"
	}
	return entry + "\n"
}
