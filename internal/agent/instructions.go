package agent

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// Instructions describes the instruction files that an agent loads.
type Instructions struct {
	// User is the user path of the person's own file, and UserRules a pattern for more.
	User, UserRules string
	// Project lists the files that are loaded from each folder, from the root of
	// the repository down to the session's.
	Project []string
	// FirstOnly says that in each folder the first Project file replaces the others.
	FirstOnly bool
	// Fallbacks are loaded only if none of those folders has a Project file with text in it.
	Fallbacks []string
	// Rules are folders of files that can be limited to some paths.
	Rules []RuleFolder
	// MaxBytes is where the project's files, taken together, are cut. Zero means no limit.
	MaxBytes int
	// MaxImportDepth is how many @path imports in a row are followed, from any
	// file but those of NoImports.
	MaxImportDepth int
	NoImports      []string
	// LoadsParents says that the Project files of the folders above the repository are loaded too.
	LoadsParents bool
}

// RuleFolder is a project folder whose files are loaded when a file that matches
// the globs in their front matter is read.
type RuleFolder struct {
	Folder, Suffix string
	// GlobKey is the front matter's key for the globs.
	GlobKey string
}

// Cause says why an agent does not load all of a file.
type Cause string

// The causes.
const (
	// NotRead: the file is another agent's.
	NotRead Cause = "not-read"
	// Shadowed: the agent loads the file that By names instead.
	Shadowed Cause = "shadowed"
	// OverLimit: the agent's MaxBytes were reached in or before the file.
	OverLimit Cause = "over-limit"
	// UTF16: the agent reads the file as UTF-8, so the model gets no usable text.
	UTF16 Cause = "utf-16"
	// Unreadable: reading the file failed.
	Unreadable Cause = "unreadable"
)

// InstructionFile is what an agent does with one file.
type InstructionFile struct {
	// Path is the project path by which the agent comes to the file, and Target
	// the path that it leads to through any symbolic links.
	Path, Target string
	// Size is the file's length in bytes, and Loaded how many of them reach the model.
	Size, Loaded int
	// Cause is empty if the whole file is loaded. Reason says the same in a clause
	// that names the agent, and the file as "it".
	Cause  Cause
	Reason string
	// By is the file that shadows or imports this one.
	By string
}

// InstructionFiles is what an agent does with each file, in the order of loading.
type InstructionFiles []InstructionFile

// Find returns the entry by which the most of a file reaches the model, under
// its own name or through a link or an import.
func (files InstructionFiles) Find(name string) (best InstructionFile, found bool) {
	for _, f := range files {
		if (f.Path == name || f.Target == name) && (!found || f.Loaded > best.Loaded) {
			best, found = f, true
		}
	}
	return best, found
}

// Load works out which instruction files the agent loads when a session starts
// in dir, a project path, and which it skips or cuts. It lists every file in dir
// and the folders above that any agent would load, and the files that this one
// imports. The user's own files and the Rules folders are not included.
func (a *Agent) Load(repo Repository, dir string) InstructionFiles {
	l := loader{agent: a, repo: repo, budget: a.Instructions.MaxBytes}
	folders := foldersDownTo(path.Clean(dir))
	if a.Instructions.LoadsParents {
		for _, folder := range repo.parents() {
			l.loadFolder(folder)
		}
	}
	for _, folder := range folders {
		l.loadFolder(folder)
	}
	var shadowsFallback string
	if i := slices.IndexFunc(l.files, func(f InstructionFile) bool { return f.Size > 0 }); i >= 0 {
		shadowsFallback = l.files[i].Path
	}
	for _, folder := range folders {
		for _, name := range projectFiles() {
			switch file := path.Join(folder, name); {
			case !slices.Contains(a.Instructions.Fallbacks, name):
				l.skip(file, NotRead, "", fmt.Sprintf("%s does not read %s", a.Title, name))
			case shadowsFallback == "":
				l.load(file, "", 0)
			default:
				l.skip(file, Shadowed, shadowsFallback,
					fmt.Sprintf("%s reads %s instead, which does not import it", a.Title, shadowsFallback))
			}
		}
	}
	return l.files
}

