package publish

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sluice/sluice/internal/agent"
	"github.com/sluice/sluice/internal/anchor"
)

// Reader says whether one agent gets what was published.
type Reader struct {
	Agent string `json:"agent"`
	Reads bool   `json:"reads"`
	// Reason is a clause that names the agent, and the file as "it".
	Reason string `json:"reason,omitempty"`
	Remedy string `json:"remedy,omitempty"`
	// Blocked is set if the agent looks for such a file, and skips or cuts this one.
	Blocked bool `json:"blocked,omitempty"`
}

const saveAsUTF8 = "save the file as UTF-8"

// readers says which agents will get a document's block for a scope. via is the
// link by which the document was named, or "".
func (p *publisher) readers(d document, scope, via string) []Reader {
	b, _ := d.find(scope)
	// An agent must load the file up to the block's end marker.
	end := len(d.bom) + b.bodyEnd
	var readers []Reader
	for _, a := range agent.All() {
		reader := p.reader(a, d.file, d.path, end)
		if via != "" && !reader.Reads {
			if linked := p.reader(a, d.file, via, end); linked.Reads || !reader.Blocked {
				reader = linked
			}
		}
		readers = append(readers, reader)
	}
	return readers
}

func (p *publisher) reader(a *agent.Agent, f file, name string, end int) Reader {
	if slices.ContainsFunc(agent.All(), func(owner *agent.Agent) bool { return p.isUserFile(owner, f.path) }) {
		// An imported file can belong to a repository too.
		if reader := p.userReader(a, f); reader.Reads || reader.Blocked || p.inAgentHome(name) {
			return reader
		}
	}
	root, dir, rel := projectPaths(name)
	loaded, listed := p.load(a, root, dir, map[string][]byte{rel: f.data}).Find(rel)
	inRuleFolder := slices.ContainsFunc(a.Instructions.Rules, func(r agent.RuleFolder) bool {
		return strings.HasPrefix(rel, r.Folder+"/") && strings.HasSuffix(rel, r.Suffix)
	})
	home, _ := resolve(p.ws.UserHome) // "" matches nothing
	reader := Reader{Agent: a.Name, Reason: loaded.Reason, Blocked: true}
	switch {
	case loaded.Cause == agent.UTF16:
		reader.Remedy = saveAsUTF8
	case listed && root == home:
		reader.Reason, reader.Blocked = a.Title+" is sure to read it only in a session that starts in your home folder", false
		reader.Remedy = "publish to " + p.abbreviate(p.userFile(a))
	case listed && loaded.Loaded >= end, inRuleFolder && !f.isUTF16():
		return Reader{Agent: a.Name, Reads: true}
	case loaded.Cause == agent.OverLimit:
		reader.Remedy = "move the block to the top of the file, or shorten the file"
	case loaded.Cause == agent.Shadowed && a.Instructions.MaxImportDepth > 0:
		reader.Remedy = importRemedy(loaded)
	case loaded.Cause == agent.Shadowed:
		reader.Remedy = "publish to " + loaded.By + " too"
	default:
		reader.Reason, reader.Blocked = a.Title+" does not read "+rel, false
		reader.Remedy = "publish to " + preferredFile(a, root, dir) + " too"
	}
	return reader
}

// load returns what an agent does with a project's files, once the planned ones are written.
func (p *publisher) load(a *agent.Agent, root, dir string, planned map[string][]byte) agent.InstructionFiles {
	home, _ := resolve(p.ws.UserHome) // "" matches nothing
	repo := agent.RepositoryAt(root, home)
	repo.Planned = planned
	return a.Load(repo, dir)
}

func importRemedy(shadowed agent.InstructionFile) string {
	if strings.HasPrefix(shadowed.By, "../") {
		// That file is for other projects too.
		shadowed.By = path.Base(shadowed.By)
	}
	rel, _ := filepath.Rel(path.Dir(shadowed.By), shadowed.Path) // both are relative to one root
	return "add the line @" + filepath.ToSlash(rel) + " to " + shadowed.By
}

// sharedFile is the one instruction file that every agent can read.
const sharedFile = "AGENTS.md"

// preferredFile returns the project path through which an agent gets rules in a folder.
func preferredFile(a *agent.Agent, root, dir string) string {
	name := path.Join(dir, sharedFile)
	repo := agent.Repository{FS: os.DirFS(root), Planned: map[string][]byte{name: []byte("#")}}
	if f, _ := a.Load(repo, dir).Find(name); f.Cause == agent.Shadowed {
		return f.By
	}
	return name
}

// toolFolder matches the end of a folder in which a tool keeps a project's instructions.
var toolFolder = lazyRegexp(`/\.(?:github|claude|cursor)(?:/(?:rules|instructions)(?:/.*)?)?$`)

