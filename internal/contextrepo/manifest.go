// Package contextrepo owns a portable context repo: its layout, its manifest,
// the labels that give a file a tier and a subject, and the loader that chooses
// what one caller gets for one task.
package contextrepo

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/sluice/sluice/internal/jsonedit"
)

// The manifest, and the files that every task loads whatever the manifest says.
const (
	ManifestFile      = "context.json"
	BoundariesFile    = "core/boundaries.md"
	CommunicationFile = "core/communication.md"
	DecisionsFile     = "decisions/_active.md"
)

// The manifest's keys.
const (
	AlwaysKey   = "always_load"
	TasksKey    = "load_by_task"
	SubjectsKey = "load_by_subject"
)

// EmptyManifest is the manifest of a repo that sluice starts.
const EmptyManifest = `{
  "description": "Personal context for AI tools, started by sluice",
  "always_load": [],
  "load_by_task": {}
}
`

// Manifest is a context.json. No schema is published for it, so it is searched
// rather than decoded, and edited as text so that the person's layout stays.
type Manifest struct {
	path, text string
	// tiers is read once, since no edit changes it.
	tiers []tierEntry
}

type node = jsonedit.Node

// ParseManifest reads a manifest from its decoded text. The path is for messages.
func ParseManifest(path, text string) (*Manifest, error) {
	if bad, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); ok {
		return nil, fmt.Errorf("%s:%d: not valid JSON: %w", path, 1+strings.Count(text[:max(0, bad.Offset-1)], "\n"), bad)
	}
	if !jsonedit.Parse(text).IsObject() {
		return nil, fmt.Errorf("%s: not a JSON object", path)
	}
	m := &Manifest{path: path, text: text}
	m.readTiers()
	return m, nil
}

// Text returns the manifest with its edits.
func (m *Manifest) Text() string { return m.text }

// Always returns the entries that every task loads.
func (m *Manifest) Always() []string { return stringsUnder(m.always()) }

// Route is a name in the manifest and the entries that it loads. Entries has every
// string under the name, so some may match no file, such as a description.
type Route struct {
	Name    string
	Entries []string
}

// Tasks returns the route of each task, in the manifest's order.
func (m *Manifest) Tasks() []Route { return routes(m.tasks()) }

// Subjects returns the route of each subject. Compare their names through [Subject].
func (m *Manifest) Subjects() []Route { return routes(m.subjects()) }

func routes(n node) []Route {
	var routes []Route
	for _, child := range n.Children() {
		routes = append(routes, Route{routeName(child), stringsUnder(child)})
	}
	return routes
}

func (m *Manifest) root() node { return jsonedit.Parse(m.text) }

func (m *Manifest) always() node {
	return fileList(m.root().Find(func(n node) bool {
		return strings.Contains(strings.ToLower(n.Key.Str), "always") && fileList(n).Exists()
	}))
}

func (m *Manifest) tasks() node    { return m.member(TasksKey) }
func (m *Manifest) subjects() node { return m.member(SubjectsKey) }

func (m *Manifest) member(key string) node {
	return m.root().Find(func(n node) bool { return n.Key.Str == key })
}

