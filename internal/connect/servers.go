package connect

import (
	"bytes"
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

// setJSONServer registers the wanted server in the object named key or, for nil, removes sluice's.
func setJSONServer(text []byte, key string, wanted *server) ([]byte, error) {
	return editJSON(text, func(root node) error {
		servers := root.member(key)
		if entry := servers.member(serverName); entry.Value != nil {
			var existing server
			_ = json.Unmarshal(entry.Pack(), &existing) // an entry of another shape is not ours
			if keep, err := keeps(existing, wanted); keep {
				return err
			}
			if servers.deleteMember(serverName); wanted == nil {
				root.deleteIfEmpty(key)
			}
		}
		if wanted == nil {
			return nil
		}
		servers, err := root.ensure(key, "{}")
		if err == nil {
			servers.add(serverName, marshal(wanted))
		}
		return err
	})
}

// keeps reports whether an existing entry named after sluice is to be left alone, and if that is an error.
func keeps(existing server, wanted *server) (bool, error) {
	if !existing.isOurs() && wanted != nil {
		return true, errOtherServer
	}
	return !existing.isOurs() || existing.satisfies(wanted), nil
}

// setTOMLServer is setJSONServer for TOML. No library edits TOML and keeps its
// comments, so this cuts and appends whole tables, and parses the result to check it.
func setTOMLServer(text []byte, key string, wanted *server) ([]byte, error) {
	existing, err := tomlServer(text, key)
	if err != nil {
		return nil, err
	}
	if existing != nil {
		if keep, err := keeps(*existing, wanted); keep {
			return text, err
		}
		text = cutTables(text, key)
	}
	if wanted != nil {
		table, _ := toml.Marshal(wanted) // strings always encode
		if len(text) > 0 {
			text = append(text, '\n')
		}
		text = append(fmt.Appendf(text, "[%s.%s]\n", key, serverName), table...)
	}
	if now, err := tomlServer(text, key); err != nil || (now == nil) != (wanted == nil) {
		return nil, fmt.Errorf("%s is not written as one [%[1]s.NAME] table for each server, so sluice cannot edit it", key)
	}
	return text, nil
}

// tomlServer returns the server that is named after sluice, or nil.
func tomlServer(text []byte, key string) (*server, error) {
	var document map[string]any
	err := toml.Unmarshal(text, &document)
	if at, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := at.Position()
		return nil, fmt.Errorf("line %d: %w", line, err)
	}
	servers, _ := document[key].(map[string]any)
	entry, found := servers[serverName]
	if !found {
		return nil, err
	}
	var s server
	_ = json.Unmarshal(marshal(entry), &s) // an entry of another shape is not ours
	return &s, nil
}

// cutTables removes sluice's table and those below it, each with the line break
// before it. Comments before the next table are that table's.
func cutTables(text []byte, key string) []byte {
	ours := regexp.MustCompile(`^\s*\[\s*` + key + `\s*\.\s*["']?` + serverName + `["']?\s*[.\]]`)
	var kept, between []byte
	inside := false
	for line := range bytes.Lines(text) {
		switch trimmed := bytes.TrimSpace(line); {
		case ours.Match(line):
			if !inside {
				kept = bytes.TrimSuffix(kept, []byte("\n"))
				if len(kept) > 0 && !bytes.HasSuffix(kept, []byte("\n")) {
					kept = append(kept, '\n')
				}
			}
			inside, between = true, nil
		case !inside:
			kept = append(kept, line...)
		case len(trimmed) == 0 || trimmed[0] == '#':
			between = append(between, line...)
		case trimmed[0] == '[':
			kept, inside, between = slices.Concat(kept, between, line), false, nil
		default:
			between = nil
		}
	}
	return append(kept, between...)
}

// AwaitsTrust reports whether an agent that runs only reviewed hooks has yet to
// be told to trust sluice's start hook. It cannot tell that one was edited since.
func (m Machine) AwaitsTrust(a *agent.Agent) bool {
	if !a.Hooks.NeedsReview {
		return false
	}
	var config struct {
		Hooks struct{ State map[string]struct{} }
	}
	settings, _ := readSettings(a.UserPath(a.MCP.User, m.UserHome, m.Getenv)) // what cannot be read trusts nothing
	_ = toml.Unmarshal(settings, &config)
	hooks, _ := readSettings(m.hooksFile(a))
	commands, _ := hookCommands(hooks)
	for key := range config.Hooks.State {
		// The key is the file, the event and the hook's place.
		if len(commands) > 0 && strings.HasSuffix(key, filepath.Base(m.hooksFile(a))+":session_start:"+commands[0].place) {
			return false
		}
	}
	return true
}
