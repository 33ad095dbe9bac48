package contextrepo

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/sluice/sluice/redact"
)

// File is one file of a repo.
type File struct {
	// Name is slash-separated, and relative to the repo.
	Name  string
	Layer Layer
	Label
	// Listed is set if the file always loads, or a task or subject leads to it.
	Listed  bool
	Entries []Entry
	// Masked is set if the file holds a credential, which its entries do not.
	Masked bool
	// Problem says what is wrong with the file, without naming it.
	Problem error

	// unusable is set if the problem keeps the file from loading.
	unusable bool
	// target is the name that the file has with its links followed.
	target string
}

// Layer is a file's place in the priority stack.
type Layer string

// The layers, highest first.
const (
	Boundaries Layer = "boundaries"
	Decisions  Layer = "decisions"
	// Core is the rest of core/.
	Core Layer = "core"
	// Subjects holds facts about one subject, which are more specific than process.
	Subjects Layer = "subjects"
	Process  Layer = "process"
	// Reference is any other file, such as a month's record of decisions.
	Reference Layer = "reference"
	Active    Layer = "active"
)

// Layers lists the layers, highest first.
func Layers() []Layer {
	return []Layer{Boundaries, Decisions, Core, Subjects, Process, Reference, Active}
}

func (l Layer) rank() int { return slices.Index(Layers(), l) }

// layerOf gives a file such as core/boundaries.work.md the layer of the one that it lies beside.
func layerOf(name string) Layer {
	name = fold(name)
	stem, _, _ := strings.Cut(name, ".")
	folder, _, _ := strings.Cut(name, "/")
	switch layer := Layer(folder); {
	case stem == "core/boundaries", stem == "boundaries", path.Dir(name) == "core/boundaries":
		return Boundaries
	case stem == "decisions/_active":
		return Decisions
	case layer == Core, layer == Subjects, layer == Process, layer == Active:
		return layer
	}
	return Reference
}

// readFile never fails: a file that cannot be read or labelled is private, and has a Problem.
func (r *repoReader) readFile(name string) *File {
	f := &File{Name: r.safeName(name), Layer: layerOf(name), Label: Label{Tier: Private}, target: name}
	raw, target, err := r.read(name)
	if err != nil {
		f.Problem, f.unusable = err, true
		return f
	}
	f.target = target
	text := redact.Clean(raw)
	r.label(f, name, text)
	if !utf8.ValidString(raw) {
		f.Problem = cmp.Or(f.Problem, errors.New("is not UTF-8, so some characters were replaced; save it as UTF-8"))
	}

	_, body, _ := SplitFrontMatter(text)                                               // label has reported the error
	masked, findings, err := r.scanner.Redact(strings.ReplaceAll(body, "\u00a0", " ")) // as pasted from a web page
	if err != nil {
		f.Problem, f.unusable = errors.New("could not be scanned for credentials"), true
		return f
	}
	f.Masked = len(findings) > 0
	f.Entries = parseEntries(masked[0], 1+strings.Count(text, "\n")-strings.Count(body, "\n"), strings.HasPrefix(fold(name), "decisions/"))
	return f
}

// label gives a link the higher of its own tier and its target's.
func (r *repoReader) label(f *File, name, text string) {
	label, err := r.manifest.Label(name, text)
	if target, _ := r.manifest.Label(f.target, text); label.Tier.Below(target.Tier) {
		label.Tier = target.Tier
	}
	if err != nil {
		f.Problem = fmt.Errorf("%s, so the file is private", r.safeName(errors.Unwrap(err).Error()))
		// Without its subject or its last day, a file could be applied to the wrong person, or too late.
		fields, err := labelFields(text)
		_, badDay := time.Parse(time.DateOnly, cmp.Or(fields["expires"], "2000-01-01"))
		if err == nil && badDay == nil {
			label.About, label.Expires = Subject(fields["about"]), fields["expires"]
		} else {
			f.unusable = f.Layer != Boundaries
		}
	}
	f.Label = label
}
