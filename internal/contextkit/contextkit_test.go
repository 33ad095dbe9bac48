package contextkit_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/sluice/sluice/internal/contextkit"
	"github.com/sluice/sluice/internal/secrettest"
	"github.com/sluice/sluice/redact"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newProject(t *testing.T) contextkit.Project {
	home := contextkit.Home{Dir: t.TempDir(), Env: func(string) string { return "" }, Now: time.Now, Scanner: must(redact.New(nil))}
	return must(home.Project("acme/api", nil))
}

// edited returns the example record with each old text replaced by the new one after it.
func edited(pairs ...string) []byte {
	return []byte(strings.NewReplacer(pairs...).Replace(exampleRecord))
}

func capture(p contextkit.Project, pairs ...string) contextkit.Stored {
	return must(p.Capture(must(contextkit.ParseRecord(edited(pairs...))), false))
}

func fakeToken() string { return secrettest.Token() }

func TestParseRecord(t *testing.T) {
	for _, c := range []struct{ old, new, wantError string }{
		{"\n", "\r\n", ""},
		{"branch: main", `branch: "a/b"`, ""},
		{"09:00:00Z", "09:00:00.123456+05:30", ""},
		{"T09:00:00Z", " 09:00-0400", ""},
		{"- The source says so.", "````\n```\n## Quoted\n```\n````", ""},
		{"Retries stop at five.", strings.Repeat("é", 600), ""},
		{"Retries stop at five.", strings.Repeat("é", 601), "at most 600"},
		{"Retries stop at five.", "- None.", "must not be empty"},
		{"Retries stop at five.", "One.\u2028## Two", "headings"},
		{"- The source says so.", "```", "headings"},
		{"- Read once.", strings.Repeat("x\n", 220), "220 lines"},
		{"- throttling", "- a\n- b\n- c\n- d", "at most 3"},
		{"- throttling", "- a\n- None.", "bullets"},
		{"---\nschema", "\ufeff---\nschema", "byte order mark"},
		{"09:00:00Z", "09:00:00", "`observed_at`"},
		{"id: retry-cap", "id: ../cap", "`id`"},
		{"review: proposed", "review: proposed\nreview: accepted", "line 13"},
		{"review: proposed", "review: proposed\nowner: me", "unexpected field `owner`"},
		{"head: 1234567\n", "", "missing `head`"},
	} {
		_, err := contextkit.ParseRecord(edited(c.old, c.new))
		if (err == nil) != (c.wantError == "") || err != nil && !strings.Contains(err.Error(), c.wantError) {
			t.Errorf("with %.40q: error %v, want %q", c.new, err, c.wantError)
		}
	}
}

func TestValidBranchAgreesWithGit(t *testing.T) {
	for _, name := range []string{
		"main", "feat/x.y", "detached@3f2a9c1", "é", "'a'", "a.locked", "a/-b", "a./b",
		"HEAD", "-a", ".a", "a/.b", "a..b", "a.", "a/", "/a", "a//b", "a.lock", "a.lock/b", "a@{b", "a~", "a^", "a:", "a?", "a*", "a[", `a\b`, "a b",
	} {
		want := exec.Command("git", "check-ref-format", "--branch", name).Run() == nil
		if got := contextkit.ValidBranch(name); got != want {
			t.Errorf("ValidBranch(%q) = %v, and git says %v", name, got, want)
		}
	}
}

