package audit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sluice/sluice/internal/agent"
	"github.com/sluice/sluice/internal/contextrepo"
	"github.com/sluice/sluice/internal/disk"
)

// maxDocumentSize is several times what a model's context can spare for instructions.
const maxDocumentSize = 1 << 20

// role is how a file comes to be loaded.
type role uint8

const (
	// projectFile is loaded for all work in its folder, like AGENTS.md.
	projectFile role = iota + 1
	// ruleFile is in a folder of rules, and may be limited to some paths.
	ruleFile
	// importedFile is loaded through an @path.
	importedFile
	// skillFile is loaded on demand, and often speaks of other projects than its own.
	skillFile
	// contextFile is part of a context repo.
	contextFile
	// userFile is the person's own, outside the tree.
	userFile
)

// document is one instruction file.
type document struct {
	// name is a name in the tree or, for a userFile, an absolute path.
	name string
	role role
	// scope is the folder whose work the file is about.
	scope string
	// text has LF line ends, and front is its front matter.
	text, front string
	// inEnglish says that the words around a reference can be read for what they allow.
	inEnglish bool
	// err says why the file could not be read.
	err error
	markdown
}

// cursorRules is loaded by none of the agents in the table, but goes stale like the rest.
var cursorRules = agent.RuleFolder{Folder: ".cursor/rules", Suffix: ".mdc", GlobKey: "globs"}

var ruleFolders = sync.OnceValue(func() []agent.RuleFolder {
	folders := []agent.RuleFolder{cursorRules}
	for _, a := range agent.All() {
		for _, folder := range a.Instructions.Rules {
			if !slices.Contains(folders, folder) {
				folders = append(folders, folder)
			}
		}
	}
	return folders
})

// projectNames lists the files that are loaded from a folder, longest first.
var projectNames = sync.OnceValue(func() []string {
	names := []string{".cursorrules"}
	for _, a := range agent.All() {
		names = slices.Concat(names, a.Instructions.Project, a.Instructions.Fallbacks)
	}
	slices.Sort(names)
	slices.SortStableFunc(names, func(a, b string) int { return len(b) - len(a) })
	return slices.Compact(names)
})

// aboveFolder returns what comes before the first run of a name's elements that equals folder.
func aboveFolder(name, folder string) (above string, found bool) {
	above, _, found = strings.Cut("/"+name, "/"+folder+"/")
	return path.Clean("." + above), found
}