// projectPaths places a file in its project: the root, and the project paths of
// the folder in which a session would load it and of the file itself.
func projectPaths(name string) (root, dir, rel string) {
	folder := filepath.Dir(name)
	if at := toolFolder().FindStringIndex(filepath.ToSlash(folder)); at != nil {
		folder = filepath.Dir(folder[:at[0]+2])
	}
	root, ok := anchor.EnclosingRoot(folder)
	if !ok {
		root = folder
	}
	dir, _ = within(root, folder)
	rel, _ = within(root, name)
	return root, filepath.ToSlash(dir), filepath.ToSlash(rel)
}

func (p *publisher) userFile(a *agent.Agent) string {
	return a.UserPath(a.Instructions.User, p.ws.UserHome, p.getenv)
}

func (p *publisher) inAgentHome(name string) bool {
	return slices.ContainsFunc(agent.All(), func(a *agent.Agent) bool {
		home, _ := resolve(a.Home(p.ws.UserHome, p.getenv)) // "" holds nothing
		_, inside := within(home, name)
		return inside
	})
}

// isUserFile reports whether an agent loads a file in every project: as the user's
// own instructions, as one of their rule files, or as an import of the former.
func (p *publisher) isUserFile(a *agent.Agent, name string) bool {
	candidates := []string{p.userFile(a)}
	if pattern := a.Instructions.UserRules; pattern != "" {
		if matches, _ := path.Match(path.Base(pattern), filepath.Base(name)); matches {
			candidates = append(candidates, a.UserPath(path.Join(path.Dir(pattern), filepath.Base(name)), p.ws.UserHome, p.getenv))
		}
	}
	if own, err := readFile(candidates[0]); err == nil && a.Instructions.MaxImportDepth > 0 {
		for _, imported := range agent.Imports(own.data) {
			if imported = p.expand(imported); !filepath.IsAbs(imported) {
				imported = filepath.Join(filepath.Dir(candidates[0]), imported)
			}
			candidates = append(candidates, imported, strings.TrimRight(imported, ".,;:!?)"))
		}
	}
	return slices.ContainsFunc(candidates, func(candidate string) bool {
		resolved, _ := resolve(candidate) // "" matches nothing
		return resolved == name
	})
}

func (p *publisher) userReader(a *agent.Agent, f file) Reader {
	own := p.userFile(a)
	override, _ := readFile(filepath.Join(filepath.Dir(own), a.Instructions.Project[0])) // unreadable is as good as absent
	switch {
	case !p.isUserFile(a, f.path):
		return Reader{Agent: a.Name, Reason: a.Title + " has a file of its own", Remedy: "publish to " + p.abbreviate(own) + " too"}
	case f.isUTF16():
		return Reader{Agent: a.Name, Reason: a.Title + " reads it as UTF-8, but it is saved as UTF-16", Remedy: saveAsUTF8, Blocked: true}
	case a.Instructions.FirstOnly && strings.TrimSpace(override.text) != "":
		name := p.abbreviate(override.path)
		return Reader{Agent: a.Name, Reason: a.Title + " reads " + name + " instead", Remedy: "remove " + name, Blocked: true}
	}
	return Reader{Agent: a.Name, Reads: true}
}

// pointerReaders says which agents have a line that leads to the context repo.
func (p *publisher) pointerReaders(dir string) []Reader {
	var readers []Reader
	for _, a := range agent.All() {
		own, _ := readFile(p.userFile(a)) // what cannot be read points nowhere
		reader := Reader{Agent: a.Name, Reason: a.Title + " has no line that points to it", Remedy: "add one to " + p.abbreviate(p.userFile(a))}
		if strings.Contains(own.text, p.abbreviate(dir)) || strings.Contains(own.text, dir) {
			reader = p.userReader(a, own)
		}
		readers = append(readers, reader)
	}
	return readers
}

// checkReaders returns who will read a block once the plan is applied. It warns of
// each agent that skips or cuts it, and of each other file that an agent would lose.
func (p *publisher) checkReaders(plan *Plan, d document, scope, via string) []Reader {
	after, _ := parseDocument(plan.after(d.file)) // sluice has just written or parsed it
	readers := p.readers(after, scope, via)
	for _, r := range readers {
		if r.Blocked {
			plan.warnf("%s: %s; %s", d.path, r.Reason, r.Remedy)
		}
	}
	if !slices.ContainsFunc(readers, func(r Reader) bool { return r.Reads || r.Blocked }) {
		plan.warnf("no agent that sluice knows reads %s; %s", d.path, readers[0].Remedy)
	}
	root, dir, rel := projectPaths(d.path)
	for _, a := range agent.All() {
		before := p.load(a, root, dir, nil)
		for _, f := range p.load(a, root, dir, map[string][]byte{rel: after.data}) {
			if was, _ := before.Find(f.Path); f.Cause == agent.Shadowed && f.Target != rel && was.Loaded > 0 {
				remedy := fmt.Sprintf("publish to %s instead", f.Path)
				if a.Instructions.MaxImportDepth > 0 {
					remedy += ", or " + importRemedy(f)
				}
				plan.warnf("creating %s stops %s from reading %s; %s", d.path, a.Title, f.Path, remedy)
			}
		}
	}
	return readers
}
