//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/workspace"
	"github.com/sluice/sluice/propose"
)

const faultSessions = 400

// busySandbox has enough logs that a run can be caught while it writes.
func busySandbox(t *testing.T) sandbox {
	s := newSandbox(t)
	for i := range faultSessions {
		prompts := []string{"Use pnpm, not npm.", strings.Repeat("Look at the handler. ", 1+i/4)}
		s.check(writeSession(s.logs, fmt.Sprint("s", i), "acme/api", time.Now().Add(time.Duration(i-faultSessions)*time.Minute), prompts...))
	}
	return s
}

// wantWhole requires that the store holds nothing but whole files, and returns its turns' ids.
func (s sandbox) wantWhole() []string {
	s.t.Helper()
	ws, err := workspace.Open(workspace.Options{Dir: s.store})
	s.check(err)
	snapshot, err := ws.Read()
	s.check(err)
	candidates, valid := snapshot.Files().Candidates, 0
	for _, dir := range store.Dirs() {
		valid += len(snapshot.Names(dir))
	}
	files := 0
	for name := range s.written(s.store) {
		// Only Linux can write a file that has no name yet.
		if temporary, _ := filepath.Match(store.TempPattern, name); !temporary || runtime.GOOS == "linux" {
			files++
		}
	}
	if len(snapshot.Problems) > 0 || files != valid {
		s.t.Fatalf("%d files, of which %d are the store's; %v", files, valid, snapshot.Problems)
	}
	var ids []string
	for _, c := range candidates {
		for _, turn := range c.Turns {
			ids = append(ids, turn.ID)
		}
	}
	slices.Sort(ids)
	return ids
}

// wantFinished runs again, and requires every turn once and the rule from every session.
func (s sandbox) wantFinished() {
	s.t.Helper()
	s.wantWhole()
	report, _ := s.propose(exitDone, s.logs, "--write")
	if ids := s.wantWhole(); len(ids) != 4*faultSessions || len(slices.Compact(ids)) != len(ids) || report.Rules[0].Sessions != faultSessions {
		s.t.Errorf("%d turns are stored, and the rule has %d sessions", len(ids), report.Rules[0].Sessions)
	}
}

// signalWhileWriting signals a run as soon as it has written a candidate.
func (s sandbox) signalWhileWriting(signal os.Signal) *exec.Cmd {
	cmd := s.command("sluice", "propose", s.logs, "--write")
	s.check(cmd.Start())
	ended := make(chan bool, 1)
	go func() { ended <- cmd.Wait() == nil }()
	for len(ended) == 0 {
		if found, _ := filepath.Glob(filepath.Join(s.store, store.CandidatesDir, "*", "*")); len(found) > 0 {
			_ = cmd.Process.Signal(signal) // it may just have ended
			break
		}
	}
	<-ended
	return cmd
}

func TestASignalLosesNothing(t *testing.T) {
	for signal, code := range map[os.Signal]int{os.Kill: -1, os.Interrupt: exitInterrupted} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			s := busySandbox(t)
			// A run can win the race and end first.
			for attempt := 1; s.signalWhileWriting(signal).ProcessState.ExitCode() != code; attempt++ {
				if s.check(os.RemoveAll(s.store)); attempt == 20 {
					t.Fatalf("no run ended with exit code %d", code)
				}
			}
			s.wantFinished()
		})
	}
}

func TestTwoWritersAtOnce(t *testing.T) {
	t.Parallel()
	s := busySandbox(t)
	other := s.command("sluice", "propose", s.logs, "--write")
	s.check(other.Start())
	s.propose(exitDone, s.logs, "--write")
	s.check(other.Wait())
	s.wantFinished()
}

// A limit on file size fails a write part of the way through, as a full disk does.
func TestAFailedWriteLosesNothing(t *testing.T) {
	t.Parallel()
	s := busySandbox(t)
	_, output := s.finish(s.command("sh", "-c", `ulimit -f 2 && exec sluice propose "$0" --write --json`, s.logs), exitAttention)
	if !strings.Contains(output, "cannot write") {
		t.Errorf("the output is %.300s", output)
	}
	s.wantFinished()
}

func TestAFullDiskLosesNothing(t *testing.T) {
	s := busySandbox(t)
	s.check(os.Mkdir(s.store, 0o700))
	if out, err := exec.Command("mount", "-t", "tmpfs", "-o", "size=200k", "tmpfs", s.store).CombinedOutput(); err != nil {
		t.Skipf("cannot mount a small disk: %s", out)
	}
	t.Cleanup(func() { s.check(exec.Command("umount", s.store).Run()) })
	if _, output := s.propose(exitAttention, s.logs, "--write"); !strings.Contains(output, "no space left") {
		t.Errorf("the output is %.300s", output)
	}
	s.check(exec.Command("mount", "-o", "remount,size=20m", s.store).Run())
	s.wantFinished()
}

