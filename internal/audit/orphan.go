package audit

import (
	"path"
	"slices"
	"strings"
)

// guidanceFolders hold pages for agents, which no agent loads unless it is sent there.
var guidanceFolders = []string{".claude/docs", ".agents/docs", ".agents/rules", "agent_docs", "agent-docs"}

// checkOrphans reports the guidance that no agent loads by itself, and that no Markdown file names.
func (a *auditor) checkOrphans() {
	orphans := map[string]string{}
	for _, name := range a.tree.files {
		if isMarkdown(name) && within(name, a.tree.dir) && a.document(name) == nil && !strings.EqualFold(path.Base(name), "README.md") &&
			slices.ContainsFunc(guidanceFolders, func(folder string) bool { return within(name, folder) }) {
			orphans[name] = "no agent loads it, and no file points to it"
		}
	}
	for _, d := range a.docs {
		if key := d.missingTrigger(); key != "" {
			orphans[d.name] = "it has no " + key + " or description to load it by, and no file points to it"
		}
	}
	for _, name := range a.tree.files {
		if len(orphans) == 0 {
			return
		}
		if !isMarkdown(name) && !slices.Contains([]string{".json", ".toml", ".yml", ".yaml"}, path.Ext(name)) {
			continue
		}
		text, _ := a.tree.read(name)
		for orphan := range orphans {
			if orphan != name && pointsTo(text, orphan) {
				delete(orphans, orphan)
			}
		}
	}
	for name, message := range orphans {
		a.add(Finding{Kind: Orphan, File: name, Target: a.shown(name), Message: message})
	}
}

// pointsTo reports whether text names a file, or a folder of it as a whole.
func pointsTo(text, name string) bool {
	if strings.Contains(text, path.Base(name)) {
		return true
	}
	for folder := path.Dir(name); strings.Contains(folder, "/") || slices.Contains(guidanceFolders, folder); folder = path.Dir(folder) {
		for _, after := range strings.Split(text, folder)[1:] {
			if after = strings.TrimPrefix(after, "/"); after == "" || !isPlainPath(after[:1]) {
				return true
			}
		}
	}
	return false
}

// missingTrigger returns the key of the globs, for a rule file that is loaded only
// when its front matter says when, and does not say.
func (d *document) missingTrigger() string {
	if d.role != ruleFile || d.err != nil || d.setting("description") != "" || d.setting("alwaysApply") == "true" {
		return ""
	}
	for _, folder := range ruleFolders() {
		// A plain .md rule with no globs is always loaded.
		if folder.Suffix != ".md" && strings.HasSuffix(d.name, folder.Suffix) && d.setting(folder.GlobKey) == "" {
			return folder.GlobKey
		}
	}
	return ""
}

// setting returns the value of a key of the front matter, as it is written. Such
// front matter is often not YAML, as in "globs: *.go".
func (d *document) setting(key string) string {
	indent := d.front[:len(d.front)-len(strings.TrimLeft(d.front, " \t"))]
	_, rest, _ := strings.Cut(strings.ReplaceAll("\n"+d.front, "\n"+indent, "\n"), "\n"+key+":")
	var value strings.Builder
	for line := range strings.Lines(rest) {
		if value.Len() > 0 && !strings.ContainsAny(line[:1], " \t-") {
			break
		}
		value.WriteString(line)
	}
	return strings.Trim(value.String(), " \t\n\"'[]")
}
