package contextrepo

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/sluice/sluice/internal/disk"
	"github.com/sluice/sluice/redact"
)

// Repo is a context repo as it was read, with every tier. Only [Repo.Load] applies
// a caller's tier; the rest is for the owner. It is safe for concurrent use.
type Repo struct {
	// Files are in order of name.
	Files []*File
	// Dead are the manifest's entries that lead to no file.
	Dead []DeadEntry

	hasManifest     bool
	always          []*File
	tasks, subjects []route
	stamps          stamps

	mu         sync.Mutex
	selections map[selectionKey]*selection
}

// DeadEntry is an entry of the manifest that loads nothing.
type DeadEntry struct {
	Entry string
	// Line is in the manifest.
	Line   int
	Reason string
}

// route is a task or a subject, and the files that it leads to.
type route struct {
	name string
	// description is the text under the name that names no file.
	description string
	files       []*File
}

// Open reads every Markdown file of the repo in dir, and whatever else its manifest
// lists. Credentials are masked. A bad file or entry costs only itself.
func Open(dir string, scanner *redact.Scanner) (*Repo, error) { return open(dir, scanner, true) }

// open reads the files that no route leads to only if unlisted is set. They change no [Context].
func open(dir string, scanner *redact.Scanner, unlisted bool) (*Repo, error) {
	t, err := openTree(dir)
	if err != nil {
		return nil, fmt.Errorf("the context repo %s: %w", dir, disk.Cause(err))
	}
	defer t.root.Close()

	r := repoReader{tree: t, scanner: scanner, files: map[string]*File{}, repo: &Repo{selections: map[selectionKey]*selection{}}}
	if err := r.readManifest(); err != nil {
		return nil, err
	}
	r.readRoutes()
	if unlisted {
		for _, name := range t.expand("**/*.md") {
			r.file(name)
		}
	}
	if t.exhausted() {
		return nil, fmt.Errorf("the context repo %s is past the limit of %d files and folders, or %d MiB of text", dir, maxNames, maxRepoBytes>>20)
	}
	r.repo.stamps = t.stamps
	r.repo.Files = slices.SortedFunc(maps.Values(r.files), func(a, b *File) int { return cmp.Compare(a.Name, b.Name) })
	return r.repo, nil
}

// Changed reports whether opening the repo again could give another result.
func (r *Repo) Changed() bool { return r.stamps.changed() }

// repoReader is the state of one reading of a repo.
type repoReader struct {
	*tree
	scanner  *redact.Scanner
	manifest *Manifest
	files    map[string]*File
	repo     *Repo
}

// readManifest takes a missing manifest for an empty one, as publish does.
func (r *repoReader) readManifest() error {
	path := filepath.Join(r.dir, ManifestFile)
	text, _, err := r.read(ManifestFile)
	r.repo.hasManifest = err == nil
	if errors.Is(err, os.ErrNotExist) {
		text = EmptyManifest
	} else if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	r.manifest, err = ParseManifest(path, text)
	return err
}

func (r *repoReader) readRoutes() {
	for _, name := range []string{BoundariesFile, DecisionsFile, CommunicationFile} {
		r.repo.always = append(r.repo.always, r.listed(name)...)
	}
	r.repo.always = append(r.repo.always, r.route(r.manifest.always()).files...)
	for _, n := range r.manifest.tasks().Children() {
		r.repo.tasks = append(r.repo.tasks, r.route(n))
	}
	for _, n := range r.manifest.subjects().Children() {
		subject := r.route(n)
		subject.name = Subject(subject.name)
		r.repo.subjects = append(r.repo.subjects, subject)
	}
}

// route sorts the strings under a node into entries and description.
func (r *repoReader) route(n node) route {
	found, list := route{name: r.safeName(routeName(n))}, fileList(n)
	var visit func(node)
	visit = func(each node) {
		for _, child := range each.Children() {
			visit(child)
		}
		if each.Str == "" {
			return
		}
		inList := each.Index == n.Index || !each.Key.Exists() && list.Index <= each.Index && each.Index < list.End()
		if !inList && !looksLikePath(each.Str) {
			found.description += each.Str + "\n"
			return
		}
		files := r.listed(each.Str)
		found.files = append(found.files, files...)
		if len(files) == 0 {
			line := 1 + strings.Count(r.manifest.text[:each.Index], "\n")
			r.repo.Dead = append(r.repo.Dead, DeadEntry{r.safeName(each.Str), line, whyDead(each.Str)})
		}
	}
	visit(n)
	return found
}

func looksLikePath(text string) bool {
	return isText(text) || strings.ContainsAny(text, `/\*`) && !strings.Contains(text, " ")
}

func whyDead(entry string) string {
	if pattern := Pattern(entry); !fs.ValidPath(pattern) || strings.HasPrefix(pattern, "~/") {
		return errOutside.Error()
	}
	return "matches no file"
}

// listed returns the files that an entry stands for.
func (r *repoReader) listed(entry string) []*File {
	var files []*File
	for _, name := range r.expand(Pattern(strings.TrimSpace(entry))) {
		f := r.file(name)
		f.Listed = true
		files = append(files, f)
	}
	return files
}

func (r *repoReader) file(name string) *File {
	if r.files[name] == nil {
		r.files[name] = r.readFile(name)
	}
	return r.files[name]
}

// safeName makes a name from the repo one line, with no credential.
func (r *repoReader) safeName(name string) string {
	if r.scanner.Mask(&name) != nil {
		return "[withheld]"
	}
	return strings.NewReplacer("\n", " ", "\t", " ").Replace(name)
}
