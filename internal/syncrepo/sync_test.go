package syncrepo

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
)

// inStep requires that machines have the same commit, nothing uncommitted, and pass the check.
func inStep(machines ...machine) {
	for _, m := range machines {
		m.Helper()
		if head, status := m.git("rev-parse", "HEAD"), m.git("status", "--short", "--branch"); head != machines[0].git("rev-parse", "@{upstream}") ||
			strings.ContainsAny(status, "[\n") {
			m.Errorf("%s is not in step:\n%s", m.Dir, status)
		}
		m.check()
	}
}

func TestSyncJoinsARemoteFromAnyStart(t *testing.T) {
	for why, start := range map[string]func(t *testing.T, remote machine) machine{
		"a clone of the empty remote": func(_ *testing.T, remote machine) machine { return remote.clone() },
		"its own init": func(t *testing.T, remote machine) machine {
			m := newFolder(t)
			m.init(WorkflowSource{Source: "https://example.com/sluice.git", Ref: "v1.0.0"})
			m.git("remote", "add", "shared", remote.Dir)
			return m
		},
		"commits of its own, on another branch": func(t *testing.T, remote machine) machine {
			m := newMachine(t)
			m.git("symbolic-ref", "HEAD", "refs/heads/trunk")
			m.sync(NoRemote)
			m.git("remote", "add", "origin", remote.Dir)
			return m
		},
	} {
		t.Run(why, func(t *testing.T) {
			t.Parallel()
			remote := newRemote(t)
			laptop, desktop := newMachine(t, remote), start(t, remote)
			laptop.mine("laptop", "Use pnpm.")
			desktop.mine("desktop", "Squash merges.")
			laptop.sync(Synced)
			desktop.sync(Synced)
			laptop.sync(Synced)
			// The remote's default branch does not exist, so this clone starts empty.
			late := remote.clone()
			late.sync(Synced)
			inStep(laptop, desktop, late)
			if got := StoredSessions(late.Store); !slices.Equal(got, []string{"desktop", "laptop"}) || remote.git("branch") != "main" {
				t.Errorf("sessions %q on branches %q", got, remote.git("branch"))
			}
			if info, err := os.Stat(late.Path(late.snapshot().SessionFiles("laptop")[0])); err != nil || info.Mode()&0o077 != 0 && runtime.GOOS != "windows" {
				t.Errorf("a pulled file is not private: %v, %v", info.Mode(), err)
			}
		})
	}
}

func TestSyncWithNothingAtAll(t *testing.T) {
	if r := newRemote(t).clone().sync(Synced); r.Committed+r.Pulled+r.Pushed != 0 {
		t.Errorf("got %+v", r)
	}
}

func TestSyncKeepsABranchMadeOnPurpose(t *testing.T) {
	laptop, _, remote := newPair(t, nil)
	before := remote.git("rev-parse", "main")
	laptop.git("checkout", "-b", "proposal")
	laptop.mine("s", "Use pnpm.")
	if r := laptop.sync(Synced); r.Branch != "proposal" || remote.git("rev-parse", "main") != before {
		t.Errorf("got %+v", r)
	}
}

