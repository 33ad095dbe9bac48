package syncrepo

import (
	"encoding/xml"
	"errors"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"
	"pgregory.net/rapid"
)

func TestInitOverwritesNothing(t *testing.T) {
	m := newFolder(t)
	m.write(".gitignore", "mine\n")
	done := m.init(WorkflowSource{Source: "https://example.com/sluice.git", Ref: onMain.Head})
	if !done.NewRepository || done.IgnoresLogs || len(done.Created) != 3 || !slices.Equal(done.Differing, []string{".gitignore"}) {
		t.Errorf("got %+v", done)
	}
	m.check()
	workflow := m.read(WorkflowFile)
	if done = m.init(WorkflowSource{}); done.NewRepository || len(done.Kept) != 4 || m.read(WorkflowFile) != workflow || m.read(".gitignore") != "mine\n" {
		t.Errorf("got %+v", done)
	}
}

func TestInitKeepsLineEndsOnWindows(t *testing.T) {
	m := newMachine(t)
	name := m.mine("s", "Use pnpm.").candidate
	m.commit("Mine")
	if m.clone("--config=core.autocrlf=true").read(name) != m.read(name) {
		t.Error("the checkout changed the file")
	}
}

func TestResolveSource(t *testing.T) {
	const url = "https://example.com/sluice.git"
	local := newMachine(t)
	local.commit("First")
	local.git("tag", "v1.0.0")
	first := local.git("rev-parse", "HEAD")
	local.commit("Second")
	second := local.git("rev-parse", "HEAD")
	for _, c := range []struct {
		source, ref string
		build       Build
		want        string
	}{
		{url, "", Build{Version: "v1.2.0"}, "v1.2.0"},
		{url, "", Build{Version: "v1.2.0-rc.1-dirty"}, "v1.2.0-rc.1"},
		{url, "", Build{Version: "v1.2.0-14-g3f2a9c1-dirty"}, "3f2a9c1"},
		{url, "", Build{Version: "3f2a9c1"}, "3f2a9c1"},
		{url, "", Build{Version: "v0.0.0-20260713090000-3f2a9c1d3f2a+dirty"}, "3f2a9c1d3f2a"},
		{url, "", Build{Version: "v1.2.1-0.20260713090000-3f2a9c1d3f2a"}, "3f2a9c1d3f2a"},
		{url, "", Build{"v1.2.0", first}, first},
		{url, "", Build{Version: "devel"}, ""},
		{"git@example.com:tools/sluice.git", "v2.0.0", Build{"v1.2.0", first}, "v2.0.0"},
		{local.Dir, "", Build{Version: "devel"}, second},
		{local.Dir, "", Build{Version: "v1.0.0"}, first},
		{local.Dir, "", Build{Revision: onMain.Head}, second},
		{"file://" + local.Dir, "main", Build{}, second},
	} {
		if src, err := ResolveSource(t.Context(), c.source, c.ref, c.build, local.workspace().Scanner); err != nil || src.Ref != c.want {
			t.Errorf("%+v gave %+v, %v", c, src, err)
		}
	}
	for _, c := range [][2]string{
		{url, "main"}, {url, "refs/heads/x"}, {url, "--all"}, {url, "$(id)"}, {url, token("ref")}, {local.Dir, "v9"}, {local.Path("missing"), ""},
		{"--upload-pack=x:y", ""}, {"ext::sh", ""}, {url + "${{ github.ref }}", ""}, {url + "\nx: y", ""},
	} {
		if src, err := ResolveSource(t.Context(), c[0], c[1], Build{}, local.workspace().Scanner); err == nil {
			t.Errorf("%q gave %+v", c, src)
		}
	}
	for _, source := range []string{"https://dev:" + "pw@example.com/a", "https://" + token("url") + "@example.com/a", url + "?key=1"} {
		if _, err := ResolveSource(t.Context(), source, "", Build{}, local.workspace().Scanner); !errors.Is(err, ErrSourceCredential) {
			t.Errorf("%s gave %v", source, err)
		}
	}
}

// awkward is a path made of what shells, cron, YAML and XML treat specially.
var awkward = rapid.StringMatching(`/[a-zé'"\\%$&;<>#:*(){}\[\] ` + "`" + `]{1,12}`)

func TestSourceStaysTextInTheWorkflow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		src := WorkflowSource{Source: awkward.Draw(t, "source"), Ref: "1234567"}
		files, err := scaffold(src)
		if err != nil {
			t.Fatal(err)
		}
		var workflow struct{ Env map[string]string }
		err = yaml.Unmarshal(files[len(files)-1].Data, &workflow)
		if err != nil || workflow.Env["SLUICE_SOURCE"] != src.Source || workflow.Env["SLUICE_REF"] != src.Ref {
			t.Fatalf("got %q, %v", workflow.Env, err)
		}
	})
}

// asCron returns the command that cron gives to sh. Some crons also halve a
// doubled backslash, so there must be none.
func asCron(t *rapid.T, line string) string {
	command := strings.SplitN(line, " ", 6)[5]
	if strings.Contains(command, `\\`) || strings.Count(command, "%") != strings.Count(command, `\%`) {
		t.Fatalf("cron would change %s", command)
	}
	return strings.ReplaceAll(command, `\%`, "%")
}

func TestPathsStayTextInTheSchedule(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs sh")
	}
	m := newFolder(t)
	const name = `it's 100% "$HOME" & \more/sluice`
	m.write(name, "#!/bin/sh\necho report\nprintf '%s\\n' \"$CODEX_HOME\" \"$@\" >&2\n[ $1 = sync ]\n")
	rapid.Check(t, func(t *rapid.T) {
		home, codex := awkward.Draw(t, "home"), awkward.Draw(t, "codex")
		job := Job{Binary: m.Path(name), Home: home, Log: m.Path(name + ".log"), Env: []string{"CODEX_HOME=" + codex}}
		var plist struct {
			Arguments []string `xml:"dict>array>string"`
		}
		if err := xml.Unmarshal([]byte(job.Weekly("darwin").Text), &plist); err != nil {
			t.Fatal(err)
		}
		want := strings.Join([]string{codex, "propose", "--write", "--redact", "--home", home, "--require-logs", codex, "sync", "--home", home, ""}, "\n")
		for _, command := range [][]string{plist.Arguments, {"sh", "-c", asCron(t, job.Weekly("linux").Text)}} {
			m.write(name+".log", "")
			out, err := exec.Command(command[0], command[1:]...).Output()
			if _, log, _ := strings.Cut(m.read(name+".log"), "\n"); err == nil || len(out) > 0 || log != want {
				t.Fatalf("%q printed %q, logged %q and ended with %v", command, out, log, err)
			}
		}
	})
}

func TestScheduleOnWindows(t *testing.T) {
	got := Job{Binary: `C:\O'Neil & $co\sluice.exe`, Home: `D:\`, Log: `D:\log`, Env: []string{`CODEX_HOME=E:\a b`}}.Weekly("windows").Text
	for _, want := range []string{`"$env:CODEX_HOME=''E:\a b''; `, `& ''C:\O''''Neil & $co\sluice.exe'' ''sync'' ''--home'' ''D:\'' >$null 2>>$log;`} {
		if !strings.Contains(got, want) {
			t.Errorf("%s lacks %s", got, want)
		}
	}
}
