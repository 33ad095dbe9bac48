package recall

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/workspace"
)

var day = time.Date(2026, 7, 1, 9, 0, 0, 0, time.UTC)

// fixture is a store and its cache. Each search opens them anew, as a process would.
type fixture struct {
	t       testing.TB
	options workspace.Options
	stored  int
}

func newFixture(t testing.TB) *fixture {
	return &fixture{t: t, options: workspace.Options{Dir: t.TempDir(), CacheRoot: t.TempDir()}}
}

func (f *fixture) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) open() *workspace.Workspace {
	ws, err := workspace.Open(f.options)
	f.check(err)
	return ws
}

// add stores turns of a session, later than all before, and returns the file's path.
func (f *fixture) add(session string, texts ...string) string {
	c := store.Candidate{SessionID: session, Agent: "copilot", Producer: "test", Verified: true, ObservedAt: day, ExtractedAt: day, Source: "log", SourceHash: strings.Repeat("0", 64)}
	for _, text := range texts {
		f.stored++
		text, truncated := store.Cut(text)
		c.Turns = append(c.Turns, store.Turn{
			ID: fmt.Sprintf("%012x", f.stored), Role: store.User, Time: day.Add(time.Duration(f.stored) * time.Minute), Text: text, Truncated: truncated,
			Anchor: &anchor.Anchor{Repository: "acme/api", Branch: "main", Head: "3f2a9c1", Source: anchor.FromLog},
		})
	}
	store.Number(c.Turns)
	file, err := c.Encode()
	f.check(err)
	path := filepath.Join(f.options.Dir, file.Name)
	f.check(os.MkdirAll(filepath.Dir(path), 0o700))
	f.check(os.WriteFile(path, file.Data, 0o600))
	return path
}

// bury adds a tombstone and nothing else, as a git pull does.
func (f *fixture) bury(session string) {
	f.check(f.open().Update(f.t.Context(), func(tx *workspace.Tx) error {
		return tx.Bury(store.Tombstone{SessionID: session, By: "dev", At: day})
	}))
}

func (f *fixture) search(q Query) Result {
	f.t.Helper()
	q.Turns = true
	result, err := Search(f.t.Context(), f.open(), q)
	f.check(err)
	return result
}

func (f *fixture) want(q Query, sessions ...string) {
	f.t.Helper()
	var got []string
	for _, h := range f.search(q).Hits {
		got = append(got, h.SessionID)
	}
	if !slices.Equal(got, sessions) {
		f.t.Errorf("%q finds %v, want %v", q.Text, got, sessions)
	}
}

func (f *fixture) caches(pattern string) []string {
	paths, err := filepath.Glob(filepath.Join(f.open().CacheDir(), pattern))
	f.check(err)
	return paths
}

func mark(words string) string { return "<" + words + ">" }

func TestWhatAQueryMatches(t *testing.T) {
	for _, c := range []struct{ text, query, want string }{
		{"We retried the uploads", "retry upload", "We <retried> the <uploads>"},
		{"set maxRetryCount to 3", "max_retry_count", "set <maxRetryCount> to 3"},
		{"set MAX_RETRY_COUNT to 3", "maxretrycount", "set <MAX_RETRY_COUNT> to 3"},
		{"the HTTPServer hangs", "server", "the HTTP<Server> hangs"},
		{"two URLs", "url", "two <URLs>"},
		{"see internal/wire/frame.go:42", "wire/frame.go", "see internal/<wire>/<frame>.<go>:42"},
		{`see internal\wire\frame.go`, "frame.go", `see internal\wire\<frame>.<go>`},
		{"push with `--force-with-lease`", "--force-with-lease", "push with `--<force-with-lease>`"},
		{"add a pre-commit hook", "precommit", "add a <pre-commit> hook"},
		{"port it from C++ to C", "c++", "port it from <C++> to C"},
		{"revert 3f2a9c1 now", "3F2A9C1", "revert <3f2a9c1> now"},
		{"the Café menu", "cafe", "the <Café> menu"},
		{"the cafe\u0301 menu", "CAFÉ", "the <cafe\u0301> menu"},
		{"Проверь миграции", "миграции", "Проверь <миграции>"},
		{"请检查数据库连接", "数据库", "请检查<数据库>连接"},
		{"请检查数据库连接", "库", "请检查数据<库>连接"},
		{"Redisのデータベースを消す", "redis ﾃﾞｰﾀﾍﾞｰｽ", "<Redis>の<データベース>を消す"},
		{"to be or not to be", "not to be", "<to> <be> or <not> <to> <be>"},
		{"the user's name", "user", "the <user's> name"},
		{"near the title", `title:* AND NEAR("`, "<near> the <title>"},
		{"I ask about caching", "When did I ask about caching?", "I ask about <caching>"},
	} {
		terms, wanted := queryTerms(subject(c.query)), map[key]bool{}
		for _, t := range terms {
			wanted[t.key] = true
		}
		h := Hit{Record: Record{Text: c.text}, Matches: matches(new(analyzer).analyze(c.text), wanted)}
		if got := h.Excerpt(100, mark); got != c.want {
			t.Errorf("%q marks %q, want %q", c.query, got, c.want)
		}
	}
}