// Pattern is the glob that an entry stands for: a file, a folder or a glob.
func Pattern(entry string) string {
	entry = strings.ReplaceAll(entry, `\`, "/")
	if strings.HasSuffix(entry, "/") {
		entry += "*"
	}
	return path.Clean(entry)
}

// Loads reports whether an entry stands for the text file with a slash-separated
// name, which need not exist yet. It agrees with [tree.expand].
func Loads(entry, name string) bool {
	const end = "/\x00" // holds would otherwise also match a folder above the file
	pattern := fold(Pattern(strings.TrimSpace(entry)))
	matches := func(pattern string) bool {
		return holds(strings.Split(pattern+end, "/"), strings.Split(fold(name)+end, "/"))
	}
	return matches(pattern) || !strings.ContainsAny(path.Base(pattern), "*?[") && matches(pattern+"/*")
}

// Lists reports whether an always-loaded entry or some task leads to a file.
func (m *Manifest) Lists(name string) bool {
	return slices.ContainsFunc(append(m.Always(), stringsUnder(m.tasks())...), func(entry string) bool { return Loads(entry, name) })
}

// Add lists a file under the task with one of the given names. Where the
// manifest's shape has no room for that, the file is always loaded instead.
func (m *Manifest) Add(name string, task []string) error {
	entry := strconv.Quote(name)
	if len(task) > 0 && m.addToTask(entry, task) {
		return nil
	}
	switch always := m.always(); {
	case always.Exists():
		m.text = always.Insert(m.text, entry)
	case m.root().Get(AlwaysKey).Exists():
		return fmt.Errorf("%s: %s is not a list; make it one, or name %s there yourself", m.path, AlwaysKey, name)
	default:
		m.text = m.root().Insert(m.text, strconv.Quote(AlwaysKey)+": ["+entry+"]")
	}
	return nil
}

func (m *Manifest) addToTask(entry string, names []string) bool {
	if !m.tasks().Exists() {
		m.text = m.root().Insert(m.text, strconv.Quote(TasksKey)+": {}")
	}
	tasks := m.tasks()
	// An exact name beats a longer one, and reviewing code is not writing it.
	for _, matches := range []func(task, name string) bool{strings.EqualFold, strings.HasPrefix} {
		for _, task := range tasks.Children() {
			called := func(name string) bool { return matches(strings.ToLower(routeName(task)), name) }
			if list := fileList(task); list.Exists() && slices.ContainsFunc(names, called) && !strings.Contains(routeName(task), "review") {
				m.text = list.Insert(m.text, entry)
				return true
			}
		}
	}
	if !tasks.IsObject() || tasks.Get(names[0]).Exists() {
		return false
	}
	m.text = tasks.Insert(m.text, strconv.Quote(names[0])+": ["+entry+"]")
	return true
}

// AddToSubject lists a file under a subject, and reports whether it had to.
func (m *Manifest) AddToSubject(name, subject string) (added bool, err error) {
	if !m.subjects().Exists() {
		m.text = m.root().Insert(m.text, strconv.Quote(SubjectsKey)+": {}")
	}
	subjects, entry := m.subjects(), strconv.Quote(name)
	route := subjects.Find(func(n node) bool { return n.Index != subjects.Index && Subject(routeName(n)) == subject })
	switch {
	case slices.ContainsFunc(stringsUnder(route), func(entry string) bool { return Loads(entry, name) }):
		return false, nil
	case fileList(route).Exists():
		m.text = fileList(route).Insert(m.text, entry)
	case subjects.IsObject() && !route.Exists():
		m.text = subjects.Insert(m.text, strconv.Quote(subject)+": ["+entry+"]")
	default:
		return false, fmt.Errorf("%s: %s must map each subject to a list of files", m.path, SubjectsKey)
	}
	return true, nil
}

// Drop takes a file out of the lists, and a task or subject with it if it had no other.
func (m *Manifest) Drop(name string) {
	isEntry := func(n node) bool { return n.Str == name && !n.Key.Exists() }
	holdsEntry := func(n node) bool { return slices.ContainsFunc(n.Children(), isEntry) }
	for _, section := range []func() node{m.always, m.tasks, m.subjects} {
		for list := section().Find(holdsEntry); list.Exists(); list = section().Find(holdsEntry) {
			route := slices.IndexFunc(section().Children(), func(n node) bool { return n.Index == list.Index })
			if route >= 0 && len(list.Children()) == 1 {
				m.text = section().Delete(m.text, route)
			} else {
				m.text = list.Delete(m.text, slices.IndexFunc(list.Children(), isEntry))
			}
		}
	}
	if i := slices.IndexFunc(m.root().Children(), func(n node) bool { return n.Key.Str == SubjectsKey && n.Raw == "{}" }); i >= 0 {
		m.text = m.root().Delete(m.text, i)
	}
}

// stringsUnder returns every string at or under n.
func stringsUnder(n node) []string {
	if n.Str != "" {
		return []string{n.Str}
	}
	var all []string
	for _, child := range n.Children() {
		all = append(all, stringsUnder(child)...)
	}
	return all
}

// fileList returns the list of files that n is, or that it holds as in {"files": […]}.
func fileList(n node) node {
	if n.IsArray() {
		return n
	}
	return n.Find(func(each node) bool {
		return each.IsArray() && (each.Key.Str == "files" || strings.Contains(each.Raw, `.md"`))
	})
}

// routeName is a task's key or, in a list of tasks, what the task calls itself.
func routeName(n node) string { return cmp.Or(n.Key.Str, n.Get("task").Str, n.Get("name").Str) }
