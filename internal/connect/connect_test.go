package connect_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sluice/sluice/internal/agent"
	"github.com/sluice/sluice/internal/connect"
)

func machine(home string) connect.Machine {
	return connect.Machine{UserHome: home, Getenv: func(string) string { return "" }}
}

func Example() {
	changes, _ := machine("/nowhere").Plan(agent.Codex, connect.Connection{Program: "/bin/sluice", Store: "/my store"})
	for _, c := range changes {
		fmt.Print(string(c.After))
	}
	// Output:
	// {
	//   "hooks": {
	//     "SessionStart": [
	//       {
	//         "hooks": [
	//           {
	//             "type": "command",
	//             "command": "/bin/sluice hook start --agent codex --home '/my store' || exit 0",
	//             "timeout": 10
	//           }
	//         ]
	//       }
	//     ]
	//   }
	// }
	// [mcp_servers.sluice]
	// command = '/bin/sluice'
	// args = ['mcp', '--home', '/my store']
	// env_vars = ['XDG_CACHE_HOME']
}

type fataler interface{ Fatal(...any) }

func write(t fataler, path, content string) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func apply(t fataler, m connect.Machine, a *agent.Agent, c connect.Connection) int {
	changes, err := m.Plan(a, c)
	if err != nil {
		t.Fatal(err)
	}
	for _, change := range changes {
		if err := change.Apply(); err != nil {
			t.Fatal(err)
		}
	}
	return len(changes)
}

var (
	hookFiles = []string{
		`{"model":"x"}`,
		"{\r\n  \"a\": 1,\n  \"b\": 2\r\n}\n",
		"\ufeff{\r\n\t\"hooks\": {\r\n\t\t\"Stop\": []\r\n\t}\r\n}\r\n",
		"{\n    \"hooks\": {\n        \"SessionStart\": [\n            {\"matcher\": \"x\", \"hooks\": [{\"type\": \"command\", \"command\": \"sluice rules\"}]}\n        ]\n    },\n    \"n\": 1e400\n}\n",
	}
	tomlFiles = []string{
		"model = 'x'\n",
		"a = 1\nb = 2\r\n",
		"# mine\r\n[mcp_servers.other]\r\ncommand = 'x' # why\r\n\r\n",
		"[mcp_servers.sluice-2]\ncommand = 'x'\n\n[projects.'/a b']\ntrust_level = 'trusted'\n",
	}
)

func TestRemovingRestoresEveryByte(t *testing.T) {
	tempDir := t.TempDir
	rapid.Check(t, func(t *rapid.T) {
		home := tempDir()
		m, files := machine(home), map[string]string{
			filepath.Join(home, ".codex", "hooks.json"):  rapid.SampledFrom(hookFiles).Draw(t, "hooks"),
			filepath.Join(home, ".codex", "config.toml"): rapid.SampledFrom(tomlFiles).Draw(t, "config"),
			filepath.Join(home, ".claude.json"):          rapid.SampledFrom(hookFiles).Draw(t, "servers"),
		}
		for path, content := range files {
			write(t, path, content)
		}
		a, path := rapid.SampledFrom(agent.All()).Draw(t, "agent"), rapid.StringMatching(`/[a-zé '"$\\;*~&<{,}]{0,6}`)
		for range rapid.IntRange(1, 3).Draw(t, "connections") {
			c := connect.Connection{
				Program: path.Draw(t, "program"), Store: path.Draw(t, "store"), Mine: rapid.Bool().Draw(t, "mine"),
				Tier: rapid.SampledFrom([]string{"", "work"}).Draw(t, "tier"),
			}
			apply(t, m, a, c)
			if got, err := m.Current(a); got != c || err != nil || apply(t, m, a, c) > 0 {
				t.Fatalf("connecting %+v left %+v, %v, or more to change", c, got, err)
			}
			servers, _ := os.ReadFile(filepath.Join(home, ".claude.json"))
			if json.Valid([]byte(files[filepath.Join(home, ".claude.json")])) && !json.Valid(servers) {
				t.Fatalf("no longer JSON: %s", servers)
			}
		}
		apply(t, m, a, connect.Connection{})
		_ = filepath.WalkDir(home, func(path string, d os.DirEntry, _ error) error {
			if got, _ := os.ReadFile(path); !d.IsDir() && (string(got) != files[path] || files[path] == "") {
				t.Fatalf("%s holds %q, want %q", path, got, files[path])
			}
			delete(files, path)
			return nil
		})
		if len(files) > 0 {
			t.Fatalf("these are gone: %v", files)
		}
	})
}