func TestBadFilesCostOnlyThemselves(t *testing.T) {
	s := newSandbox(t)
	for _, id := range []string{"good", "growing", "locked-file", "locked-folder"} {
		s.check(writeSession(s.logs, id, "acme/api", time.Now(), "Hello."))
	}
	growing, err := os.OpenFile(filepath.Join(s.logs, "growing", "events.jsonl"), os.O_APPEND|os.O_WRONLY, 0)
	s.check(err)
	defer growing.Close()
	_, err = growing.WriteString(`{"type":"user.message","data":{"content":"Half a pro`)
	s.check(err)
	s.check(syscall.Mkfifo(filepath.Join(s.logs, "fifo.jsonl"), 0o600))
	for link, target := range map[string]string{"loop": ".", "self.jsonl": "self.jsonl", "gone.jsonl": "nowhere", "again": "good"} {
		s.check(os.Symlink(target, filepath.Join(s.logs, link)))
	}
	for _, name := range []string{"locked-file/events.jsonl", "locked-folder"} {
		s.check(os.Chmod(filepath.Join(s.logs, name), 0))
		t.Cleanup(func() { s.check(os.Chmod(filepath.Join(s.logs, name), 0o700)) })
	}

	cmd := s.command("sluice", "propose", s.logs, "--json")
	if os.Geteuid() == 0 {
		// Without these two capabilities, root is bound by a file's mode like anyone.
		if cmd = s.command("setpriv", append([]string{"--bounding-set=-dac_override,-dac_read_search"}, cmd.Args...)...); cmd.Err != nil {
			t.Skip("root can read anything, and there is no setpriv to stop it")
		}
	}
	report, _ := s.finish(cmd, exitAttention)
	var got []string
	for _, w := range report.Warnings {
		got = append(got, fmt.Sprintf("%s:%d: %s", w.Source[strings.LastIndex(w.Source, "/logs/")+6:], w.Line, w.Message))
	}
	slices.Sort(got)
	want := []string{
		"fifo.jsonl:0: cannot be read: not a regular file",
		"gone.jsonl:0: cannot be read: no such file or directory",
		"growing/events.jsonl:4: the last line is cut short; the log may still be being written",
		"locked-file/events.jsonl:0: cannot be read: permission denied",
		"locked-folder:0: cannot be read: permission denied",
		"loop:0: cannot be read: a symbolic link that leads back to a folder above it",
		"self.jsonl:0: cannot be read: too many levels of symbolic links",
	}
	if !slices.Equal(got, want) || len(report.Candidates) != 2 || report.Skipped[0].Reason != propose.Unreadable {
		t.Errorf("%d candidates, and the warnings\n%s", len(report.Candidates), strings.Join(got, "\n"))
	}
}

func TestATurnPastTheLimitCostsOnlyItself(t *testing.T) {
	s := newSandbox(t)
	s.check(writeSession(s.logs, "s1", "acme/api", time.Now(), strings.Repeat("x", 16<<20+1), "Hello."))
	report, output := s.propose(exitDone, s.logs)
	if report.Candidates[0].HumanTurns != 1 || report.Dropped["over_limit"] != 1 || !strings.Contains(output, "events.jsonl:2: a turn is longer than the limit of 16 MiB") {
		t.Errorf("the output is %s", output)
	}
}

func TestTheReportFitsAScreen(t *testing.T) {
	s := newSandbox(t)
	for i := range 500 {
		prompts := []string{"Use pnpm, not npm.", fmt.Sprintf("Remember: %s.", []string{"sign commits", "no emojis", "target node 22", "tabs not spaces", "pin versions", "small PRs"}[i%6])}
		if i%25 == 0 {
			prompts = append(prompts, fakeToken(fmt.Sprint(i)))
		}
		s.check(writeSession(s.logs, fmt.Sprint("s", i), fmt.Sprint("acme/r", i%41), time.Now(), prompts...))
	}
	out, _ := s.command("sluice", "propose", s.logs).CombinedOutput()
	if lines := strings.Count(string(out), "\n"); lines > 36 || !strings.Contains(string(out), "Blocked  20 sessions") {
		t.Errorf("%d lines:\n%s", lines, out)
	}
}
