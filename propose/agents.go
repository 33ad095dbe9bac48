package propose

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sluice/sluice/ingest"
	"github.com/sluice/sluice/internal/agent"
)

// ErrUnknownAgent reports a name in Options.Agents, or in the settings, that is no agent's.
var ErrUnknownAgent = errors.New("is not an agent that sluice reads")

func agentsNamed(names []string) ([]*agent.Agent, error) {
	var agents []*agent.Agent
	for _, name := range names {
		switch a, ok := agent.Lookup(strings.ToLower(strings.TrimSpace(name))); {
		case ok:
			agents = append(agents, a)
		case strings.EqualFold(strings.TrimSpace(name), "all"):
			agents = append(agents, agent.All()...)
		default:
			return nil, fmt.Errorf("%q %w", name, ErrUnknownAgent)
		}
	}
	return agents, nil
}

// findAgentLogs lists the files in the chosen agents' own folders.
func (b *batch) findAgentLogs() ([]ingest.File, Search, error) {
	folders, hasLogs := map[*agent.Agent][]string{}, map[*agent.Agent]bool{}
	for _, a := range agent.All() {
		for _, dir := range a.InputFolders(b.UserHome, b.Getenv) {
			dir, err := filepath.Abs(dir)
			if err != nil {
				return nil, Search{}, err
			}
			folders[a], hasLogs[a] = append(folders[a], dir), hasLogs[a] || holdsLog(dir)
		}
	}
	// A job that has been reading Copilot must not start on another agent's logs unasked.
	chosen := b.agents
	if len(chosen) == 0 && (hasLogs[agent.Copilot] || b.stored.hasAgent(agent.Copilot.Name)) {
		chosen = []*agent.Agent{agent.Copilot}
	}

	var search Search
	for _, a := range agent.All() {
		if len(chosen) == 0 || slices.Contains(chosen, a) {
			search.Folders = append(search.Folders, folders[a]...)
		} else if hasLogs[a] {
			search.UnreadAgents = append(search.UnreadAgents, a.Name)
		}
	}
	files, err := ingest.Find(slices.DeleteFunc(slices.Clone(search.Folders), isAbsent)...)
	for i := 0; err == nil && i < len(search.Folders); i++ {
		err = b.scanner.Mask(&search.Folders[i])
	}
	return files, search, err
}

// holdsLog counts what cannot be read as a log, so that the fault is reported.
func holdsLog(dir string) bool {
	files, _ := ingest.Find(dir) // fails only if there is no such folder
	return slices.ContainsFunc(files, func(f ingest.File) bool { return f.Expected })
}

func isAbsent(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}
