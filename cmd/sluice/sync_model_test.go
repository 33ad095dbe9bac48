//go:build unix

package main

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

var modelSeeds = flag.Uint64("model.seeds", 2, "how many sequences TestThreeClones runs")

// TestThreeClones runs seeded sequences of mine, decide, forget and sync on three
// clones of one store, and kills some of the steps.
func TestThreeClones(t *testing.T) {
	for seed := range *modelSeeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			m := newSyncModel(t, seed)
			steps := []func(*clone, bool){m.mine, m.mine, m.mine, m.mine, m.decide, m.decide, m.forget, m.sync, m.sync, m.sync}
			for range 36 {
				steps[m.random.IntN(len(steps))](m.clones[m.random.IntN(len(m.clones))], m.random.IntN(4) == 0)
			}
			m.converge()
		})
	}
}

// modelRules are said one to a session, and none resembles another.
var modelRules = []string{
	"Always use pnpm, not npm.", "Never edit generated files.", "Always squash your merges.", "Never force-push to main.",
	"Always write tests first.", "Never use tabs in YAML.",
}

type syncModel struct {
	*testing.T
	random *rand.Rand
	remote string
	clones []*clone
	// banned holds the words that the remote has been told were forgotten or masked.
	banned map[string]bool
	// batches says, for the tag of each pair of decisions, whether its command finished.
	batches map[string]bool
}

type clone struct {
	home, store, logs string
	// banned holds the words that were forgotten or masked here.
	banned map[string]bool
	// labelled holds the sessions whose log here has reached the password's label.
	labelled map[int]bool
}

func modelSession(n int) (id, private, password string) {
	return fmt.Sprint("session-", n), fmt.Sprintf("Biscuit%dx", n), fmt.Sprintf("tangerine%d417kite", n)
}

func newSyncModel(t *testing.T, seed uint64) *syncModel {
	m := &syncModel{T: t, random: rand.New(rand.NewPCG(seed, 1)), remote: t.TempDir(), banned: map[string]bool{}, batches: map[string]bool{}}
	for i := range 3 {
		home := t.TempDir()
		c := &clone{home, filepath.Join(home, "store"), filepath.Join(home, "logs"), map[string]bool{}, map[int]bool{}}
		if m.clones = append(m.clones, c); i == 0 {
			m.must(c, "git", "init", "--bare", "--initial-branch=main", m.remote)
			m.must(c, "sluice", "init")
			m.must(c, "git", "-C", c.store, "remote", "add", "origin", m.remote)
			m.must(c, "sluice", "sync")
		} else {
			m.must(c, "git", "clone", m.remote, c.store)
		}
	}
	return m
}

func (c *clone) command(args ...string) *exec.Cmd {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Env = append(scratchEnv(c.home), "SLUICE_HOME="+c.store, "PATH="+os.Getenv("PATH"))
	cmd.Stdout, cmd.Stderr = new(bytes.Buffer), new(bytes.Buffer)
	return cmd
}

func (m *syncModel) must(c *clone, args ...string) string {
	m.Helper()
	cmd := c.command(args...)
	if err := cmd.Run(); err != nil {
		m.Fatalf("%q: %v\n%s%s", args, err, cmd.Stdout, cmd.Stderr)
	}
	return fmt.Sprint(cmd.Stdout)
}

// files returns the store's files, outside git's folder.
func (c *clone) files() map[string]string {
	files := map[string]string{}
	// A file may vanish during the walk, while sluice runs.
	_ = filepath.WalkDir(c.store, func(path string, d fs.DirEntry, _ error) error {
		if filepath.Base(path) == ".git" {
			return fs.SkipDir
		}
		if data, err := os.ReadFile(path); err == nil && !strings.HasPrefix(d.Name(), ".") {
			files[strings.TrimPrefix(path, c.store)] = string(data)
		}
		return nil
	})
	return files
}

func (c *clone) filesWith(text string) (n int) {
	for _, data := range c.files() {
		if strings.Contains(data, text) {
			n++
		}
	}
	return n
}

