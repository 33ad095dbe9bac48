// Package contextkit owns the memory that sluice shares with context-kit, in
// that tool's own files: records and their states, handoffs, hook payloads,
// search providers, and the binding of an agent's session to a project.
//
// A record is written once and never changed; events beside it change its state.
// Nothing with a detected credential is written. Files from elsewhere may hold
// one, so the caller masks the reports and errors that it shows.
package contextkit

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/redact"
)

// The folders of a memory home. All but the last hold a folder for each project.
const (
	recordsFolder  = "records"
	statesFolder   = "states"
	handoffsFolder = "handoffs"
	receiptsFolder = "receipts"
	pendingFolder  = "pending-hooks"
	bindingsFolder = "session-bindings"
)

// ProvidersFolder holds the providers' indexes, in their own formats. Git is told to ignore it.
const ProvidersFolder = "providers"

// DefaultHome is where context-kit keeps memory.
const DefaultHome = "~/.local/share/context-kit/memory"

// Environment looks up a variable, as [os.Getenv] does.
type Environment func(name string) string

// Setting returns one of context-kit's settings, such as PROJECT, from its own
// variable or else from the option of its Claude Code plugin.
func (env Environment) Setting(name string) string {
	return strings.TrimSpace(cmp.Or(env("CONTEXT_KIT_MEMORY_"+name), env("CLAUDE_PLUGIN_OPTION_"+name)))
}

// Home returns the memory home that a variable names, if one does.
func (env Environment) Home() string {
	return cmp.Or(env("CONTEXT_KIT_MEMORY_HOME"), env("CLAUDE_PLUGIN_OPTION_MEMORY_HOME"))
}

// IsOn reports whether a setting is switched on.
func (env Environment) IsOn(name string) bool {
	switch strings.ToLower(env.Setting(name)) {
	case "1", "true", "yes", "on":
		return true
	}
	return false
}

// Home is a folder of memory, which need not exist until it is written. Every
// field is required.
type Home struct {
	Dir string
	// UserHome is the folder that ~ stands for.
	UserHome string
	Env      Environment
	Now      func() time.Time
	Scanner  *redact.Scanner
}

// HasRecords reports whether a record was ever captured in the folder dir.
func HasRecords(dir string) bool { return isFolder(filepath.Join(dir, recordsFolder)) }

// Project is one repository's memory.
type Project struct {
	Home
	// Name is owner/name as it was typed, and Key names its folders.
	Name, Key string
	// Provider searches the records. Without one, they are searched by their words.
	Provider *Provider
}

// Project returns the memory of the repository owner/name.
func (h Home) Project(name string, provider *Provider) (Project, error) {
	switch {
	case name == "":
		return Project{}, errors.New("no project is configured: pass --project or set CONTEXT_KIT_MEMORY_PROJECT to owner/name")
	case !anchor.PlainRepository(name):
		return Project{}, fmt.Errorf("memory belongs to a project of the form owner/name, which %q is not", name)
	}
	return Project{h, name, store.ProjectKey(name), provider}, nil
}

// path names something in the project's part of one of the home's folders.
func (p Project) path(folder string, names ...string) string {
	return filepath.Join(p.Dir, folder, p.Key, filepath.Join(names...))
}

// owns reports an error unless a record or handoff is about this project.
func (p Project) owns(repository string) error {
	if repository != p.Name {
		return fmt.Errorf("the repository %q does not match the project %q", repository, p.Name)
	}
	return nil
}

func (h Home) timestamp() string { return h.Now().UTC().Format("2006-01-02T15:04:05.000000-07:00") }

// refuseCredentials reports an error, which names no value, if a file's text holds a credential.
func (h Home) refuseCredentials(text string) error {
	// Cleaning joins a credential that an invisible character splits, but also drops text.
	_, findings, err := h.Scanner.Redact(redact.Clean(text), text)
	if err == nil && len(findings) > 0 {
		err = fmt.Errorf("line %d holds a credential (%s), so it cannot be stored", findings[0].Line, findings[0].Rule)
	}
	return err
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