func TestSyncStopsWithNothingStagedOrCommitted(t *testing.T) {
	secret := token("sync")
	comeAndGo := func(m machine, name, text string) {
		m.write(name, text)
		m.git("add", "--force", name)
		m.commit("Add")
		m.git("rm", name)
		m.commit("Remove")
	}
	for why, plant := range map[string]func(m machine, files stored){
		"the work tree":    func(m machine, _ stored) { m.write("notes.md", secret) },
		"an earlier blob":  func(m machine, _ stored) { comeAndGo(m, "notes.md", utf16LE(secret)) },
		"an earlier name":  func(m machine, _ stored) { comeAndGo(m, secret, "") },
		"an earlier log":   func(m machine, _ stored) { comeAndGo(m, "events.jsonl", copilotLog) },
		"a message":        func(m machine, _ stored) { m.commit("Note\n\n" + secret) },
		"an altered file":  func(m machine, files stored) { m.edit(files.candidate, "pnpm", "npm") },
		"deleted evidence": func(m machine, files stored) { m.must(os.Remove(m.Path(files.observations))) },
		"a merge's own change": func(m machine, _ stored) {
			m.git("checkout", "-b", "side")
			m.commit("Side")
			m.git("checkout", "main")
			m.git("merge", "--no-ff", "--no-commit", "side")
			comeAndGo(m, "notes.md", secret)
		},
		"a branch that the remote has deleted": func(m machine, _ stored) {
			comeAndGo(m, "notes.md", secret)
			m.git("update-ref", "refs/remotes/origin/gone", "HEAD")
		},
	} {
		t.Run(why, func(t *testing.T) {
			t.Parallel()
			var files stored
			laptop, _, remote := newPair(t, func(m machine) {
				files = m.mine("s", "Use pnpm.")
				m.decide(rules.Approve, files.observation)
			})
			plant(laptop, files)
			laptop.mine("new", "Squash merges.")
			state := func() string {
				return remote.history() + laptop.git("rev-parse", "HEAD") + laptop.git("ls-files", "--stage")
			}
			before := state()
			r := laptop.sync(Stopped)
			if len(r.Problems) != 1 || state() != before {
				t.Errorf("something changed, or the problems are not one: %+v", r)
			}
		})
	}
}

func TestSyncScansWhatAHookAdded(t *testing.T) {
	laptop, _, remote := newPair(t, nil)
	laptop.write(".git/hooks/commit-msg", "#!/bin/sh\necho "+token("hook")+" >> \"$1\"\n")
	laptop.mine("s", "Use pnpm.")
	if laptop.sync(Stopped); strings.Contains(remote.history(), token("hook")) {
		t.Error("the credential was pushed")
	}
}

func TestSyncObeysSecretRulesThatItPulls(t *testing.T) {
	laptop, desktop, _ := newPair(t, nil)
	laptop.write(store.SecretRulesFile, "[[rules]]\nid = 'acme'\nregex = 'ACME-[0-9]{8}'\n")
	laptop.sync(Synced)
	desktop.mine("s", "Use ACME-20260713.")
	desktop.sync(Stopped)
}

func TestSyncGoesOnPastFaultsThatAreNotItsOwn(t *testing.T) {
	var files stored
	laptop, desktop, _ := newPair(t, func(m machine) { files = m.mine("s", "Use pnpm.") })
	laptop.edit(files.candidate, "pnpm", "npm")
	laptop.decide(rules.Approve, files.observation)
	laptop.commit("By hand")
	laptop.git("push")
	desktop.decide(rules.Reject, files.observation)
	desktop.sync(Synced)
	desktop.mine("later", "Squash merges.")
	r := desktop.sync(Synced)
	if len(r.Warnings) != 2 || r.Warnings[0].Kind != Damaged || r.Warnings[1].Kind != Disputed || r.Pushed != 1 {
		t.Errorf("got %+v", r)
	}
}

func TestSyncKeepsTheCommitWhenOffline(t *testing.T) {
	laptop, desktop, remote := newPair(t, nil)
	laptop.git("remote", "set-url", "origin", remote.Path("missing"))
	laptop.mine("s", "Use pnpm.")
	if r := laptop.sync(Offline); r.Committed != 2 || r.Detail == "" || laptop.git("status", "--short") != "" {
		t.Errorf("got %+v", r)
	}
	laptop.git("remote", "set-url", "origin", remote.Dir)
	laptop.sync(Synced)
	desktop.sync(Synced)
	inStep(laptop, desktop)
}

func TestSyncRetriesALostRace(t *testing.T) {
	laptop, desktop, _ := newPair(t, nil)
	desktop.mine("desktop", "Squash merges.")
	desktop.commit("Waiting to be pushed")
	laptop.write(".git/hooks/pre-push", fmt.Sprintf("#!/bin/sh\nrm \"$0\"\nunset GIT_DIR\ngit -C '%s' push --quiet\n", desktop.Dir))
	laptop.mine("laptop", "Use pnpm.")
	if r := laptop.sync(Synced); r.Pulled != 1 || r.Pushed != 1 {
		t.Errorf("got %+v", r)
	}
	desktop.sync(Synced)
	inStep(laptop, desktop)
}