// write runs a verb and reports whether it finished. With kill, it dies as soon as it is seen to change a file.
func (m *syncModel) write(c *clone, kill bool, args ...string) bool {
	m.Logf("clone %d: %q, kill %v", slices.Index(m.clones, c), args, kill)
	before, cmd := c.files(), c.command(append([]string{"sluice"}, args...)...)
	if err := cmd.Start(); err != nil {
		m.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for kill && len(ended) == 0 {
		if !maps.Equal(before, c.files()) {
			_ = cmd.Process.Kill() // it may have just ended
			break
		}
	}
	// Exit code 1 is for work that was done and needs a person.
	if err := <-ended; cmd.ProcessState.ExitCode() > 1 {
		m.Fatalf("%v\n%s", err, cmd.Stderr)
	}
	return cmd.ProcessState.Exited()
}

// mine gives the clone a session's log, up to a bare password or up to its label.
func (m *syncModel) mine(c *clone, kill bool) {
	n := m.random.IntN(len(modelRules))
	id, private, password := modelSession(n)
	prompts := []string{modelRules[n], "My cat is called " + private + ".", "Always log in to staging with " + password + "."}
	if c.labelled[n] = c.labelled[n] || m.random.IntN(3) == 0; c.labelled[n] {
		prompts = append(prompts, "The password is "+password)
	}
	m.Logf("%s, labelled %v", id, c.labelled[n])
	if err := writeSession(c.logs, id, "acme/api", time.Date(2026, 7, 1+n, 9, 0, 0, 0, time.UTC), prompts...); err != nil {
		m.Fatal(err)
	}
	if !m.write(c, kill, "propose", c.logs, "--write", "--redact") {
		return
	}
	for n, labelled := range c.labelled {
		if _, _, password := modelSession(n); labelled {
			c.banned[password] = true
		}
	}
}

// decide approves or rejects two rules in one command, and tags both decisions.
func (m *syncModel) decide(c *clone, kill bool) {
	var ids []string
	for _, rule := range gjson.Get(m.must(c, "sluice", "rules", "--json", "--status", "pending", "--min-sessions", "1"), "rules").Array() {
		if !strings.Contains(rule.Get("text").String(), "staging") {
			ids = append(ids, rule.Get("id").String())
		}
	}
	if len(ids) < 2 {
		return
	}
	tag := fmt.Sprintf("%d-01-01", 2100+len(m.batches))
	args := [][]string{{"approve", "--expires", tag}, {"reject", "--reason", tag}}[m.random.IntN(2)]
	m.batches[tag] = m.write(c, kill, append(args, ids[:2]...)...)
}

func (m *syncModel) forget(c *clone, kill bool) {
	id, private, password := modelSession(m.random.IntN(len(modelRules)))
	if m.write(c, kill, "forget", id) || c.filesWith("tombstone-v1\nsession_id: "+id) > 0 {
		c.banned[private], c.banned[password] = true, true
	}
}

// killingGit stands in for git, and kills the sync that calls it once a count runs out.
const killingGit = `#!/bin/sh
read left <"$HOME/left"
[ "$left" -gt 0 ] || { kill -9 $PPID; exit 1; }
echo $((left - 1)) >"$HOME/left"
PATH=${PATH#*:} exec git "$@"
`

// sync requires that no commit which it pushes adds a banned word.
func (m *syncModel) sync(c *clone, kill bool) {
	m.Logf("clone %d: sync, kill %v", slices.Index(m.clones, c), kill)
	before, cmd := strings.TrimSpace(m.must(c, "git", "-C", m.remote, "rev-parse", "main")), c.command("sluice", "sync", "--json")
	if kill {
		left := fmt.Appendln(nil, 20+m.random.IntN(70))
		if err := cmp.Or(os.WriteFile(filepath.Join(c.home, "git"), []byte(killingGit), 0o700), os.WriteFile(filepath.Join(c.home, "left"), left, 0o600)); err != nil {
			m.Fatal(err)
		}
		cmd.Env = append(cmd.Env, "PATH="+c.home+":"+os.Getenv("PATH"))
	}
	err := cmd.Run()
	finished, result := cmd.ProcessState.Exited(), gjson.Parse(fmt.Sprint(cmd.Stdout))
	if finished && (result.Get("outcome").String() != "synced" || err != nil && result.Get("exposed.#").Int() == 0) {
		m.Fatalf("%v\n%s%s", err, cmd.Stdout, cmd.Stderr)
	}
	for line := range strings.Lines(m.must(c, "git", "-C", m.remote, "log", "--patch", "--no-renames", before+"..main")) {
		for _, banned := range []map[string]bool{m.banned, c.banned} {
			for word := range banned {
				if line[0] == '+' && strings.Contains(line, word) {
					m.Fatalf("the remote was sent %s", line)
				}
			}
		}
	}
	if finished {
		maps.Copy(m.banned, c.banned)
	}
}

// converge syncs every clone, and requires one store in which nothing is half done.
func (m *syncModel) converge() {
	for _, c := range slices.Concat(m.clones, m.clones[:2]) {
		m.sync(c, false)
	}
	first := m.clones[0]
	listed := m.must(first, "sluice", "rules", "--json", "--min-sessions", "1")
	for i, c := range m.clones[1:] {
		if !maps.Equal(c.files(), first.files()) || m.must(c, "sluice", "rules", "--json", "--min-sessions", "1") != listed {
			m.Errorf("clone %d differs from the first", i+1)
		}
	}
	for tag, finished := range m.batches {
		if n := first.filesWith(tag); n != 2 && (finished || n != 0) {
			m.Errorf("%d of the two decisions tagged %s were recorded", n, tag)
		}
	}
	for word := range m.banned {
		if first.filesWith(word) > 0 {
			m.Errorf("the store still holds %s", word)
		}
	}
}
