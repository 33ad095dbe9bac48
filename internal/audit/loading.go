package audit

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/sluice/sluice/internal/agent"
)

// Load is what an agent loads when a session starts in the audited folder.
type Load struct {
	Agent string       `json:"agent"`
	Files []LoadedFile `json:"files"`
}

// LoadedFile is a file of which some bytes reach the model.
type LoadedFile struct {
	File  string `json:"file"`
	Bytes int    `json:"bytes"`
}

// checkLoading works out what each agent loads, and reports what it skips or cuts.
func (a *auditor) checkLoading() {
	folders := []string{a.tree.dir}
	for _, d := range a.docs {
		if d.role == projectFile && within(d.scope, a.tree.dir) && !slices.Contains(folders, d.scope) {
			folders = append(folders, d.scope)
		}
		if d.err != nil {
			a.add(Finding{Kind: Unread, File: d.name, Message: "not audited: " + d.err.Error()})
		}
		if d.role == skillFile {
			a.checkSkill(d)
		}
	}
	repo := agent.Repository{FS: a.tree.fs()}
	for _, row := range agent.All() {
		reported := map[string]bool{}
		for _, folder := range folders {
			files := row.Load(repo, folder)
			if folder == a.tree.dir {
				a.loads = append(a.loads, a.load(row, files))
			}
			for _, f := range files {
				if f.Cause != "" && !reported[f.Target] {
					reported[f.Target] = true
					a.checkCause(row, f)
				}
			}
		}
	}
	a.checkNames()
}

func (a *auditor) load(row *agent.Agent, files agent.InstructionFiles) Load {
	load := Load{Agent: row.Name, Files: []LoadedFile{}}
	for _, f := range files {
		if file := (LoadedFile{a.shown(f.Target), f.Loaded}); f.Loaded > 0 && !slices.Contains(load.Files, file) {
			load.Files = append(load.Files, file)
		}
	}
	return load
}

func (a *auditor) document(name string) *document {
	if i := slices.IndexFunc(a.docs, func(d *document) bool { return d.name == name }); i >= 0 {
		return a.docs[i]
	}
	return nil
}

// checkCause passes over another agent's file: a project need not serve every agent.
func (a *auditor) checkCause(row *agent.Agent, f agent.InstructionFile) {
	d := a.document(f.Target)
	if d == nil || strings.TrimSpace(d.text) == "" {
		return
	}
	finding := Finding{Kind: Unread, File: d.name, Target: row.Name, Message: f.Reason, Certain: true}
	switch f.Cause {
	case agent.OverLimit:
		raw, _ := os.ReadFile(a.tree.abs(d.name)) // just read; the limit counts bytes as they are saved
		finding.Line = 1 + strings.Count(string(raw[:min(f.Loaded, len(raw))]), "\n")
	case agent.Shadowed:
		if a.standsIn(f.By, d) {
			return
		}
		finding.Certain = false
	case agent.NotRead, agent.Unreadable:
		return
	}
	a.add(finding)
}

// standsIn reports whether an agent that loads one file loses nothing by skipping
// d: the file points to d or holds most of it, or d only points back.
func (a *auditor) standsIn(name string, d *document) bool {
	name, _ = a.tree.realName(name)
	loaded := a.document(name)
	if loaded == nil {
		return true
	}
	mention := strings.TrimPrefix(d.name, loaded.scope+"/")
	has, held := map[string]bool{}, 0
	for _, s := range loaded.sentences {
		has[s.text] = true
	}
	for _, s := range d.sentences {
		if has[s.text] {
			held++
		}
	}
	const pointerSentences = 10
	return strings.Contains(loaded.text, mention) || 5*held >= 4*len(d.sentences) ||
		len(d.sentences) <= pointerSentences && strings.Contains(d.text, path.Base(loaded.name)) ||
		d.scope != loaded.scope && slices.ContainsFunc(a.docs, func(above *document) bool { return above.scope == loaded.scope && above.routesDownTo(d) })
}

// routesDownTo reports whether d sends its reader to a subfolder's file, or to all that have its name.
func (d *document) routesDownTo(below *document) bool {
	return slices.ContainsFunc(d.references, func(r reference) bool { return path.Join(d.scope, r.target) == below.name }) ||
		slices.ContainsFunc(d.sentences, func(s sentence) bool {
			return strings.Contains(s.text, path.Base(below.name)) && hasWord(s.text, strings.Fields("nested scoped nearest closest each own subfolders subdirectories"))
		})
}

// checkNames reports instruction files that are skipped for their names, and links to nothing.
func (a *auditor) checkNames() {
	for _, name := range a.tree.files {
		if !within(name, a.tree.dir) || a.tree.isForeign(name) {
			continue
		}
		if r, _ := classify(name); r != 0 {
			a.checkSymbolicLink(name)
		}
		if right := rightName(name); right != "" && !a.tree.lists(right) && !a.mentions(name) {
			a.add(Finding{Kind: Unread, File: name, Target: a.shown(right), Message: "agents look for " + a.shown(right) + ", and may skip this name"})
		}
	}
}

func (a *auditor) checkSymbolicLink(name string) {
	link, err := os.Readlink(a.tree.abs(name))
	if target := path.Join(path.Dir(name), link); err == nil && !path.IsAbs(link) && !a.tree.has(target) {
		a.add(Finding{Kind: Dead, File: name, Target: link, Message: fmt.Sprintf("the symbolic link to %s leads nowhere", link), Certain: true})
	}
}

// rightName returns the name that a file was meant to have, or "".
func rightName(name string) string {
	for _, known := range projectNames() {
		if strings.EqualFold(name, known) || known == ".github/copilot-instructions.md" && strings.EqualFold(name, path.Base(known)) {
			return known
		}
	}
	for _, folder := range ruleFolders() {
		if _, ok := aboveFolder(name, folder.Folder); ok && folder != cursorRules && isMarkdown(name) && !strings.HasSuffix(name, folder.Suffix) &&
			!strings.EqualFold(path.Base(name), "README.md") {
			return strings.TrimSuffix(name, path.Ext(name)) + folder.Suffix
		}
	}
	return ""
}

// mentions reports whether an instruction file names a file.
func (a *auditor) mentions(name string) bool {
	return slices.ContainsFunc(a.docs, func(d *document) bool { return d.name != name && strings.Contains(d.text, path.Base(name)) })
}

// checkSkill reports a description that is too long for an agent that looks in the skill's folder.
func (a *auditor) checkSkill(d *document) {
	var front struct{ Description string }
	if yaml.Unmarshal([]byte(d.front), &front) != nil {
		return // agents read front matter more loosely than YAML does
	}
	length := utf8.RuneCountInString(strings.TrimSpace(front.Description))
	for _, row := range agent.All() {
		if limit := row.Skills.MaxDescription; limit > 0 && length > limit && slices.Contains(row.Skills.Project, path.Dir(d.scope)) {
			a.add(Finding{Kind: Unread, File: d.name, Line: lineOf(d.text, "description:"), Target: row.Name,
				Message: fmt.Sprintf("the description has %d characters; over %d, %s cuts it or drops the skill", length, limit, row.Title)})
		}
	}
}

// lineOf returns the line on which text first holds part, or 1.
func lineOf(text, part string) int {
	return 1 + strings.Count(text[:max(0, strings.Index(text, part))], "\n")
}
