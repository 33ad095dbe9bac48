package publish

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/sluice/sluice/internal/contextrepo"
	"github.com/sluice/sluice/internal/plain"
)

// maxManifestBytes is what the format of a context repo asks for.
const maxManifestBytes = 1024

// warnOfSize warns of each task that would load too much once the plan is applied.
func (p *Plan) warnOfSize(m *contextrepo.Manifest) {
	if len(m.Text()) > maxManifestBytes {
		p.warnf("%s has %d bytes; the format asks for under %d", filepath.Join(p.Path, contextrepo.ManifestFile), len(m.Text()), maxManifestBytes)
	}
	always, names := append(m.Always(), contextrepo.ManifestFile, contextrepo.BoundariesFile, contextrepo.CommunicationFile, contextrepo.DecisionsFile), p.fileNames()
	if tokens := p.tokens(names, always); tokens > contextrepo.DefaultBudget {
		p.warnf("every task loads about %d tokens or more, past the %d that the format aims for; retire or shorten some rules", tokens, contextrepo.DefaultBudget)
		return
	}
	for _, task := range m.Tasks() {
		if tokens := p.tokens(names, slices.Concat(always, task.Entries)); tokens > contextrepo.DefaultBudget {
			p.warnf("the task %q loads about %d tokens, past the %d that the format aims for; retire or shorten some rules",
				task.Name, tokens, contextrepo.DefaultBudget)
		}
	}
}

// fileNames lists the files that the repo has or will have, other than hidden ones.
func (p *Plan) fileNames() (names []string) {
	// What cannot be listed loads nothing.
	_ = fs.WalkDir(os.DirFS(p.Path), ".", func(name string, entry fs.DirEntry, _ error) error {
		if name != "." && entry.IsDir() && (entry.Name()[0] == '.' || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		names = append(names, name)
		return nil
	})
	for _, r := range p.held {
		names = append(names, r.File)
	}
	return names
}

// tokens estimates the files that a manifest's entries load, counting each once.
func (p *Plan) tokens(names, entries []string) int {
	sizes := map[string]int{}
	for _, entry := range entries {
		for _, name := range append(names, entry) {
			if name != entry && !contextrepo.Loads(entry, name) {
				continue
			}
			if path, err := resolve(filepath.Join(p.Path, name)); err == nil {
				sizes[path] = p.size(path)
			}
		}
	}
	total := 0
	for _, size := range sizes {
		total += size
	}
	return plain.Tokens(total)
}

func (p *Plan) size(path string) int {
	if i := slices.IndexFunc(p.Changes, func(c Change) bool { return c.File == path }); i >= 0 {
		return len(p.Changes[i].after.text)
	}
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		return int(info.Size())
	}
	return 0
}