// projectFiles lists the names that any agent loads from a folder.
func projectFiles() []string {
	var names []string
	for _, a := range table {
		names = slices.Concat(names, a.Instructions.Project, a.Instructions.Fallbacks)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func foldersDownTo(dir string) []string {
	if parent := path.Dir(dir); parent != dir {
		return append(foldersDownTo(parent), dir)
	}
	return []string{dir}
}

type loader struct {
	agent *Agent
	repo  Repository
	files InstructionFiles
	// budget is what is left of MaxBytes.
	budget int
}

// loadFolder loads a folder's Project files.
func (l *loader) loadFolder(folder string) {
	var first string
	for _, name := range l.agent.Instructions.Project {
		switch file := path.Join(folder, name); {
		case file == l.repo.projectPath(".", path.Join("~", l.agent.HomeFolder, l.agent.Instructions.User)):
			// It is the user's own file, which replaces nothing.
		case first != "" && l.agent.Instructions.FirstOnly:
			l.skip(file, Shadowed, first, fmt.Sprintf("%s reads %s instead", l.agent.Title, first))
		case l.load(file, "", 0) && first == "":
			first = file
		}
	}
}

func (l *loader) listed(name string) bool {
	return slices.ContainsFunc(l.files, func(f InstructionFile) bool { return f.Path == name })
}

// skip lists a file as not loaded, if it exists and is not listed yet.
func (l *loader) skip(name string, cause Cause, by, reason string) {
	target, content, err := l.repo.read(name)
	loaded := slices.ContainsFunc(l.files, func(f InstructionFile) bool { return f.Target == target && f.Cause == "" })
	if err == nil && !loaded && !l.listed(name) {
		l.files = append(l.files, InstructionFile{Path: name, Target: target, Size: len(content), Cause: cause, Reason: reason, By: by})
	}
}

// load lists a file and what it imports, and reports whether the agent finds it.
func (l *loader) load(name, importedBy string, depth int) bool {
	if l.listed(name) {
		return true
	}
	target, content, err := l.repo.read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return false
	}
	f := InstructionFile{Path: name, Target: target, Size: len(content), Loaded: len(content), By: importedBy}
	if limit := l.agent.Instructions.MaxBytes; limit > 0 && strings.TrimSpace(string(content)) != "" {
		f.Loaded = min(f.Size, l.budget)
		l.budget -= f.Loaded
	}
	switch {
	case err != nil:
		f.Cause, f.Reason = Unreadable, fmt.Sprintf("%s may not be able to read it: %v", l.agent.Title, err)
	case bytes.HasPrefix(content, []byte("\xff\xfe")) || bytes.HasPrefix(content, []byte("\xfe\xff")):
		f.Loaded, f.Cause, f.Reason = 0, UTF16, l.agent.Title+" reads it as UTF-8, but it is saved as UTF-16"
	case f.Loaded < f.Size:
		f.Cause, f.Reason = OverLimit, fmt.Sprintf("%s stops at %d KiB of instructions, after %d of its %d bytes",
			l.agent.Title, l.agent.Instructions.MaxBytes>>10, f.Loaded, f.Size)
	}
	l.files = append(l.files, f)
	if f.Cause == "" && depth < l.agent.Instructions.MaxImportDepth && !slices.Contains(l.agent.Instructions.NoImports, path.Base(name)) {
		for _, imported := range Imports(content) {
			// The end of a sentence is no part of the path.
			if file := l.repo.projectPath(path.Dir(target), imported); !l.load(file, name, depth+1) {
				l.load(strings.TrimRight(file, ".,;:!?)"), name, depth+1)
			}
		}
	}
	return err == nil
}
