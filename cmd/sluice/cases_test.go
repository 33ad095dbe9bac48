package main

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sluice/sluice/propose"
	"github.com/sluice/sluice/redact"
)

// sandbox is a scratch HOME in which to run the real binary, which TestMain put on PATH.
type sandbox struct {
	t                 testing.TB
	home, logs, store string
}

func newSandbox(t testing.TB) sandbox {
	home := t.TempDir()
	return sandbox{t, home, filepath.Join(t.TempDir(), "logs"), filepath.Join(home, "store")}
}

func (s sandbox) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s sandbox) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = s.home, append(scratchEnv(s.home), "PATH="+os.Getenv("PATH"), "SLUICE_HOME="+s.store)
	return cmd
}

// propose runs `sluice propose --json` and requires an exit code.
func (s sandbox) propose(code int, args ...string) (report propose.Report, output string) {
	s.t.Helper()
	return s.finish(s.command("sluice", append([]string{"propose", "--json"}, args...)...), code)
}

func (s sandbox) finish(cmd *exec.Cmd, code int) (report propose.Report, output string) {
	s.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != code {
		s.t.Fatalf("got %v, want exit code %d\n%s", err, code, &stderr)
	}
	if stdout.Len() > 0 {
		s.check(json.Unmarshal(stdout.Bytes(), &report))
	}
	return report, stdout.String() + stderr.String()
}

// written returns the content of every file under dir, by its name there.
func (s sandbox) written(dir string) map[string]string {
	files := map[string]string{}
	s.check(fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(data)
		return err
	}))
	return files
}

// expectation is a case's expect.json, which fixtures/README.md describes.
type expectation struct {
	Human, Optional, Assistant, Absent []string
	Anchors                            [][4]string
	Repo                               bool
}

func TestCases(t *testing.T) {
	paths, _ := filepath.Glob("../../fixtures/cases/*/*/expect.json")
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	setup := newSandbox(t)
	setup.check(setup.command("git", "init", "-q", "-b", "main").Run())
	setup.check(setup.command("git", "commit", "-q", "--allow-empty", "-m", "Start").Run())
	for _, path := range paths {
		t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			var want expectation
			data, err := os.ReadFile(path)
			s.check(err)
			s.check(json.Unmarshal(data, &want))
			s.check(os.CopyFS(s.logs, os.DirFS(filepath.Join(filepath.Dir(path), "logs"))))
			args := []string{s.logs, "--show", "--write"}
			if want.Repo {
				args = append(args, "--repo", setup.home)
			}
			report, output := s.propose(exitDone, args...)
			for _, content := range s.written(s.home) {
				output += content
			}
			want.compare(t, report, output)
		})
	}
}

func (want expectation) compare(t *testing.T, report propose.Report, output string) {
	texts := map[string][]string{}
	var anchors [][4]string
	for _, c := range report.Candidates {
		for _, turn := range c.Transcript {
			anchors = append(anchors, [4]string{turn.Text, turn.Repository, turn.Branch, turn.Head})
			if turn.Role == "assistant" || !slices.Contains(want.Optional, turn.Text) {
				texts[turn.Role] = append(texts[turn.Role], turn.Text)
			}
		}
	}
	for role, wanted := range map[string][]string{"user": want.Human, "assistant": want.Assistant} {
		for i, text := range wanted {
			wanted[i] = strings.TrimSpace(redact.Clean(text))
		}
		slices.Sort(wanted)
		if slices.Sort(texts[role]); wanted != nil && !slices.Equal(texts[role], wanted) {
			t.Errorf("%s turns:\n got %q\nwant %q", role, texts[role], wanted)
		}
	}
	for _, a := range want.Anchors {
		if a[0] = strings.TrimSpace(redact.Clean(a[0])); !slices.Contains(anchors, a) {
			t.Errorf("no turn has the anchors %q", a)
		}
	}
	for _, text := range want.Absent {
		if strings.Contains(output, text) {
			t.Errorf("the output holds %q", text)
		}
	}
}
