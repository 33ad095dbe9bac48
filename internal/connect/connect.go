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

// Plan returns the changes that leave an agent with exactly this connection.
func (m Machine) Plan(a *agent.Agent, c Connection) ([]Change, error) {
	hooks, err := c.hooks(a)
	if err != nil {
		return nil, err
	}
	servers := a.UserPath(a.MCP.User, m.UserHome, m.Getenv)
	setServer := setJSONServer
	if filepath.Ext(servers) == ".toml" {
		setServer = setTOMLServer
	}
	first, err := planFile(m.hooksFile(a), func(text []byte) ([]byte, error) { return setHooks(text, hooks) })
	if err != nil {
		return nil, err
	}
	second, err := planFile(servers, func(text []byte) ([]byte, error) { return setServer(text, a.MCP.Key, c.server(a)) })
	return append(first, second...), err
}

var byteOrderMark = []byte("\ufeff")

// planFile returns the change that edit makes to a file, if it makes one. The
// edit sees LF line ends, and returns nothing if the file has no setting left.
func planFile(path string, edit func([]byte) ([]byte, error)) ([]Change, error) {
	before, err := readSettings(path)
	if err != nil {
		return nil, err
	}
	text, hasMark := bytes.CutPrefix(before, byteOrderMark)
	crlf := bytes.Contains(text, []byte("\r\n"))
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	after, err := edit(bytes.Clone(text))
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", path, err)
	case bytes.Equal(text, after):
		return nil, nil
	case len(after) == 0:
		return []Change{{path, before, nil}}, nil
	case crlf:
		after = bytes.ReplaceAll(after, []byte("\n"), []byte("\r\n"))
	}
	if hasMark {
		after = append(bytes.Clone(byteOrderMark), after...)
	}
	return []Change{{path, before, after}}, nil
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
