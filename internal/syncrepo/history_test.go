package syncrepo

import (
	"os"
	"strings"
	"testing"
)

func TestSyncNeverRestoresHistoryToANewRemote(t *testing.T) {
	emptyRemote := func(_, remote machine) {
		remote.must(os.RemoveAll(remote.Dir))
		remote.must(os.Mkdir(remote.Dir, 0o700))
		remote.git("init", "--bare")
	}
	addAgain := func(m, remote machine) {
		emptyRemote(m, remote)
		m.git("remote", "remove", "origin")
		m.git("remote", "add", "other", remote.Dir)
	}
	for why, c := range map[string]struct {
		replace               func(desktop, remote machine)
		hasSynced, syncsFirst bool
	}{
		"made anew":                           {emptyRemote, true, false},
		"made anew, still empty":              {emptyRemote, false, true},
		"added again":                         {addAgain, true, false},
		"added again, still empty":            {addAgain, true, true},
		"added again before the clone synced": {addAgain, false, true},
	} {
		t.Run(why, func(t *testing.T) {
			t.Parallel()
			laptop, desktop, remote := newPair(t, func(m machine) {
				m.mine("private", "Never tell anyone.")
				m.write("notes.md", "Never tell anyone.")
			})
			if c.hasSynced {
				desktop.sync(Synced)
			}
			laptop.forget("private")
			laptop.must(os.Remove(laptop.Path("notes.md")))
			desktop.mine("desktop", "Use just.")
			c.replace(desktop, remote)
			if c.syncsFirst && (!desktop.sync(Rewritten).NoBranch || remote.history() != "") {
				t.Fatalf("the remote holds:\n%s", remote.history())
			}
			if r, err := laptop.syncWith(SyncOptions{NewRemote: true}); err != nil || r.Pushed != 1 {
				t.Fatalf("got %+v, %v", r, err)
			}
			r, err := desktop.syncWith(SyncOptions{NewRemote: true})
			if err != nil || r.Outcome != Rewritten {
				t.Fatalf("got %+v, %v", r, err)
			}
			desktop.git("rebase", "--onto", r.Remote+"/main", r.Base)
			desktop.sync(Synced)
			laptop.sync(Synced)
			inStep(laptop, desktop)
			if history := remote.history(); strings.Contains(history, "Never tell") || !strings.Contains(history, "Use just.") {
				t.Errorf("the remote holds:\n%s", history)
			}
		})
	}
}

func TestSyncGoesOnWhenTheSameRemoteIsAddedAgain(t *testing.T) {
	laptop, _, remote := newPair(t, nil)
	laptop.git("remote", "remove", "origin")
	laptop.git("remote", "add", "origin", remote.clone("--bare").Dir)
	laptop.mine("s", "Use pnpm.")
	laptop.sync(Synced)
}