func TestEventsReplayToTheStateThatWasReported(t *testing.T) {
	p, serial := newProject(t), 0
	states := rapid.Custom(func(t *rapid.T) contextkit.State {
		return contextkit.State{
			Review:    contextkit.Review(rapid.SampledFrom(append([]string{"", "bad"}, contextkit.Reviews...)).Draw(t, "review")),
			Freshness: contextkit.Freshness(rapid.SampledFrom(append([]string{"", "bad"}, contextkit.Freshnesses...)).Draw(t, "freshness")),
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		serial++
		p := must(p.Project(fmt.Sprint("acme/p", serial), nil))
		want := capture(p, "acme/api", p.Name).State
		for _, to := range rapid.SliceOfN(states, 1, 4).Draw(t, "changes") {
			change, err := p.ChangeState(t.Context(), "retry-cap", to, "why")
			if err != nil {
				continue
			}
			final := want.Freshness == contextkit.Revoked || want.Freshness == contextkit.Superseded
			if next := change.Effective; final && next.Freshness != want.Freshness || next.Review == contextkit.Proposed && want.Review != next.Review {
				t.Fatalf("%v became %v", want, next)
			}
			want = change.Effective
		}
		if got := must(p.Records()); len(got.Valid) != 1 || got.Valid[0].State != want {
			t.Fatalf("read %+v, want the state %v", got, want)
		}
	})
}

func TestOneOfManyEqualDecisionsIsRecorded(t *testing.T) {
	p := newProject(t)
	capture(p)
	// All start by finding the lock of a process that has ended.
	ended := exec.Command("git", "--version")
	check(t, ended.Run())
	lock := filepath.Join(p.Dir, "states", p.Key, "retry-cap", ".lock")
	check(t, os.MkdirAll(lock, 0o700))
	check(t, os.WriteFile(filepath.Join(lock, "owner.json"), fmt.Appendf(nil, `{"pid":%d}`, ended.Process.Pid), 0o600))

	var wg sync.WaitGroup
	var recorded atomic.Int32
	r := must(p.Home.Records()).Proposed()[0]
	for range 8 {
		wg.Go(func() {
			if p.Decide(t.Context(), r, contextkit.Accepted, "checked") == nil {
				recorded.Add(1)
			}
		})
	}
	wg.Wait()
	if rs := must(p.Records()); recorded.Load() != 1 || len(rs.Active()) != 1 || len(rs.Proposed()) != 0 {
		t.Errorf("%d decisions were recorded, giving %+v", recorded.Load(), rs)
	}
}

func TestAnEditedRecordLosesItsAcceptance(t *testing.T) {
	p := newProject(t)
	path := capture(p).Path
	capture(p, "retry-cap", "other", "proposed", "accepted")
	must(p.ChangeState(t.Context(), "retry-cap", contextkit.State{Review: contextkit.Accepted}, "checked"))
	check(t, os.WriteFile(path, edited("five", "nine"), 0o600))
	if rs := must(p.Records()); len(rs.Valid) != 1 || rs.Valid[0].ID != "other" || !strings.Contains(rs.Invalid[0].Error, "does not bind") {
		t.Errorf("read %+v", rs)
	}
}

func TestWakeOrdersByInstantAndStopsAtItsLimit(t *testing.T) {
	p := newProject(t)
	capture(p, "retry-cap", "newest", "proposed", "accepted", "09:00:00Z", "08:00:00-05:00")
	for i := range 4 {
		capture(p, "retry-cap", fmt.Sprint("long", i), "proposed", "accepted", "Retries stop at five.", strings.Repeat("word ", 120))
	}
	if d := must(p.Wake()); d.Memories[0].ID != "newest" || d.Counts.Surfaced != 4 || d.Counts.Active != 5 || !d.Truncated {
		t.Errorf("the digest is %+v", d)
	}
}

func TestSearchFindsAnyScript(t *testing.T) {
	p := newProject(t)
	capture(p, "proposed", "accepted", "Retries stop at five.", "请检查数据库连接. Повторы ограничены.")
	for _, query := range []string{"数据库", "повторы"} {
		if found := must(p.Search(t.Context(), contextkit.Query{Text: query, Results: 1})); len(found.Records) != 1 {
			t.Errorf("%s found %+v", query, found)
		}
	}
}

func TestQueueMasksCredentials(t *testing.T) {
	p, token := newProject(t), fakeToken()
	for payload, secret := range map[string]string{
		`{"prompt":"use\n` + token + `"}`:                     token[4:],
		`{"a":[{"b":"\u0067` + token[1:] + `"}]}`:             token[4:],
		`{"` + token + `":1}`:                                 token[4:],
		`{"password":"` + token[4:24] + `","session_id":"s"}`: token[4:24],
	} {
		saved := must(os.ReadFile(must(p.Queue("stop", []byte(payload))).Pending))
		if strings.Contains(string(saved), secret) || !json.Valid(saved) {
			t.Errorf("saved %s", saved)
		}
	}
}

func TestASessionKeepsItsFirstProject(t *testing.T) {
	dir, other := t.TempDir(), t.TempDir()
	check(t, contextkit.Bind(dir, "../s", "acme/api"))
	check(t, contextkit.Bind(dir, "../s", "acme/api"))
	if contextkit.Bind(dir, "../s", "acme/web") == nil || contextkit.BoundProject("../s", other, dir) != "acme/api" {
		t.Error("the binding changed")
	}
	check(t, contextkit.Bind(other, "../s", "acme/web"))
	if got := contextkit.BoundProject("../s", other, dir); got != "" {
		t.Errorf("bindings that disagree gave %s", got)
	}
}

func TestBindingsDoNotPileUp(t *testing.T) {
	dir := t.TempDir()
	files := func() []string { return must(filepath.Glob(filepath.Join(dir, "session-bindings", "*.json"))) }
	check(t, contextkit.Bind(dir, "old", "acme/api"))
	check(t, os.Chtimes(files()[0], time.Time{}, time.Now().AddDate(0, 0, -31)))
	check(t, contextkit.Bind(dir, "new", "acme/api"))
	if contextkit.BoundProject("old", dir) != "" {
		t.Error("a binding outlived 30 days")
	}
	for i := range 510 {
		path := filepath.Join(dir, "session-bindings", fmt.Sprint(i, ".json"))
		check(t, os.WriteFile(path, nil, 0o600))
		check(t, os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour)))
	}
	check(t, contextkit.Bind(dir, "last", "acme/api"))
	if len(files()) != 500 || contextkit.BoundProject("new", dir) == "" || contextkit.BoundProject("last", dir) == "" {
		t.Errorf("%d bindings are left, or not the newest", len(files()))
	}
}

func TestForgetPayloadsDeletesOnlyTheSessionsOwn(t *testing.T) {
	p := newProject(t)
	for payload, wantKept := range map[string]bool{`{"session_id":"a"}`: false, `{"sessionId":"a"}`: false, `{"session_id":"b"}`: true} {
		path := must(p.Queue("stop", []byte(payload))).Pending
		check(t, p.ForgetPayloads([]string{"a"}))
		if _, err := os.Stat(path); (err == nil) != wantKept {
			t.Errorf("%s: %v", payload, err)
		}
	}
}
