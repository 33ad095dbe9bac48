// Package connect adds sluice's hooks and MCP server to an agent's own settings,
// and takes them out again. It edits those files in place: every other setting,
// comment and space stays as it was.
package connect

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/sluice/sluice/internal/agent"
	"github.com/sluice/sluice/internal/disk"
)

// serverName is the name under which the MCP server is registered.
const serverName = "sluice"

// Machine says where agents keep their settings.
type Machine struct {
	UserHome string
	Getenv   func(string) string
}

// Connection is what an agent is set up to run. The zero value is none.
type Connection struct {
	// Program is the path of sluice, and Store that of the store.
	Program, Store string
	// Mine says that a session is mined when it ends or compacts.
	Mine bool
	// Context is the folder of a context repo to load at the start, if any.
	// Tier is the highest that the agent may read, or empty for the default.
	Context, Tier string
}

// Change is one file's new content. Before is nil for a new file, and After for one that goes.
type Change struct {
	Path          string
	Before, After []byte
}

func (m Machine) hooksFile(a *agent.Agent) string {
	return a.UserPath(strings.Replace(a.Hooks.User, "*", serverName, 1), m.UserHome, m.Getenv)
}

func (m Machine) serversFile(a *agent.Agent) string {
	return a.UserPath(a.MCP.User, m.UserHome, m.Getenv)
}

// Plan returns the changes that leave an agent with exactly this connection.
func (m Machine) Plan(a *agent.Agent, c Connection) ([]Change, error) {
	commands, err := c.hooks(a)
	if err != nil {
		return nil, err
	}
	hooks, err := planFile(m.hooksFile(a), func(text string) (string, error) {
		return editJSON(text, func(d *document) error { return d.setHooks(commands) })
	})
	if err != nil {
		return nil, err
	}
	servers, err := planFile(m.serversFile(a), func(text string) (string, error) {
		if filepath.Ext(a.MCP.User) == ".toml" {
			return setTOMLServer(text, a.MCP.Key, c.server(a))
		}
		return editJSON(text, func(d *document) error { return d.setServer(a.MCP.Key, c.server(a)) })
	})
	return append(hooks, servers...), err
}

const byteOrderMark = "\ufeff"

// planFile returns the change that edit makes to a file, if it makes one. The edit
// writes LF line ends, and returns "" if the file has no setting left.
func planFile(path string, edit func(string) (string, error)) ([]Change, error) {
	before, err := readSettings(path)
	if err != nil {
		return nil, err
	}
	text, hasMark := strings.CutPrefix(string(before), byteOrderMark)
	lineEnd := "\n"
	if n := strings.Count(text, "\r\n"); n > 0 && n == strings.Count(text, "\n") {
		lineEnd = "\r\n"
	}
	text = strings.ReplaceAll(text, lineEnd, "\n")
	after, err := edit(text)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", path, err)
	case after == text:
		return nil, nil
	case after == "":
		return []Change{{path, before, nil}}, nil
	case hasMark:
		after = byteOrderMark + after
	}
	return []Change{{path, before, []byte(strings.ReplaceAll(after, "\n", lineEnd))}}, nil
}

// readSettings returns nil for a file that does not exist.
func readSettings(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("cannot read %s: %w", path, disk.Cause(err))
	case bytes.IndexByte(data, 0) >= 0:
		return nil, fmt.Errorf("%s is saved as UTF-16, which no agent reads; save it as UTF-8", path)
	}
	return data, nil
}

// Apply writes the file, keeping its permissions. It refuses one that has changed
// since it was planned, as a running agent's settings can.
func (c Change) Apply() error {
	now, err := readSettings(c.Path)
	if err != nil {
		return err
	}
	if !bytes.Equal(now, c.Before) {
		return fmt.Errorf("%s changed while sluice was editing it; run the command again", c.Path)
	}
	mode := fs.FileMode(0o600)
	if info, err := os.Stat(c.Path); err == nil {
		mode = info.Mode().Perm()
	}
	_, notLink := os.Readlink(c.Path)
	switch {
	case c.After != nil:
		if err = os.MkdirAll(filepath.Dir(c.Path), 0o700); err == nil {
			err = disk.Replace(c.Path, c.After, mode)
		}
	case notLink != nil:
		err = os.Remove(c.Path)
	case filepath.Ext(c.Path) == ".json":
		// A link into the person's dotfiles stays, and its target must stay valid.
		err = disk.Replace(c.Path, []byte("{}\n"), mode)
	default:
		err = disk.Replace(c.Path, nil, mode)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", c.Path, disk.Cause(err))
	}
	return nil
}
