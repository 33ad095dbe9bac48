package publish

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sluice/sluice/internal/agent"
	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
)

const (
	skillFile     = "SKILL.md"
	stepsHeading  = "Steps"
	routesHeading = "Skills"
	// routesPrefix sets a scope's block of routes apart from its block of rules.
	routesPrefix = "skills for "
)

// SkillTargets returns where skills go by default: personal ones to the user's
// home, and a repository's to the checkout that holds dir. A scope limits that to one.
func SkillTargets(home, dir, scope string) []Target {
	var targets []Target
	if scope == "" || scope == rules.Personal {
		targets = append(targets, Target{Kind: Skill, Path: home, Scope: rules.Personal})
	}
	if root, ok := anchor.EnclosingRoot(dir); scope != rules.Personal && (ok && root != home || scope != "") {
		targets = append(targets, Target{Kind: Skill, Path: cmp.Or(root, dir), Scope: scope})
	}
	return targets
}

// skills plans one scope's workflows as Agent Skills under root, and the lines that route to them.
func (p *publisher) skills(root, scope string) (*Plan, error) {
	if !filepath.IsAbs(root) {
		return nil, errors.New("there is no home folder to keep personal skills in")
	}
	root, err := resolveFolder(root)
	if err != nil {
		return nil, err
	}
	plan := newPlan(Skill, root)
	plan.Scope = scope
	chosen, err := p.choose(plan, func(r *rules.Rule) bool { return r.Kind == rules.Workflow && sameScope(r.Scope, scope) })
	if err != nil {
		return nil, err
	}
	folders := p.skillFolders(root)
	for _, folder := range folders {
		if err := p.planSkillFolder(plan, folder, chosen); err != nil {
			return nil, err
		}
	}
	for _, r := range chosen {
		name, _ := filepath.Rel(root, filepath.Join(folders[0], skillName(r), skillFile)) // both are absolute
		plan.hold(store.PublishedRule{ID: r.ID, File: filepath.ToSlash(name)})
	}
	if len(chosen) > 0 {
		plan.Readers = allAgentsRead()
	}
	return plan, p.planRoutes(plan, chosen)
}

func allAgentsRead() []Reader {
	var readers []Reader
	for _, a := range agent.All() {
		readers = append(readers, Reader{Agent: a.Name, Reads: true})
	}
	return readers
}

func (p *publisher) isUserHome(dir string) bool { return p.abbreviate(dir) == "~" }

// skillFolders returns the fewest folders in which every agent finds a skill.
func (p *publisher) skillFolders(root string) []string {
	var chosen []string
	for _, a := range slices.Backward(agent.All()) {
		var own []string
		for _, name := range a.Skills.Project {
			own = append(own, filepath.Join(root, name))
		}
		if p.isUserHome(root) {
			own = nil
			for _, name := range a.Skills.User {
				own = append(own, a.UserPath(name, root, p.getenv))
			}
		}
		// An agent's last folder is the one that it shares with others.
		if !slices.ContainsFunc(own, func(folder string) bool { return slices.Contains(chosen, folder) }) {
			chosen = append(chosen, own[len(own)-1])
		}
	}
	return chosen
}

// planSkillFolder writes each chosen skill, and removes the scope's others.
func (p *publisher) planSkillFolder(plan *Plan, folder string, chosen []approved) error {
	wanted := map[string][]approved{}
	entries, _ := os.ReadDir(folder) // the folder need not exist
	for _, entry := range entries {
		wanted[entry.Name()] = nil
	}
	for _, r := range chosen {
		wanted[skillName(r)] = []approved{r}
	}
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		d, err := p.readDocument(filepath.Join(folder, name, skillFile))
		old, had := d.find(plan.Scope)
		// A skill that the person or a teammate keeps here is left alone.
		foreign := !had || !slices.ContainsFunc(old.ids, p.decided)
		if wanted[name] == nil && foreign || slices.Contains(plan.visited, d.path) {
			continue
		}
		if err == nil {
			err = p.planSkill(plan, d, wanted[name])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// planSkill writes a SKILL.md for one rule, or with none removes it. The whole file is sluice's.
func (p *publisher) planSkill(plan *Plan, d document, one []approved) error {
	plan.visited = append(plan.visited, d.path)
	old, had := d.find(plan.Scope)
	outside := d.text[:old.start] + d.text[old.end:]
	isHeader := func(r approved) bool { return sameYAML(outside, skillHeader(r)) }
	if d.exists && !p.force {
		err := ErrEdited
		if had && len(old.ids) == 1 && slices.ContainsFunc(p.wordings(old.ids[0]), isHeader) {
			err = p.mayReplace(old.block)
		}
		if err != nil {
			return fmt.Errorf("%s %w", d.path, err)
		}
	}
	if len(one) == 0 {
		plan.remove(d.file)
		plan.ownFolders = append(plan.ownFolders, filepath.Dir(d.path))
		return nil
	}
	if b := newBlock(one[0].Scope, stepsHeading, one, skillSteps); !isHeader(one[0]) || !old.says(b) {
		plan.write(d.file, skillHeader(one[0])+"\n"+b.render("\n"))
	}
	return nil
}

// sameYAML ignores the quoting and spacing that a formatter changes.
func sameYAML(a, b string) bool {
	bare := strings.NewReplacer(`"`, "", `'`, "", `\`, "", " ", "", "\n", "", "\r", "")
	return bare.Replace(a) == bare.Replace(b)
}

// planRoutes keeps a block of routes in a file that each agent loads, and in no other.
func (p *publisher) planRoutes(plan *Plan, chosen []approved) error {
	var needed, others []string
	for _, a := range agent.All() {
		if p.isUserHome(plan.Path) {
			needed = append(needed, p.userFile(a))
			continue
		}
		needed = append(needed, filepath.Join(plan.Path, preferredFile(a, plan.Path, ".")))
		for _, name := range a.Instructions.Project {
			others = append(others, filepath.Join(plan.Path, name))
		}
	}
	scope := routesPrefix + strings.ToLower(plan.Scope)
	for i, path := range append(needed, others...) {
		routed := chosen
		if i >= len(needed) {
			routed = nil
		}
		d, err := p.readDocument(path)
		if slices.Contains(plan.visited, d.path) || len(routed) == 0 && !strings.Contains(d.text, url.QueryEscape(routesPrefix)) {
			continue
		}
		if err == nil {
			err = p.put(plan, d, newBlock(scope, routesHeading, routed, skillRoute))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
