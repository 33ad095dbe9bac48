package audit

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/sluice/sluice/internal/contextrepo"
)

// isContextRepo tells a manifest from another program's context.json.
func (t *tree) isContextRepo() bool {
	manifest, _ := t.read(path.Join(t.dir, contextrepo.ManifestFile))
	return strings.Contains(manifest, contextrepo.TasksKey) || strings.Contains(manifest, contextrepo.AlwaysKey) ||
		isRegular(t.abs(path.Join(t.dir, contextrepo.BoundariesFile)))
}

// checkContextRepo reports a context repo's dead entries and the files that no
// route leads to, and adds the others to the documents.
func (a *auditor) checkContextRepo() {
	if !a.tree.isContextRepo() {
		return
	}
	manifest := path.Join(a.tree.dir, contextrepo.ManifestFile)
	repo, err := contextrepo.Open(a.tree.abs(a.tree.dir), a.Scanner)
	if err != nil {
		message := strings.ReplaceAll(err.Error(), a.tree.abs(manifest), contextrepo.ManifestFile)
		a.add(Finding{Kind: Unread, File: manifest, Message: "nothing is loaded: " + message, Certain: true})
		return
	}
	for _, dead := range repo.Dead {
		a.add(Finding{Kind: Dead, File: manifest, Line: dead.Line, Target: dead.Entry, Message: fmt.Sprintf("the entry %s %s", dead.Entry, dead.Reason), Certain: true})
	}
	var unlisted []string
	for _, f := range repo.Files {
		name := path.Join(a.tree.dir, f.Name)
		switch resolved, ok := a.tree.realName(name); {
		case !f.Listed:
			unlisted = append(unlisted, f.Name)
			continue
		case ok && a.document(resolved) == nil && !isDecisionRecord(f.Name):
			// What is said of one subject may differ from what is said of another, as between folders.
			scope := path.Join(a.tree.dir, cmp.Or(f.About, "."))
			a.docs = append(a.docs, readDocument(a.tree.abs(resolved), document{name: resolved, role: contextFile, scope: scope}))
		}
		if f.Problem != nil {
			a.add(Finding{Kind: Unread, File: name, Message: f.Problem.Error()})
		}
	}
	for _, file := range unlisted {
		name := path.Join(a.tree.dir, file)
		linked := slices.ContainsFunc(a.docs, func(d *document) bool { return d.role == contextFile && strings.Contains(d.text, path.Base(name)) })
		if !linked && a.document(name) == nil && !isDecisionRecord(file) && !isAboutRepo(file) {
			a.add(Finding{Kind: Orphan, File: name, Target: file, Message: "no task of " + contextrepo.ManifestFile + " loads it, and no loaded file points to it"})
		}
	}
}

// isDecisionRecord reports whether a file is a month's record, which repeats the
// active decisions and keeps those that no longer hold.
func isDecisionRecord(name string) bool {
	matched, _ := path.Match("decisions/[0-9][0-9][0-9][0-9]-[0-9][0-9]*", name) // the pattern is valid
	return matched
}

// isAboutRepo reports whether a file is for people or for tools, like README.md and .github/.
func isAboutRepo(name string) bool {
	stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
	return strings.HasPrefix(name, ".") || stem == strings.ToUpper(stem) || strings.EqualFold(stem, "readme")
}