func TestManySyncsAtOnce(t *testing.T) {
	first, _, remote := newPair(t, nil)
	var group sync.WaitGroup
	const machines = 5
	for i := range machines {
		m := remote.clone("--branch=main")
		m.mine(fmt.Sprint("s", i), fmt.Sprint("Rule ", i))
		group.Go(func() {
			if r, err := m.trySync(); err != nil || r.Outcome != Synced {
				t.Errorf("got %+v, %v", r, err)
			}
		})
	}
	group.Wait()
	if first.sync(Synced); len(StoredSessions(first.Store)) != machines {
		t.Errorf("got %q", StoredSessions(first.Store))
	}
}

func TestSyncReportsARefusalWithoutThePassword(t *testing.T) {
	laptop, _, remote := newPair(t, nil)
	remote.write("hooks/pre-receive", "#!/bin/sh\necho 'read-only: https://dev:"+"hunter2@example.com/store' >&2\nexit 1\n")
	laptop.mine("s", "Use pnpm.")
	if r := laptop.sync(Rejected); !strings.Contains(r.Detail, "read-only: https://example.com/store") {
		t.Errorf("got %q", r.Detail)
	}
}

func TestPassword(t *testing.T) {
	for url, want := range map[string]string{
		"https://dev:" + "p@ss/w rd@example.com/a": "p@ss/w rd", "dev:" + "pw@example.com:a/b": "pw",
		"https://dev@example.com:8443/a": "", "git@example.com:a/b": "", "git@example.com:a/b@2": "", "/srv/a:b@c": "", "": "",
	} {
		if got := password(url); got != want {
			t.Errorf("%s gave %q, want %q", url, got, want)
		}
		if said := (git{passwords: []string{want}}).reason("fatal: no '" + url + "'"); want != "" && strings.Contains(said, want) {
			t.Errorf("the message is %q", said)
		}
	}
}

func TestGitsMessagesHideACapturesName(t *testing.T) {
	got := git{}.reason("error: open(\"2026-07-13T11-02-45Z-my-password-is.yaml\"): Permission denied\nhint: try again\n")
	if want := `open("2026-07-13T11-02-45Z-….yaml"): Permission denied`; got != want {
		t.Errorf("got %s", got)
	}
}

// The remote's program stands in for whatever would ask for a password.
func TestUnattendedSyncTurnsPromptsOff(t *testing.T) {
	laptop, _, _ := newPair(t, nil)
	laptop.git("config", "core.sshCommand", "ssh -i key")
	laptop.git("config", "remote.origin.uploadpack", "env > .git/seen; git-upload-pack")
	laptop.sync(Synced)
	for _, want := range []string{"GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "GCM_INTERACTIVE=never", "GIT_SSH_COMMAND=ssh -i key -o BatchMode=yes"} {
		if !strings.Contains(laptop.read(".git/seen"), want+"\n") {
			t.Errorf("git ran without %s", want)
		}
	}
}

func TestSyncRefuses(t *testing.T) {
	laptop, desktop, _ := newPair(t, nil)
	inner := machine{t, store.Store{Dir: laptop.Path("inner")}}
	inner.mine("s", "Use pnpm.")
	desktop.git("checkout", "--detach")
	undecided := newMachine(t)
	undecided.git("remote", "add", "one", laptop.Dir)
	undecided.git("remote", "add", "two", desktop.Dir)
	for want, m := range map[error]machine{ErrNotRepository: inner, ErrDetached: desktop, ErrWhichRemote: undecided} {
		if r, err := m.trySync(); !errors.Is(err, want) || r.Outcome != "" || m.git("diff", "--cached") != "" {
			t.Errorf("got %+v, %v; want %v", r, err, want)
		}
	}
}