func TestSubject(t *testing.T) {
	for query, want := range map[string]string{
		"When did I ask for a dark theme?":        "dark theme",
		"which session was about the flaky build": "flaky build",
		"Which session cookie expires first?":     "session cookie expires first",
		"What did the agent say about `go vet`?":  "`go vet`",
		"Where did we say never to rebase?":       "never to rebase",
		"Which request timed out?":                "request timed out",
		"find command is slow":                    "find command is slow",
		"the report page":                         "the report page",
		"What did I say?":                         "What did I say?",
	} {
		if got := subject(query); got != want {
			t.Errorf("%q is about %q, want %q", query, got, want)
		}
	}
}

func TestAnyTextSplitsAndExcerptsCleanly(t *testing.T) {
	piece := rapid.OneOf(rapid.StringN(0, 4, -1), rapid.SampledFrom([]string{" ", "日本語", "aB", "X_y", "c++", ". ", "\n", "ﾃﾞ", "\u0301", strings.Repeat("word", 60)}))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(piece, 0, 40).Draw(t, "text"), "")
		terms, wanted := new(analyzer).analyze(text), map[key]bool{}
		for i := 0; i < len(terms); i += 3 {
			wanted[terms[i].key] = true
		}
		squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
		h := Hit{Record: Record{Text: text}, Matches: matches(terms, wanted)}
		excerpt := strings.Trim(h.Excerpt(40, func(s string) string { return s }), "…")
		if !strings.Contains(squeeze(text), squeeze(excerpt)) || strings.ToValidUTF8(excerpt, "") != excerpt {
			t.Fatalf("the excerpt is %q", excerpt)
		}
		if passages := splitPassages(text, len(text)); squeeze(strings.Join(passages, "")) != squeeze(text) {
			t.Fatalf("the passages are %q", passages)
		}
	})
}

