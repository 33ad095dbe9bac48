package publish

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const (
	manifestName = "context.json"
	alwaysKey    = "always_load"
	tasksKey     = "load_by_task"

	// emptyManifest is what sluice starts from, and so the only one it deletes.
	emptyManifest = `{
  "description": "Personal context for AI tools, started by sluice",
  "always_load": [],
  "load_by_task": {}
}
`
)

// manifest is a context.json. No schema is published for it, so it is searched
// rather than decoded, and edited as text so that the person's layout stays.
type manifest struct {
	file
	// text shadows the file's, and has the edits.
	text string
}

func readManifest(dir string) (*manifest, error) {
	f, err := readFile(filepath.Join(dir, manifestName))
	if err != nil {
		return nil, err
	}
	if !f.exists {
		return &manifest{f, emptyManifest}, nil
	}
	m := &manifest{f, f.text}
	if bad, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(f.text), new(json.RawMessage))); ok {
		return nil, fmt.Errorf("%s:%d: not valid JSON: %w", f.path, 1+strings.Count(f.text[:max(0, bad.Offset-1)], "\n"), bad)
	}
	if !m.root().IsObject() {
		return nil, fmt.Errorf("%s: not a JSON object", f.path)
	}
	return m, nil
}

func (m *manifest) root() node { return parseJSON(m.text) }

func (m *manifest) always() node {
	return m.root().find(func(n node) bool {
		return strings.Contains(strings.ToLower(n.key.Str), "always") && n.list().Exists()
	}).list()
}

func (m *manifest) tasks() node {
	return m.root().find(func(n node) bool { return n.key.Str == tasksKey })
}

// pattern is the glob that an entry stands for: a file, a folder or a glob.
func pattern(entry string) string {
	entry = strings.ReplaceAll(entry, `\`, "/")
	if strings.HasSuffix(entry, "/") {
		entry += "*"
	}
	return path.Clean(entry)
}

func loads(entry, name string) bool {
	matches, _ := path.Match(pattern(entry), name)
	return matches
}

// names reports whether an always-loaded entry or some task leads to a file.
func (m *manifest) names(name string) bool {
	return slices.ContainsFunc(append(m.always().texts(), m.tasks().texts()...), func(entry string) bool { return loads(entry, name) })
}

// add lists a file under the task with one of the given names. Where the
// manifest's shape has no room for that, the file is always loaded instead.
func (m *manifest) add(name string, task []string) error {
	entry := strconv.Quote(name)
	if len(task) > 0 && m.addToTask(entry, task) {
		return nil
	}
	switch always := m.always(); {
	case always.Exists():
		m.text = always.insert(m.text, entry)
	case m.root().Get(alwaysKey).Exists():
		return fmt.Errorf("%s: %s is not a list; make it one, or name %s there yourself", m.path, alwaysKey, name)
	default:
		m.text = m.root().insert(m.text, strconv.Quote(alwaysKey)+": ["+entry+"]")
	}
	return nil
}

func (m *manifest) addToTask(entry string, names []string) bool {
	if !m.tasks().Exists() {
		m.text = m.root().insert(m.text, strconv.Quote(tasksKey)+": {}")
	}
	tasks := m.tasks()
	// An exact name beats a longer one, and reviewing code is not writing it.
	for _, matches := range []func(task, name string) bool{strings.EqualFold, strings.HasPrefix} {
		for _, task := range tasks.children() {
			called := func(name string) bool { return matches(strings.ToLower(task.name()), name) }
			if list := task.list(); list.Exists() && slices.ContainsFunc(names, called) && !strings.Contains(task.name(), "review") {
				m.text = list.insert(m.text, entry)
				return true
			}
		}
	}
	if !tasks.IsObject() || tasks.Get(names[0]).Exists() {
		return false
	}
	m.text = tasks.insert(m.text, strconv.Quote(names[0])+": ["+entry+"]")
	return true
}

// drop takes a file out of the lists, and a task with it if it had no other.
func (m *manifest) drop(name string) {
	isEntry := func(n node) bool { return n.Str == name && !n.key.Exists() }
	holdsEntry := func(n node) bool { return slices.ContainsFunc(n.children(), isEntry) }
	for {
		tasks, list := m.tasks(), m.always()
		if !holdsEntry(list) {
			list = tasks.find(holdsEntry)
		}
		if !list.Exists() {
			return
		}
		task := slices.IndexFunc(tasks.children(), func(n node) bool { return n.Index == list.Index })
		if task >= 0 && len(list.children()) == 1 {
			m.text = tasks.delete(m.text, task)
		} else {
			m.text = list.delete(m.text, slices.IndexFunc(list.children(), isEntry))
		}
	}
}

func (m *manifest) save(plan *Plan) {
	switch {
	case m.text == m.file.text:
	case strings.ReplaceAll(m.text, "\r\n", "\n") == emptyManifest:
		plan.remove(m.file)
	default:
		plan.write(m.file, m.text)
	}
}
