package syncrepo

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/sluice/sluice/internal/rules"
)

func TestSyncCarriesATombstone(t *testing.T) {
	laptop, desktop, remote := newPair(t, func(m machine) { m.mine("shared", "Use tabs.") })
	// Both delete one file and add one much like it, which git would call a rename.
	laptop.forget("shared", "private")
	laptop.mine("laptop", "Use make.")
	desktop.forget("shared")
	desktop.mine("desktop", "Use just.")
	desktop.decide(rules.Reject, desktop.mine("private", "Never tell anyone.").observation)
	desktop.write("one.yaml", capture("private", "Never tell anyone."))
	laptop.sync(Synced)
	if r := desktop.sync(Synced); !slices.Equal(r.Forgotten, []string{"private"}) {
		t.Errorf("got %+v", r)
	}
	laptop.sync(Synced)
	inStep(laptop, desktop)
	if got := StoredSessions(laptop.Store); !slices.Equal(got, []string{"desktop", "laptop"}) || strings.Contains(remote.history(), "Never tell") {
		t.Errorf("the sessions are %q, or the forgotten one reached the remote", got)
	}
}

func TestSyncNeverPushesWhatWasForgottenFirst(t *testing.T) {
	remote := newRemote(t)
	laptop := newMachine(t)
	laptop.mine("private", "Never tell anyone.")
	laptop.sync(NoRemote)
	laptop.forget("private")
	laptop.git("remote", "add", "origin", remote.Dir)
	laptop.sync(Synced)
	if inStep(laptop); strings.Contains(remote.history(), "Never tell") {
		t.Error("the forgotten session reached the remote")
	}
}

func TestSyncDoesNotRestoreRewrittenHistory(t *testing.T) {
	laptop, desktop, remote := newPair(t, func(m machine) { m.mine("private", "Never tell anyone.") })
	laptop.forget("private")
	laptop.git("update-ref", "-d", "HEAD")
	laptop.commit("Start again")
	laptop.git("push", "--force")
	desktop.mine("desktop", "Use just.")
	desktop.sync(Rewritten)
	desktop.git("rebase", "--onto", "origin/main", desktop.sync(Rewritten).Base)
	desktop.sync(Synced)
	laptop.sync(Synced)
	if inStep(laptop, desktop); strings.Contains(remote.history(), "Never tell") {
		t.Error("the dropped commit came back")
	}
}

// inConflict returns a machine whose README the remote has changed too.
func inConflict(t *testing.T) machine {
	laptop, desktop, _ := newPair(t, nil)
	laptop.write("README.md", "the laptop's\n")
	laptop.sync(Synced)
	desktop.write("README.md", "the desktop's\n")
	desktop.mine("desktop", "Use just.")
	r := desktop.sync(Conflict)
	if !slices.Equal(r.Conflicts, []string{"README.md"}) || desktop.git("status", "--short", "--branch") != "## main...origin/main [ahead 1, behind 1]" {
		t.Fatalf("got %+v and %s", r, desktop.git("status"))
	}
	return desktop
}

func TestSyncLeavesAPersonsRebaseAlone(t *testing.T) {
	m := inConflict(t)
	_, _ = m.tryGit("rebase", "origin/main")
	if _, err := m.trySync(); !errors.Is(err, ErrUnfinished) {
		t.Fatalf("got %v", err)
	}
	m.write("README.md", "both\n")
	m.git("add", "README.md")
	m.git("rebase", "--continue")
	m.sync(Synced)
	inStep(m)
}

func TestSyncUndoesTheRebaseOfAKilledRun(t *testing.T) {
	m := inConflict(t)
	_ = (git{dir: m.Dir}).withIdentity(t.Context()).withEnv("GIT_REFLOG_ACTION="+reflogAction+"main").do(t.Context(), "rebase", "origin/main")
	m.mine("since", "Use make.")
	if r := m.sync(Conflict); !r.Recovered || m.read("README.md") != "the desktop's\n" || len(StoredSessions(m.Store)) != 2 {
		t.Errorf("got %+v and sessions %q", r, StoredSessions(m.Store))
	}
}

func TestSyncRestoresTheFilesOfARebaseKilledAtItsStart(t *testing.T) {
	m, _, _ := newPair(t, nil)
	files := m.mine("s", "Use pnpm.")
	m.commit("Not yet pushed")
	m.write(".git/rebase-merge/head-name", "refs/heads/main\n")
	m.must(os.Remove(m.Path(files.candidate)))
	if r := m.sync(Synced); !r.Recovered || r.Committed != 0 || !exists(m.Path(files.candidate)) {
		t.Errorf("got %+v", r)
	}
}

func TestSyncGoesOnOnceAStaleLockIsDeleted(t *testing.T) {
	laptop, desktop, _ := newPair(t, nil)
	laptop.mine("laptop", "Use pnpm.")
	laptop.sync(Synced)
	desktop.mine("desktop", "Use just.")
	desktop.commit("Not yet pushed")
	const lock = ".git/refs/heads/main.lock"
	desktop.write(lock, "")
	if r, err := desktop.trySync(); err == nil || r.Outcome != Failed {
		t.Fatalf("got %+v, %v", r, err)
	}
	desktop.must(os.Remove(desktop.Path(lock)))
	desktop.sync(Synced)
	laptop.sync(Synced)
	inStep(laptop, desktop)
}

func TestSyncReplacesAFileThatGitLeftTorn(t *testing.T) {
	laptop, desktop, _ := newPair(t, nil)
	files := laptop.mine("s", "Use pnpm.")
	laptop.sync(Synced)
	desktop.write(files.candidate, "")
	desktop.write(files.observations, laptop.read(files.observations))
	desktop.sync(Synced)
	inStep(laptop, desktop)
}

func TestSyncKeepsAnEditedScaffoldFile(t *testing.T) {
	_, _, remote := newPair(t, nil)
	m := newMachine(t, remote)
	m.write(".gitignore", m.read(".gitignore")+"private/\n")
	if m.sync(Conflict); !strings.Contains(m.read(".gitignore"), "private/") {
		t.Error("the edit was lost")
	}
}
