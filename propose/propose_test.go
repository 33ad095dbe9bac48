package propose

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/sluice/sluice/ingest"
	"github.com/sluice/sluice/internal/store"
)

func Example() {
	report, err := Run(context.Background(), Options{Paths: []string{"../fixtures/week"}, Store: "testdata/no-store"})
	if err != nil {
		fmt.Println(err)
		return
	}
	top := report.Rules[0]
	fmt.Println(report.Status, len(report.Candidates), "candidates")
	fmt.Println(top.Text, top.Sessions, top.Scope, top.Status)
	// Output:
	// dry-run 11 candidates
	// Use pnpm, not npm. 4 personal pending
}

// failer is what testing.T and rapid.T share.
type failer interface {
	Helper()
	Fatal(...any)
	Fatalf(string, ...any)
}

func check(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// run returns the report, and how many bytes of logs were opened for it.
func run(t failer, o Options) (*Report, int64) {
	t.Helper()
	var opened atomic.Int64
	o.Progress = func(_, total int64) { opened.Store(total) }
	report, err := Run(context.Background(), o)
	check(t, err)
	return report, opened.Load()
}

func asJSON(t failer, report *Report) string {
	data, err := json.Marshal(report)
	check(t, err)
	return string(data)
}

func copyOf(t *testing.T, dirs ...string) string {
	root := t.TempDir()
	for _, dir := range dirs {
		check(t, os.CopyFS(filepath.Join(root, filepath.Base(dir)), os.DirFS(dir)))
	}
	return root
}

func TestTheReportIsTheSameForAnyNumberOfWorkers(t *testing.T) {
	o := Options{Paths: []string{copyOf(t, "../fixtures/cases", "../fixtures/week")}, Store: t.TempDir(), Show: true, Now: time.Now(), Workers: 1, MinSessions: 1}
	want, _ := run(t, o)
	for _, o.Workers = range []int{2, 16} {
		if got, _ := run(t, o); asJSON(t, got) != asJSON(t, want) || len(got.Candidates) < 100 {
			t.Errorf("%d workers give another report, with %d candidates", o.Workers, len(got.Candidates))
		}
	}
}

func TestTheCacheChangesOnlyWhatIsOpened(t *testing.T) {
	logs := copyOf(t, "../fixtures/cases", "../fixtures/week")
	// A log with imported turns is read in every run.
	imports, _ := filepath.Glob(filepath.Join(logs, "cases", "*", "*import*"))
	for _, dir := range imports {
		check(t, os.RemoveAll(dir))
	}
	blocked := `{"type":"session.start","data":{"sessionId":"b","context":{"repository":"a/b","branch":"main","headCommit":"1234567"}}}` + "\n" +
		`{"type":"user.message","data":{"content":"AKIA` + strings.Repeat("Z", 16) + `"}}` + "\n"
	check(t, os.WriteFile(filepath.Join(logs, "blocked.jsonl"), []byte(blocked), 0o600))
	o := Options{Paths: []string{logs}, Store: t.TempDir(), CacheDir: t.TempDir(), Write: true, Now: time.Now().Add(time.Minute)}
	first, all := run(t, o)

	same := func(what string, o Options, wantOpened func(int64) bool) {
		t.Helper()
		o.Write = false
		got, opened := run(t, o)
		o.CacheDir = ""
		if want, _ := run(t, o); asJSON(t, got) != asJSON(t, want) || !wantOpened(opened) {
			t.Errorf("%s: %d of %d bytes were opened, and the reports are equal: %v", what, opened, all, asJSON(t, got) == asJSON(t, want))
		}
	}
	none, some, every := func(n int64) bool { return n == 0 }, func(n int64) bool { return n > 0 && n < all/10 }, func(n int64) bool { return n == all }
	with := func(change func(*Options)) Options {
		changed := o
		change(&changed)
		return changed
	}
	same("nothing changed", o, none)
	same("a window", with(func(o *Options) { o.Until = time.Date(2026, 12, 16, 0, 0, 0, 0, time.UTC) }), none)
	same("another build", with(func(o *Options) { o.Build = "next" }), every)
	same("other flags", with(func(o *Options) { o.Redact = true }), every)
	if again, _ := run(t, o); len(again.Blocked) != 1 || len(again.Written) != 0 {
		t.Errorf("the second run blocked %v and wrote %v", again.Blocked, again.Written)
	}

	observations, _ := filepath.Glob(filepath.Join(o.Store, store.ObservationsDir, "*", "*"))
	for what, path := range map[string]string{"a candidate gone": first.Written[0], "observations gone": observations[0]} {
		check(t, os.Remove(path))
		same(what, o, some)
		run(t, o)
		same(what+", then restored", o, none)
	}

	log := first.Candidates[0].Source
	info, err := os.Stat(log)
	check(t, err)
	data, _ := os.ReadFile(log)
	check(t, os.WriteFile(log, bytes.Replace(data, []byte("integer"), []byte("INTEGER"), 1), 0o600))
	if runtime.GOOS != "windows" {
		check(t, os.Chtimes(log, info.ModTime(), info.ModTime()))
	}
	same("a log rewritten at the same size", o, some)

	check(t, os.WriteFile(filepath.Join(o.Store, store.SecretRulesFile), []byte("[[rules]]\nid = 'x'\nregex = 'zzzz'\n"), 0o600))
	same("other secret rules", o, every)
}

func TestTheCacheHoldsNoConversationAndMayBeDamaged(t *testing.T) {
	o := Options{Paths: []string{copyOf(t, "../fixtures/week")}, Store: t.TempDir(), CacheDir: t.TempDir(), Write: true, Now: time.Now().Add(time.Minute)}
	_, all := run(t, o)
	paths, _ := filepath.Glob(filepath.Join(o.CacheDir, "*", "logs-*"))
	for _, path := range paths {
		data, err := os.ReadFile(path)
		check(t, err)
		if bytes.Contains(data, []byte("pnpm")) {
			t.Error("the cache holds words of a turn or of a capture's name")
		}
		check(t, os.WriteFile(path, data[:len(data)/2], 0o600))
	}
	if len(paths) == 0 {
		t.Fatal("there is no cache")
	}
	if report, opened := run(t, o); opened != all || len(report.Candidates) != 11 {
		t.Errorf("%d of %d bytes were opened, for %d candidates", opened, all, len(report.Candidates))
	}
}

// storedTurns lists the id of every turn in the store, as often as it is there.
func storedTurns(t failer, dir string) []string {
	candidates, problems, err := store.CandidateKind.ReadAll(store.Store{Dir: dir})
	if err != nil || len(problems) > 0 {
		t.Fatalf("%v, %v", problems, err)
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

// Logs that grow, and are mined in any order and any number of runs, end as one run leaves them.
func TestHowLogsArriveDoesNotMatter(t *testing.T) {
	files, err := ingest.Find("../fixtures/week/session-state", "../fixtures/week/codex-sessions")
	check(t, err)
	whole := Options{Store: t.TempDir(), Write: true, MinSessions: 1}
	for _, f := range files {
		whole.Paths = append(whole.Paths, f.Path)
	}
	want, _ := run(t, whole)
	tempDir := t.TempDir
	rapid.Check(t, func(t *rapid.T) {
		dir := tempDir()
		o := Options{Store: filepath.Join(dir, "store"), CacheDir: filepath.Join(dir, "cache"), Paths: []string{dir}, Write: true, MinSessions: 1}
		var got *Report
		for round := range 2 {
			for i, path := range rapid.Permutation(whole.Paths).Draw(t, "order") {
				data, _ := os.ReadFile(path)
				if round == 0 {
					data = data[:rapid.IntRange(0, len(data)).Draw(t, "written so far")]
				}
				check(t, os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".jsonl")), data, 0o600))
			}
			got, _ = run(t, o)
		}
		if !slices.Equal(storedTurns(t, o.Store), storedTurns(t, whole.Store)) || !reflect.DeepEqual(got.RuleList, want.RuleList) {
			t.Fatalf("got %+v\nwant %+v", got.RuleList, want.RuleList)
		}
	})
}
