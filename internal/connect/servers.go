package connect

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/sluice/sluice/internal/agent"
)

// server is an MCP server's entry in an agent's settings.
type server struct {
	Type    string   `json:"type" toml:"-"`
	Command string   `json:"command" toml:"command"`
	Args    []string `json:"args" toml:"args"`
	// EnvVars names the variables to pass on, where the agent passes few.
	EnvVars []string `json:"-" toml:"env_vars,omitempty"`
}

func (c Connection) server(a *agent.Agent) *server {
	if c.Program == "" {
		return nil
	}
	s := &server{Type: "stdio", Command: c.Program, Args: []string{"mcp", "--home", c.Store}}
	if c.Tier != "" {
		s.Args = append(s.Args, "--tier", c.Tier)
	}
	if !a.MCP.InheritsEnvironment {
		// The server must use the caches that `forget` deletes.
		s.EnvVars = []string{"XDG_CACHE_HOME"}
	}
	return s
}

// reconcile reports whether an existing entry named after sluice must change. It
// adds to the wanted one, if any, the flags that the person gave the existing one.
func reconcile(entry string, wanted *server) (change bool, err error) {
	var old server
	_ = json.Unmarshal([]byte(entry), &old) // an entry of another shape is not ours
	words := append([]string{old.Command}, old.Args...)
	verb := slices.Index(words, "mcp")
	ours := verb > 0 && (strings.HasPrefix(filepath.Base(words[verb-1]), serverName) || verb == 1 && slices.Index(words, "--home") == 2)
	switch {
	case wanted == nil:
		return ours, nil
	case !ours:
		return false, fmt.Errorf("another MCP server is named %s; rename it", serverName)
	}
	own := wanted.Args
	for i := verb + 1; i < len(words); i++ {
		if flag, _, hasValue := strings.Cut(words[i], "="); !strings.HasPrefix(flag, "--") || !slices.Contains(own, flag) {
			wanted.Args = append(wanted.Args, words[i])
		} else if !hasValue {
			i++
		}
	}
	return old.Command != wanted.Command || !slices.Equal(old.Args, wanted.Args), nil
}

// setServer registers the wanted server in the object named key or, for nil, removes sluice's.
func (d *document) setServer(key string, wanted *server) error {
	entry := d.at(key, serverName)
	if !entry.Exists() && wanted != nil {
		return d.add([]string{key}, serverName, marshal(wanted))
	}
	switch change, err := reconcile(entry.Raw, wanted); {
	case !change:
		return err
	case wanted == nil:
		d.remove(entry)
	default:
		d.text = entry.Member("args").Replace(d.text, d.layOut(marshal(wanted.Args), entry))
		if command := d.at(key, serverName, "command"); command.Exists() {
			d.text = command.Replace(d.text, marshal(wanted.Command))
		}
	}
	return nil
}

// setTOMLServer is [document.setServer] for TOML. No library edits TOML and keeps its
// comments, so this cuts and appends whole tables, and parses the result to check it.
func setTOMLServer(text, key string, wanted *server) (string, error) {
	entry, err := tomlServer(text, key)
	if err != nil {
		return "", err
	}
	if entry != nil {
		if change, err := reconcile(marshal(entry), wanted); !change {
			return text, err
		}
		text = cutTables(text, key)
	}
	if wanted != nil {
		if text != "" {
			text += "\n"
		}
		text += fmt.Sprintf("[%s.%s]\n%s", key, serverName, tomlTable(entry, wanted))
	}
	if now, err := tomlServer(text, key); err != nil || (now == nil) != (wanted == nil) {
		return "", fmt.Errorf("%s is not written as one [%[1]s.NAME] table for each server, so sluice cannot edit it", key)
	}
	return text, nil
}

// tomlTable spells the wanted server, with the other settings of the entry that it replaces.
func tomlTable(entry map[string]any, wanted *server) string {
	var table strings.Builder
	encoder := toml.NewEncoder(&table).SetTablesInline(true)
	delete(entry, "command")
	delete(entry, "args")
	if entry["env_vars"] != nil {
		wanted.EnvVars = nil
	}
	_ = cmp.Or(encoder.Encode(wanted), encoder.Encode(entry)) // strings, and what was decoded, always encode
	return table.String()
}

// tomlServer returns the settings of the server that is named after sluice, or nil.
func tomlServer(text, key string) (map[string]any, error) {
	var settings map[string]any
	err := toml.Unmarshal([]byte(text), &settings)
	if at, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := at.Position()
		return nil, fmt.Errorf("line %d: %w", line, err)
	}
	servers, _ := settings[key].(map[string]any)
	entry, _ := servers[serverName].(map[string]any)
	return entry, err
}

// cutTables removes sluice's table and those below it, each with the blank line
// before it. Comments before the next table are that table's.
func cutTables(text, key string) string {
	ours := regexp.MustCompile(`^\s*\[\s*` + key + `\s*\.\s*["']?` + serverName + `["']?\s*[.\]]`)
	kept, between, inside := "", "", false
	for line := range strings.Lines(text) {
		switch trimmed := strings.TrimSpace(line); {
		case ours.MatchString(line):
			if !inside && (kept == "\n" || strings.HasSuffix(kept, "\n\n")) {
				kept = kept[:len(kept)-1]
			}
			inside, between = true, ""
		case !inside:
			kept += line
		case trimmed == "" || trimmed[0] == '#':
			between += line
		case trimmed[0] == '[':
			kept, inside, between = kept+between+line, false, ""
		default:
			between = ""
		}
	}
	return kept + between
}
