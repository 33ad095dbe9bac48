package connect

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/sluice/sluice/internal/agent"
	"github.com/sluice/sluice/internal/jsonedit"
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
func (d *document) setHooks(commands map[string]string) error {
	for _, event := range events {
		command, wanted := commands[event]
		// A hook that stays keeps its place, by which Codex remembers that it was trusted.
		found := d.hooks(event)
		for ; len(found) > 1 || len(found) == 1 && !wanted; found = d.hooks(event) {
			d.remove(found[len(found)-1].whole)
		}
		if wanted && len(found) == 0 {
			if err := d.add([]string{"hooks", event}, "", marshal(newHookGroup(event, command))); err != nil {
				return err
			}
		} else if wanted && found[0].command.Str != command {
			d.text = found[0].command.Replace(d.text, marshal(command))
		}
	}
	return nil
}

// ownHook is one of sluice's hooks.
type ownHook struct {
	// whole is its entry, or its group if that has no other.
	command, whole jsonedit.Node
	// place is "GROUP:ENTRY" within its event.
	place string
}

func (d *document) hooks(event string) (found []ownHook) {
	for i, group := range d.at("hooks", event).Children() {
		entries := group.Member("hooks").Children()
		for j, entry := range entries {
			h := ownHook{entry.Member("command"), entry, fmt.Sprint(i, ":", j)}
			if len(entries) == 1 {
				h.whole = group
			}
			if parseHook(h.command.Str) != nil {
				found = append(found, h)
			}
		}
	}
	return found
}

// readHooks returns the file that holds an agent's hooks.
func (m Machine) readHooks(a *agent.Agent) (d *document, err error) {
	_, err = planFile(m.hooksFile(a), func(text string) (string, error) {
		d, err = parseDocument(text)
		return text, err
	})
	return d, err
}

// Current returns the connection that an agent's settings hold.
func (m Machine) Current(a *agent.Agent) (c Connection, err error) {
	d, err := m.readHooks(a)
	if err != nil {
		return c, err
	}
	for _, event := range events {
		for _, h := range d.hooks(event) {
			words := parseHook(h.command.Str)
			c.Program, c.Store, c.Mine = words[0], words[6], c.Mine || words[2] == "mine"
			for pair := range slices.Chunk(words[7:], 2) {
				switch value := pair[len(pair)-1]; pair[0] {
				case "--context":
					c.Context = value
				case "--tier":
					c.Tier = value
				}
			}
		}
	}
	return c, nil
}

// WhyIdle says what keeps a connected agent from running sluice's hooks, or "". It
// cannot tell that a hook was edited since it was trusted.
func (m Machine) WhyIdle(a *agent.Agent) string {
	d, err := m.readHooks(a)
	switch {
	case err != nil:
		return err.Error()
	case d.at("disableAllHooks").Bool():
		return "disableAllHooks is set in " + m.hooksFile(a)
	case !a.Hooks.NeedsReview:
		return ""
	}
	var config struct {
		Hooks struct{ State map[string]struct{} }
	}
	settings, _ := readSettings(m.serversFile(a)) // what cannot be read trusts nothing
	_ = toml.Unmarshal(bytes.TrimPrefix(settings, []byte(byteOrderMark)), &config)
	for key := range config.Hooks.State {
		// The key is the file, the event and the hook's place.
		if start := d.hooks(sessionStart); len(start) > 0 && strings.HasSuffix(key, filepath.Base(m.hooksFile(a))+":session_start:"+start[0].place) {
			return ""
		}
	}
	return "it runs the hooks only once you trust them: start it, and see /hooks"
}
