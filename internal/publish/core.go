package publish

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/sluice/sluice/internal/contextrepo"
	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/internal/plain"
)

// coreDir is the part of a context repo that only the person writes.
const coreDir = "core"

// coreFiles returns where the links of a context repo's core/ really lead,
// starting with the folder itself.
func coreFiles(repo string) []string {
	var paths []string
	// The walk cannot fail, since the function returns no error.
	_ = fs.WalkDir(os.DirFS(repo), coreDir, func(name string, _ fs.DirEntry, _ error) error {
		if path, err := resolve(filepath.Join(repo, name)); err == nil {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// protectCore refuses a plan that would write into the core/ of any context repo,
// by whatever link or kind of target.
func (p *Plan) protectCore() error {
	var repos []string
	if p.Kind == Context {
		repos = append(repos, p.Path)
	}
	for dir := p.Path; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if f, err := readFile(filepath.Join(filepath.Dir(dir), contextrepo.ManifestFile)); err == nil && strings.Contains(f.text, contextrepo.TasksKey) {
			repos = append(repos, filepath.Dir(dir))
		}
	}
	for _, repo := range repos {
		for _, core := range coreFiles(repo) {
			for _, c := range p.Changes {
				// Case is ignored, as the file systems of macOS and Windows do.
				if _, inside := within(strings.ToLower(core), strings.ToLower(c.File)); inside {
					return fmt.Errorf("%s is part of %s, which only you may write", c.File, filepath.Join(repo, coreDir))
				}
			}
		}
	}
	return nil
}

// within returns path relative to dir, if it is dir or lies under it.
func within(dir, path string) (string, bool) {
	rel, err := filepath.Rel(dir, path)
	return rel, err == nil && filepath.IsLocal(rel)
}

// suggest offers a rule's line for core/, unless the person has added it.
func (p *Plan) suggest(r approved) {
	line := sentence(r.Rule)
	for _, path := range coreFiles(p.Path) {
		f, _ := readFile(path) // what cannot be read holds no rule
		if text := plain.OneLine(f.text); strings.Contains(text, line) || strings.Contains(text, plain.OneLine(r.Text)) {
			return
		}
	}
	name := contextrepo.BoundariesFile
	if len(r.Evidence) > 0 && r.Evidence[0].Kind == observe.Preference {
		name = contextrepo.CommunicationFile
	}
	p.Suggestions = append(p.Suggestions, Suggestion{RuleFile{r.ID, filepath.Join(p.Path, name)}, "- " + line})
}