func TestExcerptGoesWhereMostWordsMatch(t *testing.T) {
	f, filler := newFixture(t), strings.Repeat("and so on ", 30)
	f.add("a", "The queue. "+filler+"The queue lost a message. "+filler)
	got := f.search(Query{Text: "queue message"}).Hits[0].Excerpt(48, mark)
	if want := "…and so on The <queue> lost a <message>. and so on and …"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAHitSaysThatItsTurnWasCut(t *testing.T) {
	f := newFixture(t)
	f.add("a", "short", strings.Repeat("long ", store.MaxTurnChars))
	for text, want := range map[string]bool{"short": false, "long": true} {
		if got := f.search(Query{Text: text}).Hits[0].Truncated; got != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
}

func TestRanking(t *testing.T) {
	f := newFixture(t)
	f.add("together", "the cache key is wrong for large files")
	f.add("apart", "the cache is wrong for large files key")
	f.add("context", "flaky login", "browser hangs")
	f.add("alone", "flaky login", "printer hangs")
	f.add("long", "deploy", "deploy", "deploy")
	f.add("short", "deploy")
	f.want(Query{Text: "cache key"}, "together", "apart")
	f.want(Query{Text: "flaky login browser", Limit: 1}, "context")
	f.want(Query{Text: "deploy", Limit: 2}, "long", "short")
	f.want(Query{Text: "?!"})
	f.want(Query{Limit: 2}, "short", "long")
}

func TestRulesComeBeforeMemory(t *testing.T) {
	hits := []Hit{{Kind: Turn, Score: 5}, {Kind: Memory, Score: 4}, {Kind: Turn, Score: 3}, {Kind: Rule, Score: 2}, {Kind: Memory, Score: 1}}
	putRulesFirst(hits)
	if want := []Hit{{Kind: Turn, Score: 5}, {Kind: Rule, Score: 4}, {Kind: Memory, Score: 4}, {Kind: Turn, Score: 3}, {Kind: Memory, Score: 1}}; !reflect.DeepEqual(hits, want) {
		t.Errorf("got %v", hits)
	}
}

func TestTurnsAreSearchedOnlyOnRequest(t *testing.T) {
	f := newFixture(t)
	f.add("a", "invoices are in cents")
	memory := []Record{{ID: "here", Project: "Acme/API", Text: "invoices"}, {ID: "elsewhere", Project: "acme/web", Text: "invoices"}}
	for text, want := range map[string]int{"invoices": 1, "": 0} {
		result, err := Search(t.Context(), f.open(), Query{Text: text, Project: "acme/api", Memory: memory})
		if err != nil || len(result.Hits) != want || want > 0 && result.Hits[0].ID != "here" {
			t.Errorf("%q finds %v: %v", text, result.Hits, err)
		}
	}
}

func TestAnIndexThatFollowedTheStoreEqualsANewOne(t *testing.T) {
	random, texts := rand.New(rand.NewPCG(1, 0)), []string{"queue", "retry queue", "cache", "slow cache key"}
	f := newFixture(t)
	var files []string
	for i := range 2 * recentShare {
		files = append(files, f.add(fmt.Sprint("s", i), "queue "+strings.Repeat("cache ", i%4)))
	}
	for step := range 24 {
		switch step % 8 {
		case 2:
			f.check(os.Remove(files[len(files)-1]))
		case 4:
			// A file is damaged when it is first seen, and then mended.
			path := f.add(fmt.Sprint("mended", step), texts...)
			data, err := os.ReadFile(path)
			f.check(errors.Join(err, os.WriteFile(path, []byte("damaged"), 0o600)))
			f.search(Query{})
			f.check(os.WriteFile(path, data, 0o600))
		case 6:
			f.check(os.Truncate(f.caches("recall-*")[step/8], 40))
		default:
			files = append(files, f.add(fmt.Sprint("s", random.IntN(3*recentShare)), texts[random.IntN(len(texts))]))
		}
		q := Query{Text: texts[random.IntN(len(texts))], Limit: 5}
		uncached := fixture{t: t, options: workspace.Options{Dir: f.options.Dir}}
		if got, want := f.search(q), uncached.search(q); !reflect.DeepEqual(got, want) {
			t.Fatalf("after step %d: got %v, want %v", step, got, want)
		}
	}
}

func TestANewSessionLeavesTheMainSegmentAlone(t *testing.T) {
	f := newFixture(t)
	for i := range recentShare {
		f.add(fmt.Sprint("s", i), "queue")
	}
	f.want(Query{Text: "otter"})
	before, err := os.Stat(f.caches(mainCache)[0])
	f.check(err)
	f.add("new", "otter")
	f.want(Query{Text: "otter"}, "new")
	if after, err := os.Stat(f.caches(mainCache)[0]); err != nil || after.Size() != before.Size() {
		t.Errorf("it was built again: %v", err)
	}
}

// topics embeds a text as its counts of a few words, and remembers what it was given.
type topics struct {
	mu     sync.Mutex
	given  []string
	during func(call int) error
	calls  int
}

func (*topics) ID() string { return "topics" }

func (m *topics) Embed(_ context.Context, texts []string) (vectors [][]float32, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.calls++; m.during != nil {
		if err := m.during(m.calls); err != nil {
			return nil, err
		}
	}
	m.given = append(m.given, texts...)
	for _, text := range texts {
		count := func(a, b string) float32 { return float32(strings.Count(text, a) + strings.Count(text, b)) }
		vectors = append(vectors, []float32{count("slow", "sluggish"), count("colour", "theme"), 0, 0, 0.1})
	}
	return vectors, nil
}

func semanticFixture(t *testing.T) *fixture {
	f := newFixture(t)
	f.add("speed", "the page is slow")
	f.add("looks", "a dark theme", "a dark theme", "…")
	return f
}

func TestEachTextIsEmbeddedOnce(t *testing.T) {
	f := semanticFixture(t)
	wantEmbedded := func(want ...string) {
		t.Helper()
		m := &topics{}
		f.want(Query{Text: "sluggish", Embedder: m}, "speed")
		if !slices.Equal(m.given[1:], want) {
			t.Errorf("embedded %q, want %q", m.given[1:], want)
		}
	}
	wantEmbedded("a dark theme", "the page is slow")
	f.options.Build = "upgraded"
	wantEmbedded()
	f.add("more", "more colour")
	wantEmbedded("more colour")

	// One row is damaged, and another cut short.
	path := f.caches(vectorsCache + "*")[0]
	data, err := os.ReadFile(path)
	f.check(err)
	data[vectorHeader]++
	f.check(os.WriteFile(path, data[:len(data)-3], 0o600))
	wantEmbedded("a dark theme", "more colour")
	wantEmbedded()
}

func TestAFailedEmbedderDegradesAndKeepsItsWork(t *testing.T) {
	f, down := newFixture(t), errors.New("down")
	var texts []string
	for i := range embedBatch + 1 {
		texts = append(texts, fmt.Sprint("step ", i))
	}
	f.add("a", texts...)
	m := &topics{during: func(call int) error { return map[int]error{3: down}[call] }}
	if result := f.search(Query{Text: "7", Embedder: m}); !errors.Is(result.Degraded, down) || len(result.Hits) != 1 {
		t.Errorf("got %v", result)
	}
	var told [2]int
	result := f.search(Query{Text: "7", Embedder: m, Progress: func(n, total int64) { told = [2]int{told[0] + int(n), int(total)} }})
	if result.Degraded != nil || told != [2]int{1, 1} {
		t.Errorf("the second search embedded %v: %v", told, result.Degraded)
	}
}

func TestATombstoneAloneClearsTheCaches(t *testing.T) {
	f := semanticFixture(t)
	f.want(Query{Text: "sluggish", Embedder: &topics{}}, "speed")
	f.bury("speed")
	f.want(Query{Text: "slow"})
	main := loadSegment(f.open(), mainCache, f.forgotten(), queryTerms("slow"))
	if len(main.Groups) == 0 || main.postings[keyOf("slow")].data != nil {
		t.Errorf("the index keeps the session")
	}
	f.wantVectors("a dark theme")
}

func TestDroppedVectorsComeBackOnlyForStoredTurns(t *testing.T) {
	f := semanticFixture(t)
	unmasked := f.add("keys", "the key is otter", "a dark theme")
	f.search(Query{Text: "sluggish", Embedder: &topics{}})
	ws := f.open()
	f.check(errors.Join(ws.DropCaches(), os.Remove(unmasked)))
	if left := f.caches("*"); len(left) > 0 {
		t.Errorf("a crash now would leave %v", left)
	}
	f.check(RestoreVectors(ws))
	f.wantVectors("a dark theme", "the page is slow")
}

// wantVectors checks that the one file of vectors has a row for each text, and no other.
func (f *fixture) wantVectors(texts ...string) {
	f.t.Helper()
	paths := f.caches(vectorsCache + "*")
	data, err := os.ReadFile(paths[0])
	f.check(err)
	var want []byte
	vectors, _ := new(topics).Embed(f.t.Context(), texts)
	for i, text := range texts {
		want = appendRow(want, keyOf(text), vectors[i])
	}
	if len(paths) != 1 || !slices.Equal(data, want) {
		f.t.Errorf("%v do not hold exactly %q", paths, texts)
	}
}

func (f *fixture) forgotten() string {
	snapshot, err := f.open().Read()
	f.check(err)
	return forgottenKey(snapshot.Tombstones)
}

func TestASessionForgottenDuringASearchDoesNotShow(t *testing.T) {
	f := semanticFixture(t)
	m := &topics{during: func(call int) error {
		if call == 2 {
			f.bury("speed")
		}
		return nil
	}}
	hits := f.search(Query{Text: "slow", Embedder: m}).Hits
	if slices.ContainsFunc(hits, func(h Hit) bool { return h.SessionID == "speed" }) {
		t.Errorf("got %v", hits)
	}
	f.wantVectors("a dark theme")
}

func TestSeveralWriters(t *testing.T) {
	f, m := semanticFixture(t), &topics{}
	var wg sync.WaitGroup
	for range 6 {
		ws := f.open()
		wg.Go(func() {
			if result, err := Search(t.Context(), ws, Query{Text: "sluggish", Turns: true, Embedder: m}); err != nil || len(result.Hits) != 1 {
				t.Errorf("got %v: %v", result, err)
			}
		})
	}
	wg.Wait()
	m.given = nil
	if f.want(Query{Text: "sluggish", Embedder: m}, "speed"); len(m.given) != 1 {
		t.Errorf("embedded %q", m.given)
	}
}

func BenchmarkSearch(b *testing.B) {
	f := newFixture(b)
	for session := range 1000 {
		texts := make([]string, 10)
		for i := range texts {
			texts[i] = fmt.Sprintf("Make the test of module%d pass, and then explain why queue%d retries so slowly.", session, i)
		}
		f.add(fmt.Sprint("s", session), texts...)
	}
	ws := f.open()
	for b.Loop() {
		_, err := Search(b.Context(), ws, Query{Text: "why does the test of module7 retry", Turns: true})
		f.check(err)
	}
}

func ExampleSearch() {
	ws, _ := workspace.Open(workspace.Options{Dir: "testdata/no-store"})
	result, _ := Search(context.Background(), ws, Query{
		Text:   "What did we decide about rounding invoices?",
		Memory: []Record{{ID: "money", Text: "An invoice is rounded once, at the end."}, {ID: "deploys", Text: "Deploy on Tuesdays."}},
	})
	for _, hit := range result.Hits {
		fmt.Println(hit.Kind, hit.ID, hit.Excerpt(80, strings.ToUpper))
	}
	// Output: memory money An INVOICE is ROUNDED once, at the end.
}