// foreignFolders end the names of folders whose files were written for another project, or are samples or copies.
var foreignFolders = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(^|[/._-])(node_modules|vendor|third[_-]party|upstream|testdata|fixtures|templates?|examples?|samples|archived?|backups?|snapshots)_*/`)
})

// isForeign reports whether a file lies in such a folder, below the one that was asked for.
func (t *tree) isForeign(name string) bool {
	return foreignFolders().MatchString(strings.TrimPrefix(name, t.dir+"/"))
}

// classify tells an instruction file by its name. It returns zero for any other file.
func classify(name string) (_ role, scope string) {
	for _, folder := range ruleFolders() {
		if strings.HasSuffix(name, folder.Suffix) {
			if above, ok := aboveFolder(name, folder.Folder); ok {
				return ruleFile, above
			}
		}
	}
	for _, known := range projectNames() {
		if strings.EqualFold(name, known) { // as on macOS and Windows
			return projectFile, "."
		}
		if above, ok := strings.CutSuffix(name, "/"+known); ok {
			return projectFile, above
		}
	}
	if path.Base(name) == "SKILL.md" {
		return skillFile, path.Dir(name)
	}
	return 0, ""
}

// documents reads the instruction files that bear on work in t.dir, and what
// they import. A file with several names is read once, under its real one.
func (t *tree) documents() []*document {
	// Agents also load the files that git ignores.
	var unlisted []string
	for _, name := range projectNames() {
		// On some systems it would be found under a listed name in another case.
		if !slices.ContainsFunc(t.files, func(file string) bool { return strings.EqualFold(file, name) }) {
			unlisted = append(unlisted, name)
		}
		if t.dir != "." {
			unlisted = append(unlisted, path.Join(t.dir, name))
		}
	}
	for _, folder := range ruleFolders() {
		files, _ := t.walk(folder.Folder) // past the limit, the first files will do
		unlisted = append(unlisted, files...)
	}

	var docs []*document
	seen := map[string]bool{}
	add := func(name string, r role, scope string) {
		if name, ok := t.realName(name); ok && !seen[name] {
			seen[name] = true
			docs = append(docs, readDocument(t.abs(name), document{name: name, role: r, scope: scope}))
		}
	}
	for _, name := range slices.Concat(t.files, unlisted) {
		r, scope := classify(name)
		if r == projectFile && !within(t.dir, scope) && t.lists(path.Join(scope, "SKILL.md")) {
			r = skillFile // a page of the skill, in whose folder no session starts
		}
		if r != 0 && !t.isForeign(name) && (within(scope, t.dir) || within(t.dir, scope)) {
			add(name, r, scope)
		}
	}
	for followed := 0; followed < len(docs); {
		d := docs[followed]
		followed++
		for _, ref := range d.references {
			if ref.kind == importReference && d.followsImports() && isMarkdown(ref.target) {
				add(path.Join(path.Dir(d.name), ref.target), importedFile, d.scope)
			}
		}
	}
	return docs
}

func isMarkdown(name string) bool {
	return slices.Contains([]string{".md", ".mdc", ".markdown"}, strings.ToLower(path.Ext(name)))
}

func (d *document) followsImports() bool { return d.role == projectFile || d.role == importedFile }

// realName follows symbolic links to a regular file of the tree.
func (t *tree) realName(name string) (string, bool) {
	resolved, err := filepath.EvalSymlinks(t.abs(name))
	if err != nil {
		return "", false
	}
	name, err = filepath.Rel(t.root, resolved)
	return filepath.ToSlash(name), err == nil && filepath.IsLocal(name) && isRegular(resolved)
}

func isRegular(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.Mode().IsRegular()
}

// userDocuments reads the person's own instruction files, for every agent.
func userDocuments(userHome string, getenv func(string) string) []*document {
	if userHome == "" {
		return nil
	}
	var docs []*document
	seen := map[string]bool{}
	for _, a := range agent.All() {
		home := a.Home(userHome, getenv)
		for _, pattern := range []string{a.Instructions.User, a.Instructions.UserRules} {
			names, _ := fs.Glob(os.DirFS(home), pattern) // the table's patterns are valid
			for _, name := range names {
				file := filepath.Join(home, name)
				if resolved, err := filepath.EvalSymlinks(file); err == nil && isRegular(resolved) && !seen[resolved] {
					seen[resolved] = true
					docs = append(docs, readDocument(file, document{name: file, role: userFile, scope: "."}))
				}
			}
		}
	}
	return docs
}

// readDocument fills in d from a regular file.
func readDocument(file string, d document) *document {
	if d.text, d.err = readText(file); d.err != nil {
		return &d
	}
	front, body, _ := contextrepo.SplitFrontMatter(d.text) // unclosed, it is body
	d.front, d.inEnglish = front, seemsEnglish(body)
	skipped := strings.Count(d.text, "\n") - strings.Count(body, "\n")
	d.markdown = parseMarkdown([]byte(strings.Repeat("\n", skipped) + body))
	return &d
}

func readText(file string) (string, error) {
	switch info, err := os.Stat(file); {
	case err != nil:
		return "", disk.Cause(err)
	case !info.Mode().IsRegular():
		return "", errors.New("it is not a regular file")
	case info.Size() > maxDocumentSize:
		return "", fmt.Errorf("it is over the limit of %d MiB", maxDocumentSize>>20)
	}
	data, err := os.ReadFile(file)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), disk.Cause(err)
}
