package contextkit

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/sluice/sluice/internal/disk"
)

// Provider is another program that indexes the active records and searches them by meaning.
type Provider struct {
	name string
	// programs are its names on PATH, and overrides the variables that give its
	// path. The second of each is from before it was renamed.
	programs, overrides []string
	// folder holds a project's index.
	folder string
	// tested is the release that context-kit supports: major, minor and patch.
	tested [3]int
	probes []probe
	// env points the program at the index in dir.
	env        func(h Home, dir string) []string
	indexArgs  func(dir, key string) []string
	searchArgs func(query string, results int) []string
	// printsHits says that a search prints JSON, with a hit for each part of a record.
	printsHits bool
}

// probe is a subcommand that sluice runs, and the options that its help must show.
type probe struct {
	name, command, contract string
	options                 []string
}

// chunksPerRecord is how many hits are asked for each record that is wanted.
const chunksPerRecord = 4

var memPalace = &Provider{
	name: "mempalace", programs: []string{"mempalace"}, overrides: []string{"CONTEXT_KIT_MEMPALACE_BIN"},
	folder: "palace", tested: [3]int{3, 6, 0},
	probes: []probe{
		{"capture", "mine", "mine <dir> --wing <project-key>", []string{"--wing"}},
		{"search", "search", "search <query> --results <n>", []string{"--results"}},
	},
	env:        func(_ Home, dir string) []string { return []string{"MEMPALACE_PALACE_PATH=" + dir} },
	indexArgs:  func(dir, key string) []string { return []string{"mine", dir, "--wing", key} },
	searchArgs: func(query string, n int) []string { return []string{"search", query, "--results", strconv.Itoa(n)} },
}

var indexKit = &Provider{
	name: "rag", programs: []string{"indexkit", "rag"}, overrides: []string{"CONTEXT_KIT_INDEXKIT_BIN", "CONTEXT_KIT_RAG_BIN"},
	folder: "store", tested: [3]int{0, 6, 1}, printsHits: true,
	probes: []probe{
		{"capture", "index", "index <dir> --name <index>", []string{"--name"}},
		{"search", "query", "query <text> --name <index> --k <n> --json", []string{"--name", "--k", "--json"}},
	},
	env: func(h Home, dir string) []string {
		home := h.indexKitHome()
		return []string{"CONTEXT_KIT_DATA=" + dir, "CONTEXT_KIT_INDEXKIT_HOME=" + home, "CONTEXT_KIT_LOCAL_RAG_HOME=" + home}
	},
	indexArgs: func(dir, _ string) []string { return []string{"index", dir, "--name", "memory"} },
	searchArgs: func(query string, n int) []string {
		return []string{"query", query, "--name", "memory", "--k", strconv.Itoa(min(maxResults, n*chunksPerRecord)), "--json"}
	},
}

// ProviderNames are the names that [ProviderNamed] takes.
var ProviderNames = []string{"none", "mempalace", "rag"}

// ProviderNamed returns a provider, or nil for "none" and "".
func ProviderNamed(name string) (*Provider, error) {
	for _, p := range []*Provider{nil, memPalace, indexKit} {
		if strings.EqualFold(cmp.Or(name, "none"), p.String()) {
			return p, nil
		}
	}
	return nil, fmt.Errorf("the provider must be one of %s", strings.Join(ProviderNames, ", "))
}

// String returns the provider's name, which is "none" for nil.
func (p *Provider) String() string {
	if p == nil {
		return "none"
	}
	return p.name
}

// indexKitHome is where indexkit's launcher finds its Python environment. Left
// to itself it would look in CONTEXT_KIT_DATA, which sluice points at the index.
func (h Home) indexKitHome() string {
	if dir := cmp.Or(h.Env("CONTEXT_KIT_INDEXKIT_HOME"), h.Env("CONTEXT_KIT_LOCAL_RAG_HOME"), h.Env("CONTEXT_KIT_DATA"), h.Env("PRODUCTIVITY_SKILLS_DATA")); dir != "" {
		return disk.ExpandHome(dir, h.UserHome)
	}
	plugins := filepath.Join(h.UserHome, ".claude", "plugins", "data")
	parents := []string{plugins}
	if own := h.Env("CLAUDE_PLUGIN_DATA"); own != "" {
		parents = []string{filepath.Dir(filepath.Clean(disk.ExpandHome(own, h.UserHome))), plugins}
	}
	for _, parent := range parents {
		for _, name := range []string{"indexkit", "local-rag"} {
			if dir := filepath.Join(parent, name); isFolder(filepath.Join(dir, "venv")) || isFile(filepath.Join(dir, "pyproject.sha")) {
				return dir
			}
		}
	}
	return filepath.Join(plugins, "indexkit")
}

// IndexPaths says where a provider keeps a project's index.
type IndexPaths struct {
	StorePath string `json:"store_path,omitempty"`
	// PalacePath repeats StorePath for MemPalace.
	PalacePath string `json:"palace_path,omitempty"`
}

func (p Project) indexDir() string {
	return p.path(filepath.Join(ProvidersFolder, p.Provider.name), p.Provider.folder)
}

func (p Project) indexPaths() IndexPaths {
	paths := IndexPaths{StorePath: p.indexDir()}
	if p.Provider == memPalace {
		paths.PalacePath = paths.StorePath
	}
	return paths
}

func (p Project) executable() (string, error) {
	for _, variable := range p.Provider.overrides {
		path := disk.ExpandHome(p.Env(variable), p.UserHome)
		if path == "" {
			continue
		}
		if !filepath.IsAbs(path) {
			return "", fmt.Errorf("%s must be an absolute path", variable)
		}
		if _, err := exec.LookPath(path); err != nil {
			return "", fmt.Errorf("%s is not runnable: %s", variable, path)
		}
		return path, nil
	}
	for _, program := range p.Provider.programs {
		if path, err := exec.LookPath(program); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is not installed: put it on PATH, or set %s", p.Provider.programs[0], p.Provider.overrides[0])
}

// How long a provider may take.
const (
	probeTimeout  = 20 * time.Second
	searchTimeout = 2 * time.Minute
	indexTimeout  = 5 * time.Minute
)

// runProvider runs the provider on the index in dir.
func (p Project) runProvider(ctx context.Context, timeout time.Duration, dir string, args ...string) (output, error) {
	program, err := p.executable()
	if err != nil {
		return output{}, err
	}
	out, err := run(ctx, timeout, append(os.Environ(), p.Provider.env(p.Home, dir)...), program, args...)
	if err != nil {
		err = fmt.Errorf("%s %w", p.Provider, err)
	}
	return out, err
}

func (p Project) providerVersion(ctx context.Context) (string, error) {
	out, err := p.runProvider(ctx, probeTimeout, p.indexDir(), "--version")
	return strings.TrimSpace(out.stdout), err
}