func TestTablesThatTheAgentAddedLaterStay(t *testing.T) {
	home := t.TempDir()
	config := filepath.Join(home, ".codex", "config.toml")
	write(t, config, "model = 'x'\n\n[mcp_servers.sluice]\ncommand = 'sluice'\nargs = [\n 'mcp',\n]\n\n[mcp_servers.sluice.env]\nA = 'b'\n\n# trusted\n[projects.a]\n")
	apply(t, machine(home), agent.Codex, connect.Connection{})
	if got, _ := os.ReadFile(config); string(got) != "model = 'x'\n\n# trusted\n[projects.a]\n" {
		t.Errorf("the file holds %q", got)
	}
}

func TestConnectingAgainKeepsWhatThePersonAddedToTheServer(t *testing.T) {
	for _, c := range []struct {
		agent              *agent.Agent
		file, before, want string
	}{
		{
			agent.Claude, ".claude.json",
			`{"mcpServers": {"sluice": {"command": "sluice", "args": ["mcp", "--tier", "public", "--home=/old"], "env": {"A": "b"}}}}`,
			`{"mcpServers": {"sluice": {"command": "/bin/sluice", "args": ["mcp","--home","/new","--tier","public"], "env": {"A": "b"}}}}`,
		},
		{
			agent.Codex, ".codex/config.toml",
			"[mcp_servers.sluice]\ncommand = '/old/s'\nargs = ['mcp', '--home', '/old', '--turns']\nenv_vars = ['B']\n[mcp_servers.sluice.env]\nA = 'b'\n",
			"[mcp_servers.sluice]\ncommand = '/bin/sluice'\nargs = ['mcp', '--home', '/new', '--turns']\nenv = {A = 'b'}\nenv_vars = ['B']\n",
		},
	} {
		home := t.TempDir()
		write(t, filepath.Join(home, c.file), c.before)
		apply(t, machine(home), c.agent, connect.Connection{Program: "/bin/sluice", Store: "/new"})
		if got, _ := os.ReadFile(filepath.Join(home, c.file)); string(got) != c.want {
			t.Errorf("%s holds %s", c.file, got)
		}
	}
}

func TestSettingsThatCannotBeEditedAreRefused(t *testing.T) {
	for _, c := range []struct{ file, content, want string }{
		{"hooks.json", "{\n\"key\": hunter2}", "hooks.json: line 2: not valid JSON"},
		{"hooks.json", "// mine\n{}", "line 1: not valid JSON, which has no comment"},
		{"hooks.json", "[]", "not a JSON object"},
		{"hooks.json", `{"hooks": []}`, `"hooks" is not of the form {}`},
		{"hooks.json", "\xff\xfe{\x00}\x00", "UTF-16"},
		{"config.toml", "\nmodel = ", "config.toml: line 2"},
		{"config.toml", "mcp_servers = { a = { command = 'x' } }\n", "sluice cannot edit it"},
		{"config.toml", "[mcp_servers.sluice]\ncommand = 'docker'\nargs = ['mcp', 'gateway']\n", "another MCP server is named sluice"},
		{"config.toml", "[mcp_servers.sluice]\nurl = 'x'\n", "another MCP server is named sluice"},
	} {
		home := t.TempDir()
		write(t, filepath.Join(home, ".codex", c.file), c.content)
		_, err := machine(home).Plan(agent.Codex, connect.Connection{Program: "/bin/sluice", Store: "/store"})
		if !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%q gave %v, want %s", c.content, err, c.want)
		}
	}
}

func TestAFileThatChangedMeanwhileIsLeftAlone(t *testing.T) {
	changes, err := machine(t.TempDir()).Plan(agent.Claude, connect.Connection{Program: "/bin/sluice", Store: "/store"})
	if err != nil {
		t.Fatal(err)
	}
	write(t, changes[0].Path, `{"model":"x"}`)
	if err := changes[0].Apply(); err == nil {
		t.Error("the agent's own change was overwritten")
	}
}
