package audit

import (
	"context"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// missing is a reference to a file that is not in the tree. It is dead unless git
// ignores the file, which is then made on each machine.
type missing struct {
	doc *document
	reference
	// names are where it was looked for.
	names []string
	// anchored says that a path starts in a folder of the tree, so it is about this project.
	anchored bool
}

// checkReferences reports the links, imports, paths and scripts that lead nowhere.
func (a *auditor) checkReferences(ctx context.Context) error {
	c := referenceChecker{auditor: a, targets: sync.OnceValue(a.tree.makeTargets), scripts: sync.OnceValue(a.tree.packageScripts)}
	for _, d := range a.docs {
		for _, ref := range d.references {
			c.check(d, ref)
		}
	}
	var names []string
	for _, m := range c.missing {
		names = append(names, m.names...)
	}
	if len(names) == 0 {
		return nil
	}
	ignored, err := a.tree.ignored(ctx, names)
	if err != nil {
		return err
	}
	removed := a.tree.removed(ctx)
	var (
		unseen []missing
		data   []string
	)
	for _, m := range c.missing {
		isBare, wasThere := !strings.Contains(m.target, "/"), slices.ContainsFunc(m.names, removed.lists)
		isModule := a.tree.isModule(path.Clean(m.target))
		switch {
		case slices.ContainsFunc(m.names, func(name string) bool { return ignored[name] }):
		case m.kind == linkReference:
			if wasThere || !m.isCalledExample() {
				a.reportMissing(m, "the link to %s leads nowhere", true)
			}
		case m.kind == importReference:
			a.reportMissing(m, "the import @%s leads nowhere", true)
		case isBare && !isCode(m.target) && !isMarkdown(m.target): // a data file is often made by a run, somewhere else
		case wasThere && (hasExtension(m.target) || !isModule):
			a.reportMissing(m, "%s was deleted or moved", !isBare && !m.mayBeExample())
		case !m.doc.inEnglish || isPlaceholder(m.target) || m.mayBeExample() || m.isQualified() || isModule:
		case m.anchored || !isFolderPath(m.target) && len(removed.endingIn(path.Clean(m.target))) > 0:
			if unseen = append(unseen, m); !isCode(m.target) {
				data = append(data, m.spelling())
			}
		}
	}
	// What git never saw and the code names, the code probably writes.
	written := a.tree.namedInCode(ctx, data)
	for _, m := range unseen {
		if !slices.Contains(written, m.spelling()) {
			a.reportMissing(m, "%s does not exist", false)
		}
	}
	return nil
}

// spelling is what code that writes the file or folder would hold.
func (m missing) spelling() string {
	if isFolderPath(m.target) {
		return path.Clean(m.target)
	}
	return path.Base(m.target)
}

func (a *auditor) reportMissing(m missing, format string, certain bool) {
	message := fmt.Sprintf(format, m.target)
	if others := a.tree.index[path.Base(m.target)]; len(others) == 1 && hasExtension(m.target) && (m.kind == linkReference || within(others[0], m.doc.scope)) {
		message += "; there is " + a.shown(others[0])
	}
	a.add(Finding{Kind: Dead, File: m.doc.name, Line: m.line, Target: m.target, Message: message, Certain: certain})
}

type referenceChecker struct {
	*auditor
	targets func() makeTargets
	scripts func() packageScripts
	missing []missing
}

func (c *referenceChecker) check(d *document, ref reference) {
	switch {
	case ref.kind == linkReference:
		c.checkLink(d, ref)
	case d.role == skillFile || d.role == contextFile:
		// Their paths and commands are those of whichever project they are used in.
	case ref.kind == importReference:
		c.checkImport(d, ref)
	case ref.kind == codeReference && !strings.Contains(ref.target, " "):
		c.checkPath(d, ref)
	case ref.kind == scriptReference && strings.Contains(ref.target, "── "):
		c.checkDiagram(d, ref)
	default:
		c.checkCommands(d, ref)
	}
}

// checkDiagram checks the files of a drawn folder tree. One of that name anywhere will do.
func (c *referenceChecker) checkDiagram(d *document, ref reference) {
	if ref.mayBeAbsent() || ref.mayBeExample() {
		return
	}
	// above is the last name that was drawn at each column.
	above := map[int]string{}
	for i, line := range strings.Split(ref.target, "\n") {
		margin, entry, _ := strings.Cut(line, "── ")
		name, _, _ := strings.Cut(entry, " ")
		column := utf8.RuneCountInString(margin)
		if above[column] = name; !hasExtension(name) || len(c.tree.endingIn(name)) > 0 {
			continue
		}
		if folder := above[column-len("|-- ")]; isCode(name) && isFolderPath(folder) && len(c.tree.endingIn(path.Clean(folder))) > 0 {
			name, entry = folder+name, folder+entry
		}
		c.checkPath(d, reference{codeReference, ref.line + i, name, sentence{text: entry}})
	}
}

// lookFor returns the places that a relative path may mean, or nothing if one of
// them exists or lies outside the tree.
func (c *referenceChecker) lookFor(target string, folders ...string) []string {
	var names []string
	for _, folder := range folders {
		name := path.Join(folder, target)
		if !fs.ValidPath(name) && len(names) > 0 {
			continue
		}
		if c.tree.has(name) {
			return nil
		}
		names = append(names, name)
	}
	return names
}

// checkLink allows a link from the root as well as from the file, since an agent tries both.
func (c *referenceChecker) checkLink(d *document, ref reference) {
	link, err := url.Parse(strings.TrimPrefix(ref.target, "mdc:"))
	if err != nil || link.Scheme != "" || link.Host != "" {
		return
	}
	ref.target = withoutPosition(link.Path)
	rooted := strings.HasPrefix(ref.target, "/")
	first, _, _ := strings.Cut(strings.TrimPrefix(ref.target, "/"), "/")
	switch {
	case isPlaceholder(ref.target) || isBuilt(ref.target) || isHost(first) || strings.HasPrefix(ref.target, "~"):
	case !hasExtension(ref.target) && !strings.Contains(ref.target, "/"): // as in [text](url)
	case rooted && !c.tree.lists(first): // a page of a site, or a path of a machine
	case d.role == skillFile && (rooted || ref.mayBeAbsent() || ref.mayBeExample()):
	case !hasExtension(ref.target) && c.lookFor(ref.target+".md", path.Dir(d.name), ".") == nil:
	default:
		if names := c.lookFor(ref.target, path.Dir(d.name), d.scope, "."); names != nil {
			c.missing = append(c.missing, missing{doc: d, reference: ref, names: names})
		}
	}
}

// checkImport passes over a mention of a person, a package or a path alias.
func (c *referenceChecker) checkImport(d *document, ref reference) {
	ref.target = strings.TrimRight(ref.target, ".,;:)")
	explicit := strings.HasPrefix(ref.target, "./") || strings.HasPrefix(ref.target, "../")
	first, _, _ := strings.Cut(ref.target, "/")
	isFile := isMarkdown(ref.target) || hasExtension(ref.target) && (explicit || first != ref.target && c.tree.lists(first))
	if !isFile || !isPlainPath(ref.target) || isPlaceholder(ref.target) {
		return
	}
	folders := []string{path.Dir(d.name)}
	// In a sentence it also serves as a plain mention, which an agent can follow from the root.
	if !d.followsImports() || !strings.HasPrefix(ref.around.text, "@") {
		folders = append(folders, d.scope, ".")
		if len(c.tree.endingIn(ref.target)) > 0 || ref.mayBeAbsent() || ref.mayBeExample() {
			return
		}
	}
	if names := c.lookFor(ref.target, folders...); names != nil {
		c.missing = append(c.missing, missing{doc: d, reference: ref, names: names})
	}
}

// checkPath takes a path to be alive if any file ends with it, since prose often
// leaves out the folders that the reader knows.
func (c *referenceChecker) checkPath(d *document, ref reference) {
	ref.target = withoutPosition(ref.target)
	if !isPlainPath(ref.target) || !hasExtension(ref.target) && !strings.Contains(ref.target, "/") ||
		isBuilt(ref.target) || ref.mayBeAbsent() {
		return
	}
	target := path.Clean(ref.target)
	names := c.lookFor(target, d.scope, path.Dir(d.name), ".")
	if names == nil || len(c.tree.endingIn(strings.TrimLeft(target, "./"))) > 0 || len(c.tree.endingIn(target)) > 0 {
		return
	}
	first, _, nested := strings.Cut(target, "/")
	anchored := nested && (hasExtension(target) || isFolderPath(ref.target)) &&
		(c.tree.lists(first) || c.tree.lists(path.Join(d.scope, first)) || hasExtension(target) && len(c.tree.endingIn(path.Dir(target))) > 0)
	c.missing = append(c.missing, missing{d, ref, names, anchored})
}

// isModule reports whether a path names a source file as an import does: with no
// extension, with that of its compiled form, or with a member after it.
func (t *tree) isModule(target string) bool {
	if hasExtension(target) && path.Ext(target) != ".js" {
		return false
	}
	stem := strings.TrimSuffix(target, path.Ext(target))
	return slices.ContainsFunc([]string{".ts", ".tsx", ".js", ".jsx", ".mjs", ".py", ".rs", ".go", ".vue", ".md"}, func(extension string) bool {
		return len(t.endingIn(stem+extension)) > 0
	})
}

// withoutPosition removes a line, a member or a heading, as in main.go:12.
func withoutPosition(target string) string {
	if i := strings.IndexAny(target, ":#"); i > 0 && hasExtension(target[:i]) {
		return target[:i]
	}
	return target
}

func isFolderPath(target string) bool { return strings.HasSuffix(target, "/") }

// isPlainPath reports whether target is relative, and has none of the marks of a
// pattern, a variable, a URL or code.
func isPlainPath(target string) bool {
	return target != "" && target[0] != '/' && target[0] != '-' && !strings.Contains(target, "...") && !strings.Contains(target, "//") &&
		!strings.ContainsFunc(target, func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-", r)
		})
}

// hasExtension reports whether a name ends as a file's does, and not as pkg.Member or v1.2.
func hasExtension(name string) bool {
	extension := strings.TrimPrefix(path.Ext(name), ".")
	return extension != "" && len(extension) <= 6 && len(path.Base(name)) > len(extension)+1 &&
		unicode.IsLetter(rune(extension[0])) && extension == strings.ToLower(extension)
}

func isCode(name string) bool {
	extensions := strings.Fields(".c .cc .cpp .cs .css .dart .ex .go .h .java .js .jsx .kt .lua .mjs .php .py .rb .rs .sh .svelte .swift .ts .tsx .vue")
	return slices.Contains(extensions, path.Ext(name))
}

func isHost(element string) bool {
	return slices.Contains([]string{".com", ".org", ".net", ".io", ".dev", ".ai"}, path.Ext(element))
}
