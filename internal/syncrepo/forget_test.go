package syncrepo

import (
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/workspace"
)

func TestForget(t *testing.T) {
	m := newFolder(t)
	gone, kept := m.mine("gone", "Use pnpm."), m.mine("gone-2", "Squash merges.")
	approval := m.decide(rules.Approve, gone.observation)
	m.write("captures/one.yaml", capture("gone", "hi"))
	m.write("captures/cut-short.txt", utf16LE("timestamp: 2026-07-13T11:02:45Z\r\nsessionId: gone\r\n"))
	m.write("captures/other.yaml", capture("gone-2", "hi"))
	m.write("notes.md", "A capture:\n"+capture("gone", "hi"))

	want := Forgotten{SessionID: "gone", Files: 2, Captures: 2, Copies: []string{}, Approved: []string{gone.observation}, QuotedIn: []string{}}
	if got := m.forget("gone"); !reflect.DeepEqual(got, []Forgotten{want}) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	m.check()
	after := walk(m.Store)
	tombstones := slices.DeleteFunc(slices.Clone(after), func(name string) bool {
		return slices.Contains([]string{kept.candidate, kept.observations, approval, "captures/other.yaml", "notes.md"}, name)
	})
	if len(after) != 6 || len(tombstones) != 1 {
		t.Fatalf("the store holds %q", after)
	}
	if text := m.read(tombstones[0]); strings.Contains(text, "pnpm") || !strings.Contains(text, observe.NewID("Use pnpm.")) {
		t.Errorf("the tombstone is:\n%s", text)
	}

	// The second time, and as after a crash that left the files.
	m.forget("gone")
	m.mine("gone", "Use pnpm.")
	if done := m.forget("gone"); !done[0].Already || !slices.Equal(walk(m.Store), after) {
		t.Errorf("got %+v and %q", done, walk(m.Store))
	}
}

func TestForgetMendsADamagedSession(t *testing.T) {
	for _, damage := range []string{"edited", "[unparsable"} {
		m := newFolder(t)
		files := m.mine("s", "Use pnpm.")
		m.decide(rules.Approve, files.observation)
		m.edit(files.observations, "Use pnpm.", damage)
		m.forget("s")
		m.check()
	}
}

func TestForgetAFork(t *testing.T) {
	fork := func() machine {
		m := newFolder(t)
		m.mine("original", "Use pnpm.")
		// A turn is stored once, but a fork's observations cite what it copied.
		m.must(os.Remove(m.Path(m.mine("fork", "Use pnpm.").candidate)))
		return m
	}
	if done := fork().forget("original"); !slices.Equal(done[0].Copies, []string{"fork"}) {
		t.Errorf("the copies are %q", done[0].Copies)
	}
	m := fork()
	m.forget("fork")
	if set := m.snapshot().Rules(); len(set) != 1 || set[0].Sessions != 1 {
		t.Errorf("forgetting the fork left %+v", set)
	}
}

func TestFindSession(t *testing.T) {
	const first, second = "5a1c0de0-0000-4000-8000-000000000001", "5a1c0de1-0000-4000-8000-000000000002"
	const blocked = "b10c4ed0-0000-4000-8000-000000000003"
	m := newFolder(t)
	m.mine(first, "Use pnpm.")
	m.mine("week", "Use tabs.")
	m.mine("week-2", "Use make.")
	m.write("one.yaml", capture(second, "hi"))
	m.write("two.yaml", capture("unknown", "hi"))
	m.update(func(tx *workspace.Tx) error { return tx.Bury(store.Tombstone{SessionID: "buried", At: monday}) })
	for typed, want := range map[string]string{
		first: first, "5A1C0DE0": first, "5a1c0de1": second, "week": "week", "buri": "buried", "unknown": "unknown-2026-07-13",
		blocked: blocked, strings.ToUpper(blocked): blocked, "other": "other",
		"5a1c": "", "b10c4ed0": "", blocked[:35]: "", "bu": "", "": "", "../week": "",
	} {
		got, err := FindSession(m.snapshot(), StoredSessions(m.Store), typed)
		if got != want || (err != nil) != (want == "") {
			t.Errorf("%q gave %q, %v; want %q", typed, got, err, want)
		}
	}
}
