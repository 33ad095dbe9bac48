package connect

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tailscale/hujson"
)

// hookGroup is one element of an event's list, in the shape that all agents read.
type hookGroup struct {
	Hooks []hookEntry `json:"hooks"`
}

type hookEntry struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	// Timeout is in seconds.
	Timeout int `json:"timeout"`
}

func newHookGroup(event, command string) hookGroup {
	timeout := 10
	if event == sessionEnd {
		timeout = 3 // the most that Codex allows
	}
	return hookGroup{[]hookEntry{{"command", command, timeout}}}
}

// setHooks leaves sluice's hooks for exactly the given events, and every other hook as it is.
func setHooks(text []byte, commands map[string]string) ([]byte, error) {
	return editJSON(text, func(root node) error {
		missing := maps.Clone(commands)
		hooks := root.member("hooks")
		for _, event := range []string{sessionStart, preCompact, sessionEnd} {
			removed := false
			// A hook that stays keeps its place, by which Codex remembers that it was trusted.
			hooks.member(event).deleteElements(func(group node) bool {
				entries := group.member("hooks")
				return entries.deleteElements(func(entry node) bool {
					command := entry.member("command")
					if parseHook(command.text()) == nil {
						return false
					}
					wanted, keep := missing[event]
					if delete(missing, event); keep && wanted != command.text() {
						command.Value.Value = hujson.String(wanted)
					}
					removed = removed || !keep
					return !keep
				}) && entries.empty()
			})
			if removed && hooks.deleteIfEmpty(event) {
				root.deleteIfEmpty("hooks")
			}
		}
		for _, event := range slices.Sorted(maps.Keys(missing)) {
			hooks, err := root.ensure("hooks", "{}")
			if err != nil {
				return err
			}
			groups, err := hooks.ensure(event, "[]")
			if err != nil {
				return err
			}
			groups.add("", marshal(newHookGroup(event, missing[event])))
		}
		return nil
	})
}

// hookCommand is one of sluice's hooks. Its place is "GROUP:ENTRY" within its event.
type hookCommand struct {
	words []string
	place string
}

// hookCommands returns sluice's hooks, the start hook first.
func hookCommands(text []byte) (commands []hookCommand, err error) {
	_, err = editJSON(text, func(root node) error {
		for _, event := range []string{sessionStart, preCompact, sessionEnd} {
			for i, group := range root.member("hooks").member(event).elements() {
				for j, entry := range group.member("hooks").elements() {
					if words := parseHook(entry.member("command").text()); words != nil {
						commands = append(commands, hookCommand{words, fmt.Sprint(i, ":", j)})
					}
				}
			}
		}
		return nil
	})
	return commands, err
}
