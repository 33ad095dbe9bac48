package syncrepo

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/workspace"
)

// TestMain hides the machine's git settings and gives git no identity, as cron may not.
func TestMain(m *testing.M) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT_") || name == "EMAIL" {
			_ = os.Unsetenv(name)
		}
	}
	for name, value := range map[string]string{
		"GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_GLOBAL": os.DevNull, "GIT_ALLOW_PROTOCOL": "file",
		"GIT_CONFIG_COUNT": "2", "GIT_CONFIG_KEY_0": "user.useConfigOnly", "GIT_CONFIG_VALUE_0": "true",
		"GIT_CONFIG_KEY_1": "core.excludesFile", "GIT_CONFIG_VALUE_1": os.DevNull,
	} {
		_ = os.Setenv(name, value)
	}
	m.Run()
}

var (
	monday = time.Date(2026, 7, 13, 9, 0, 0, 0, time.UTC)
	onMain = anchor.Anchor{Repository: "acme/api", Branch: "main", Head: strings.Repeat("3f2a9c1d", 5), Source: anchor.FromLog}
)

// token makes up a GitHub token.
func token(seed string) string {
	const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	random := rand.New(rand.NewChaCha8(sha256.Sum256([]byte(seed))))
	body := make([]byte, 36)
	for i := range body {
		body[i] = alphabet[random.IntN(len(alphabet))]
	}
	return "ghp" + "_" + string(body)
}

func capture(session, prompt string) string {
	return fmt.Sprintf("timestamp: \"2026-07-13T11:02:45.120Z\"\nsessionId: %q\nprompt: %s\nresponse: |2-\n  Done.\n", session, prompt)
}

const copilotLog = `{"type":"session.start","data":{"sessionId":"s","producer":"copilot-agent"},"id":"1","timestamp":"2026-07-13T11:02:45Z"}` + "\n"

// machine is one person's store.
type machine struct {
	testing.TB
	store.Store
}

func newFolder(t testing.TB) machine { return machine{t, store.Store{Dir: t.TempDir()}} }

// newRemote returns an empty bare repository whose default branch is master.
func newRemote(t testing.TB) machine {
	remote := newFolder(t)
	remote.git("init", "--bare", "--initial-branch=master")
	return remote
}

// newMachine runs init, and adds the remote if one is given.
func newMachine(t testing.TB, remote ...machine) machine {
	m := newFolder(t)
	m.init(WorkflowSource{})
	for _, r := range remote {
		m.git("remote", "add", "origin", r.Dir)
	}
	return m
}

// newPair returns two machines that are in step, after setup has run on the first.
func newPair(t testing.TB, setup func(machine)) (laptop, desktop, remote machine) {
	remote = newRemote(t)
	laptop = newMachine(t, remote)
	if setup != nil {
		setup(laptop)
	}
	laptop.sync(Synced)
	desktop = remote.clone("--branch=main")
	return laptop, desktop, remote
}

func (m machine) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m machine) clone(options ...string) machine {
	clone := newFolder(m.TB)
	m.git(slices.Concat([]string{"clone"}, options, []string{m.Dir, clone.Dir})...)
	return clone
}

