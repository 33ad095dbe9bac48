package publish

import (
	"cmp"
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

// context plans the personal rules, and those about a subject, in the context repo at an absolute path.
func (p *publisher) context(dir string, tier contextrepo.Tier) (*Plan, error) {
	dir, err := resolveFolder(dir)
	if err != nil {
		return nil, err
	}
	plan := newPlan(Context, dir)
	plan.Tier = cmp.Or(tier, p.lastTier(p.abbreviate(dir)))
	repo, err := openContextRepo(dir, plan.Tier)
	if err != nil {
		return nil, err
	}
	chosen, err := p.choose(plan, func(r *rules.Rule) bool { return r.Scope == rules.Personal || r.About != "" })
	if err != nil {
		return nil, err
	}
	byFile, err := repo.assign(plan, chosen)
	if err != nil {
		return nil, err
	}
	names := map[string]string{repo.manifestFile.path: contextrepo.ManifestFile}
	for _, h := range repo.allHomes(chosen) {
		d, err := p.readDocument(filepath.Join(dir, h.file))
		if err != nil {
			return nil, err
		}
		if other, shared := names[d.path]; shared {
			return nil, fmt.Errorf("%s and %s in %s are one file, so a rule cannot have one home", other, h.file, dir)
		}
		names[d.path], d.header = h.file, h.frontMatter()
		if err := p.planHome(plan, repo.manifest, d, h, byFile[h.file]); err != nil {
			return nil, err
		}
	}
	switch text := repo.manifest.Text(); {
	case text == repo.manifestFile.text:
	case strings.ReplaceAll(text, "\r\n", "\n") == contextrepo.EmptyManifest:
		plan.remove(repo.manifestFile)
	default:
		plan.write(repo.manifestFile, text)
	}
	plan.warnOfSize(repo.manifest)
	if len(plan.Rules) > 0 {
		plan.Pointer, plan.Readers = p.pointer(repo), p.pointerReaders(dir)
	}
	return plan, nil
}

// assign groups rules by their files. A rule for core/ is only suggested.
func (c *contextRepo) assign(plan *Plan, chosen []approved) (map[string][]approved, error) {
	byFile := map[string][]approved{}
	for _, r := range chosen {
		switch subject := contextrepo.Subject(r.About); {
		case r.About != "" && (subject == "" || len(subject) > maxSubject):
			plan.skip(r.ID, needsPerson, "its subject cannot be a file's name: approve it again with another --about")
		case isForCore(r.Rule):
			plan.suggest(r)
		default:
			h, err := c.place(r.Rule)
			if err != nil {
				return nil, err
			}
			byFile[h.file] = append(byFile[h.file], r)
			if _, err := c.label(homeOf(r.Rule)); err != nil && len(byFile[h.file]) == 1 {
				plan.warnf("%v; its rules go in %s", err, h.file)
			}
		}
	}
	return byFile, nil
}

func isForCore(r rules.Rule) bool { return r.Target == rules.Core && r.Expires == "" && r.About == "" }

// pointer is the text that leads an agent to the repo.
func (p *publisher) pointer(c *contextRepo) string {
	text := fmt.Sprintf("My personal context is in `%s`. Before any task, read `%s` there, the files that it always loads, "+
		"those that `%s` lists for the task, and `%s` and `%s` if they exist. Boundaries outrank decisions, then process, then active state.",
		p.abbreviate(c.dir), contextrepo.ManifestFile, contextrepo.TasksKey, contextrepo.BoundariesFile, contextrepo.CommunicationFile)
	if len(c.manifest.Subjects()) > 0 {
		text += fmt.Sprintf(" From `%s`, read only the files of whom the task concerns; `%s` is me.", contextrepo.SubjectsKey, contextrepo.Owner)
	}
	return text
}

// planHome plans one file, and keeps the manifest in step with it.
func (p *publisher) planHome(plan *Plan, m *contextrepo.Manifest, d document, h home, chosen []approved) (err error) {
	render := bullet
	if h.target == rules.Decisions {
		render = p.decisionEntry
	}
	b := newBlock(rules.Personal, h.heading, chosen, render)
	old, _ := d.find(rules.Personal)
	added := false
	switch {
	case len(chosen) > 0 && h.subject != "":
		added, err = m.AddToSubject(h.file, h.subject)
	case len(chosen) > 0 && !m.Lists(h.file):
		added, err = true, m.Add(h.file, h.task)
	case len(chosen) == 0 && old.has(addedEntry):
		// The entry stays if the person has since put lines of their own in sluice's file.
		if _, keep := d.without(old); !keep || !old.has(addedFile) {
			m.Drop(h.file)
		}
	}
	if err != nil {
		return err
	}
	if added {
		b.added = []string{addedEntry}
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
