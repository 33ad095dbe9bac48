// Package agent owns what sluice knows about each coding agent: where it keeps
// its logs, which instruction files it loads, and where its hooks, MCP servers
// and skills are configured. Each agent is one row of a table.
//
// Paths in a row use forward slashes. A project path is relative to the root of
// a repository. A user path is relative to the agent's home or, if it starts
// with "~/", to the user's; [Agent.UserPath] resolves it.
package agent

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// Agent is one row of the table. Callers must not change it.
type Agent struct {
	// Name is the agent's name in flags, settings and stored files. It is also the
	// name of its log format, and of its command.
	Name string
	// Title is its name in a sentence.
	Title string
	// HomeVariable moves the agent's home from HomeFolder, which is in the user's.
	HomeVariable, HomeFolder string

	Logs         Logs
	Instructions Instructions
	Hooks        Hooks
	MCP          MCP
	Skills       Skills
	Headless     Headless
}

// Logs describes an agent's session logs.
type Logs struct {
	// Folders are user paths.
	Folders []string
	// CaptureFormat names the format of the agent's one-turn capture files, if it
	// has any. CaptureFolder holds them, relative to the working directory.
	CaptureFormat, CaptureFolder string
	// Producer names the program for a log or capture that does not.
	Producer string
	// Headerless says that a log names its session only in its messages, so one
	// that names none is empty, not damaged.
	Headerless bool
	// Rewritten says that the agent can take turns off the end of a log.
	Rewritten bool
	// KeptDays is how long the agent keeps a log by default. Zero means forever.
	KeptDays int
}

// Hooks describes where an agent reads hooks, and what a hook may print.
type Hooks struct {
	// User is a user path. With a "*", the agent reads every file that matches.
	User string
	// Output is the one shape in which the agent takes context from a hook.
	Output HookOutput
	// MaxContext is how many characters of that context arrive whole.
	MaxContext int
	// NeedsReview says that a hook runs only once the person has trusted it, after each edit.
	NeedsReview bool
}

// HookOutput is a JSON shape for a hook's output. No shape works in every agent.
type HookOutput uint8

// The shapes.
const (
	// TopLevelContext is {"additionalContext": …}.
	TopLevelContext HookOutput = iota + 1
	// HookSpecificContext is {"hookSpecificOutput": {"hookEventName": …, "additionalContext": …}}.
	HookSpecificContext
)

// MCP describes where an agent's MCP servers are registered.
type MCP struct {
	// User is the user path of a JSON or TOML file, as its extension says.
	User string
	// Key is the object or table that holds the servers by name.
	Key string
	// InheritsEnvironment is false where a server gets only a short list of variables.
	InheritsEnvironment bool
}

// Skills lists the folders that hold one folder for each skill.
type Skills struct {
	User, Project []string
	// MaxDescription is the longest description that is sure to arrive whole.
	// Zero means that the model is sent no description.
	MaxDescription int
}

// All returns every agent.
func All() []*Agent { return slices.Clone(table) }

// Names returns every agent's name.
func Names() []string {
	names := make([]string, len(table))
	for i, a := range table {
		names[i] = a.Name
	}
	return names
}

// Lookup finds an agent by its name, in any case.
func Lookup(name string) (*Agent, bool) {
	name = strings.TrimSpace(name)
	return find(func(a *Agent) bool { return strings.EqualFold(a.Name, name) })
}

// ForFormat finds the agent whose logs or captures have a format.
func ForFormat(format string) (*Agent, bool) {
	return find(func(a *Agent) bool { return format != "" && (a.Name == format || a.Logs.CaptureFormat == format) })
}

func find(match func(*Agent) bool) (*Agent, bool) {
	if i := slices.IndexFunc(table, match); i >= 0 {
		return table[i], true
	}
	return nil, false
}

// Home returns the agent's home, for a user with that home and environment.
func (a *Agent) Home(userHome string, getenv func(string) string) string {
	return cmp.Or(getenv(a.HomeVariable), filepath.Join(userHome, a.HomeFolder))
}

// UserPath resolves one of the row's user paths.
func (a *Agent) UserPath(path, userHome string, getenv func(string) string) string {
	rest, inUserHome := strings.CutPrefix(path, "~/")
	// A file that is named after the agent's home, such as ~/.claude.json, moves into it.
	moved := strings.HasPrefix(rest, a.HomeFolder) && getenv(a.HomeVariable) != ""
	if inUserHome && !moved {
		return filepath.Join(userHome, filepath.FromSlash(rest))
	}
	return filepath.Join(a.Home(userHome, getenv), filepath.FromSlash(rest))
}

// LogFolders returns the folders of the agent's logs, whether or not they exist.
func (a *Agent) LogFolders(userHome string, getenv func(string) string) []string {
	folders := make([]string, len(a.Logs.Folders))
	for i, folder := range a.Logs.Folders {
		folders[i] = a.UserPath(folder, userHome, getenv)
	}
	return folders
}

// InputFolders returns [Agent.LogFolders] and the folder of its captures, if it has one.
func (a *Agent) InputFolders(userHome string, getenv func(string) string) []string {
	folders := a.LogFolders(userHome, getenv)
	if a.Logs.CaptureFolder != "" {
		folders = append(folders, a.Logs.CaptureFolder)
	}
	return folders
}