func (m machine) tryGit(args ...string) (string, error) {
	cmd := exec.Command("git", append([]string{"-c", "user.name=dev", "-c", "user.email=dev@example.com", "-c", "core.editor=true"}, args...)...)
	cmd.Dir = m.Dir
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

func (m machine) git(args ...string) string {
	m.Helper()
	out, err := m.tryGit(args...)
	if err != nil {
		m.Fatalf("git %s: %v\n%s", args, err, out)
	}
	return out
}

func (m machine) commit(message string) {
	m.git("add", "--all")
	m.git("commit", "--allow-empty", "--message", message)
}

// history is every name, message and change on every branch.
func (m machine) history() string { return m.git("log", "--all", "--patch", "-m") }

func (m machine) write(name, text string) {
	m.must(os.MkdirAll(filepath.Dir(m.Path(name)), 0o700))
	m.must(os.WriteFile(m.Path(name), []byte(text), 0o700))
}

func (m machine) read(name string) string {
	data, err := os.ReadFile(m.Path(name))
	m.must(err)
	return string(data)
}

func (m machine) edit(name, old, replacement string) {
	m.write(name, strings.Replace(m.read(name), old, replacement, 1))
}

func (m machine) workspace() *workspace.Workspace {
	ws, err := workspace.Open(workspace.Options{Dir: m.Dir, Now: func() time.Time { return monday }})
	if !errors.As(err, new(workspace.SettingsError)) {
		m.must(err)
	}
	return ws
}

func (m machine) snapshot() *workspace.Snapshot {
	snapshot, err := m.workspace().Read()
	m.must(err)
	return snapshot
}

func (m machine) update(change func(*workspace.Tx) error) {
	m.must(m.workspace().Update(m.Context(), change))
}

func (m machine) init(src WorkflowSource) Initialized {
	done, err := Init(m.Context(), m.workspace(), src)
	m.must(err)
	return done
}

// stored names what mine wrote.
type stored struct{ candidate, observations, observation string }

// mine stores a session with one turn, whose id comes from its text.
func (m machine) mine(session, text string) stored { return m.mineAs(session, text, text) }

func (m machine) mineAs(session, key, text string) stored {
	turn := store.Turn{ID: observe.NewID(key), Role: store.User, Time: monday, Anchor: &onMain, Text: text, Number: 1}
	o := observe.Observation{
		ID: observe.NewID(session, key), Kind: observe.Preference, SessionID: session, Agent: "copilot", Verified: true,
		TurnID: turn.ID, Time: monday, Anchor: onMain, Quote: text, Observer: observe.Version,
	}
	candidate, err := store.Candidate{
		SessionID: session, Agent: "copilot", Verified: true, ObservedAt: monday, ExtractedAt: monday,
		Source: "~/logs/events.jsonl", SourceHash: fmt.Sprintf("%x", sha256.Sum256([]byte(text))), Turns: []store.Turn{turn},
	}.Encode()
	m.must(err)
	observations, err := store.ObservationFile{SessionID: session, Repository: onMain.Repository, Verified: true, Observations: []observe.Observation{o}}.Encode()
	m.must(err)
	m.write(observations.Name, string(observations.Data))
	m.write(candidate.Name, string(candidate.Data))
	return stored{candidate.Name, observations.Name, o.ID}
}

func (m machine) decide(action rules.Action, observations ...string) string {
	return m.record(rules.Decision{Action: action, Observations: observations, Text: "Use pnpm.", Scope: rules.Personal})
}

func (m machine) record(d rules.Decision) string {
	d.By, d.At = "dev", monday
	decisions := []rules.Decision{d}
	m.update(func(tx *workspace.Tx) error { return tx.RecordAll(decisions) })
	return store.DecisionFile(decisions[0])
}

func (m machine) forget(sessions ...string) []Forgotten {
	done, err := Forget(m.Context(), m.workspace(), "dev", sessions)
	m.must(err)
	return done
}

func (m machine) trySync() (Result, error) { return m.syncWith(SyncOptions{}) }

func (m machine) syncWith(opts SyncOptions) (Result, error) {
	return Sync(m.Context(), m.workspace(), opts)
}

func (m machine) sync(want Outcome) Result {
	m.Helper()
	result, err := m.trySync()
	if err != nil || result.Outcome != want {
		m.Fatalf("sync: %+v, %v; want %s", result, err, want)
	}
	return result
}

// check requires just these problems, each as "kind file:line".
func (m machine) check(want ...string) []Problem {
	m.Helper()
	report, err := Check(m.Context(), m.workspace())
	m.must(err)
	var got []string
	for _, p := range report.Problems {
		got = append(got, fmt.Sprintf("%s %s:%d", p.Kind, p.File, p.Line))
	}
	if !slices.Equal(got, want) {
		m.Errorf("check found %q, want %q", got, want)
	}
	return report.Problems
}

// at spells a problem on the first line of a file that has some text.
func (m machine) at(kind Kind, name, text string) string {
	before, _, _ := strings.Cut(m.read(name), text)
	return fmt.Sprintf("%s %s:%d", kind, name, strings.Count(before, "\n")+1)
}
