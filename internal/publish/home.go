package publish

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sluice/sluice/internal/contextrepo"
	"github.com/sluice/sluice/internal/rules"
)

// home is a file of the context repo that holds the rules of one target or subject.
type home struct {
	target  rules.Target
	subject string
	file    string
	heading string
	// task lists what a manifest may call the task that needs the file, sluice's
	// own name first. A file with no task and no subject is always loaded.
	task []string
	// tier is what the file's front matter says, if sluice creates it.
	tier contextrepo.Tier
}

func homes() []home {
	code := []string{"code", "coding", "develop", "program", "implement", "engineer"}
	writing := []string{"writing", "content", "write", "docs", "document"}
	return []home{
		{target: rules.CodeWorkflow, file: "process/code-workflow.md", heading: "Standing rules for code", task: code},
		{target: rules.QualityBar, file: "process/quality-bar.md", heading: "Standing rules for quality", task: code},
		{target: rules.ToolPreferences, file: "process/tool-preferences.md", heading: "Standing rules for tools", task: code},
		{target: rules.ContentWorkflow, file: "process/content-workflow.md", heading: "Standing rules for writing", task: writing},
		{target: rules.Decisions, file: contextrepo.DecisionsFile, heading: "Approved decisions"},
		{target: rules.Active, file: "active/sprint-focus.md", heading: "For now"},
	}
}

const (
	subjectsDir = "subjects"
	// maxSubject keeps a subject's file name within every system's limit.
	maxSubject = 200
)

func subjectHome(subject string) home {
	return home{subject: subject, file: subjectsDir + "/" + subject + ".md", heading: "About " + subject, tier: contextrepo.Private}
}

// homeOf gives each rule exactly one home, whatever its tier.
func homeOf(r rules.Rule) home {
	if r.About != "" {
		return subjectHome(contextrepo.Subject(r.About))
	}
	if r.Expires != "" {
		r.Target = rules.Active
	}
	all := homes()
	return all[max(0, slices.IndexFunc(all, func(h home) bool { return h.target == r.Target }))]
}

// at returns the file beside a home that holds its rules of one tier.
func (h home) at(tier contextrepo.Tier) home {
	h.file, h.tier = strings.TrimSuffix(h.file, ".md")+"."+string(tier)+".md", tier
	return h
}

// frontMatter is what the file starts with if sluice creates it.
func (h home) frontMatter() string {
	switch {
	case h.subject != "":
		return fmt.Sprintf("---\nabout: %q\ntier: %s\n---\n", h.subject, h.tier)
	case h.tier != "":
		return fmt.Sprintf("---\ntier: %s\n---\n", h.tier)
	}
	return ""
}

// contextRepo is a context repo, and the tier of the rules that have none.
type contextRepo struct {
	dir          string
	manifestFile file
	manifest     *contextrepo.Manifest
	tier         contextrepo.Tier
}

func openContextRepo(dir string, tier contextrepo.Tier) (*contextRepo, error) {
	f, err := readFile(filepath.Join(dir, contextrepo.ManifestFile))
	if err != nil {
		return nil, err
	}
	if !f.exists {
		f.text = contextrepo.EmptyManifest
	}
	m, err := contextrepo.ParseManifest(f.path, f.text)
	return &contextRepo{dir, f, m, tier}, err
}

// label returns the label that a home has, or will have once sluice creates it.
func (c *contextRepo) label(h home) (contextrepo.Label, error) {
	f, err := readFile(filepath.Join(c.dir, h.file))
	if err != nil {
		return contextrepo.Label{}, err
	}
	if !f.exists {
		f.text = h.frontMatter()
	}
	return c.manifest.Label(h.file, f.text)
}

// place returns the file for a rule: its home if that has the rule's tier and
// subject, else the one beside it for that tier. Sluice never relabels a file,
// since that would change who can read the person's own lines.
func (c *contextRepo) place(r rules.Rule) (home, error) {
	tier, _ := contextrepo.ParseTier(cmp.Or(r.Tier, string(c.tier))) // none, or an unknown one, is private
	h := homeOf(r)
	suits := func(l contextrepo.Label) bool {
		return l.Expires == "" && (l.About == h.subject || h.subject == "" && l.About == contextrepo.Owner)
	}
	if label, err := c.label(h); err == nil && label.Tier == tier && suits(label) {
		return h, nil
	}
	h = h.at(tier)
	label, err := c.label(h)
	if err == nil && (label.Tier.Below(tier) || !suits(label)) {
		err = fmt.Errorf("the front matter of %s does not suit the %s rule %s; restore it, or move the file away", filepath.Join(c.dir, h.file), tier, r.ID)
	}
	return h, err
}

// allHomes lists every file that may hold a block or need one.
func (c *contextRepo) allHomes(chosen []approved) []home {
	var subjects []string
	entries, _ := os.ReadDir(filepath.Join(c.dir, subjectsDir)) // the folder need not exist
	for _, entry := range entries {
		if name, _, _ := strings.Cut(entry.Name(), "."); strings.HasSuffix(entry.Name(), ".md") && name == contextrepo.Subject(name) {
			subjects = append(subjects, name)
		}
	}
	for _, r := range chosen {
		subjects = append(subjects, contextrepo.Subject(r.About))
	}
	all := homes()
	for _, subject := range union(subjects, nil) {
		if subject != "" && len(subject) <= maxSubject {
			all = append(all, subjectHome(subject))
		}
	}
	for _, h := range all {
		for _, tier := range contextrepo.Tiers() {
			all = append(all, h.at(tier))
		}
	}
	return all
}
