package publish

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// The sizes that the format of a context repo asks for.
const (
	maxManifestBytes = 1024
	maxTaskTokens    = 1600
	// bytesPerToken is the usual estimate for English.
	bytesPerToken = 4
)

// weigh warns of each task that would load too much once the plan is applied.
func (p *Plan) weigh(m *manifest) {
	if len(m.text) > maxManifestBytes {
		p.warnf("%s has %d bytes; the format asks for under %d", m.path, len(m.text), maxManifestBytes)
	}
	always := append(m.always().texts(), manifestName, boundariesFile, communicationFile, decisionsFile)
	if tokens := p.tokens(always); tokens > maxTaskTokens {
		p.warnf("every task loads about %d tokens or more, past the %d that the format aims for; retire or shorten some rules", tokens, maxTaskTokens)
		return
	}
	for _, task := range m.tasks().children() {
		if tokens := p.tokens(slices.Concat(always, task.texts())); tokens > maxTaskTokens {
			p.warnf("the task %q loads about %d tokens, past the %d that the format aims for; retire or shorten some rules",
				task.name(), tokens, maxTaskTokens)
		}
	}
}

// tokens estimates the files that a manifest's entries load, counting each once.
func (p *Plan) tokens(entries []string) int {
	sizes := map[string]int{}
	for _, entry := range entries {
		names, _ := fs.Glob(os.DirFS(p.Path), pattern(entry)) // an entry that is no pattern loads nothing
		for _, r := range p.Rules {
			if loads(entry, r.File) {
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
	return total / bytesPerToken
}

func (p *Plan) size(path string) int {
	if i := slices.IndexFunc(p.Changes, func(c Change) bool { return c.Path() == path }); i >= 0 {
		return len(p.Changes[i].after)
	}
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		return int(info.Size())
	}
	return 0
}
