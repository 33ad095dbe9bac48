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
	always := append(m.Always(), contextrepo.ManifestFile, contextrepo.BoundariesFile, contextrepo.CommunicationFile, contextrepo.DecisionsFile)
	if tokens := p.tokens(always); tokens > contextrepo.DefaultBudget {
		p.warnf("every task loads about %d tokens or more, past the %d that the format aims for; retire or shorten some rules", tokens, contextrepo.DefaultBudget)
		return
	}
	for _, task := range m.Tasks() {
		if tokens := p.tokens(slices.Concat(always, task.Entries)); tokens > contextrepo.DefaultBudget {
			p.warnf("the task %q loads about %d tokens, past the %d that the format aims for; retire or shorten some rules",
				task.Name, tokens, contextrepo.DefaultBudget)
		}
	}
}

// tokens estimates the files that a manifest's entries load, counting each once.
func (p *Plan) tokens(entries []string) int {
	sizes := map[string]int{}
	for _, entry := range entries {
		names, _ := fs.Glob(os.DirFS(p.Path), contextrepo.Pattern(entry)) // an entry that is no pattern loads nothing
		for _, r := range p.held {
			if contextrepo.Loads(entry, r.File) {
				names = append(names, r.File)
			}
		}
		for _, name := range append(names, entry) {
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
