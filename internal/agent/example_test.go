package agent_test

import (
	"fmt"
	"testing/fstest"

	"github.com/sluice/sluice/internal/agent"
)

func ExampleAgent_Load() {
	repo := agent.Repository{
		FS:      fstest.MapFS{"CLAUDE.md": {Data: []byte("Be brief.\n")}},
		Planned: map[string][]byte{"AGENTS.md": []byte("Use pnpm.\n")},
	}
	for _, a := range []*agent.Agent{agent.Claude, agent.Codex} {
		file, _ := a.Load(repo, ".").Find("AGENTS.md")
		fmt.Println(a.Name, file.Loaded, file.Size, file.Cause == "")
	}
	// Output:
	// claude 0 10 false
	// codex 10 10 true
}
