package anchor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func Example() {
	r := Resolver{Now: time.Now()}
	a, _ := r.Resolve(context.Background(), Facts{Remote: "git@github.com:acme/api.git", Branch: "main", Head: "3f2a9c1"}, time.Now())
	fmt.Println(a)
	_, err := r.Resolve(context.Background(), Facts{Repository: "acme/api", Branch: "main"}, time.Now())
	fmt.Println(err)
	// Output:
	// {acme/api main 3f2a9c1 log}
	// the log names no folder
}

// repo is a real checkout whose clock moves an hour with each command.
type repo struct {
	t        *testing.T
	dir      string
	now      time.Time
	mappings []Mapping
}

func newRepo(t *testing.T, age time.Duration) *repo {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	r := &repo{t: t, dir: t.TempDir(), now: time.Now().Add(-age).Truncate(time.Second)}
	r.git("init", "-q", "-b", "main")
	r.git("remote", "add", "origin", "https://github.com/acme/api.git")
	return r
}

func (r *repo) git(args ...string) string {
	r.t.Helper()
	r.now = r.now.Add(time.Hour)
	cmd := exec.Command("git", append([]string{"-c", "user.name=dev", "-c", "user.email=dev@example.com"}, args...)...)
	cmd.Dir, cmd.Env = r.dir, append(os.Environ(), "GIT_COMMITTER_DATE="+r.now.Format(time.RFC3339))
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (r *repo) commit() string {
	r.git("commit", "-q", "--allow-empty", "-m", r.now.String())
	return r.git("rev-parse", "HEAD")
}

func (r *repo) want(f Facts, at time.Time, want Anchor) {
	r.t.Helper()
	resolver := Resolver{Now: time.Now(), Mappings: r.mappings}
	if got, err := resolver.Resolve(r.t.Context(), f, at); got != want || (err == nil) != (want != Anchor{}) {
		r.t.Errorf("got %v, %v\nwant %v", got, err, want)
	}
}

const week = 7 * 24 * time.Hour

func TestTheReflogCorrectsAStaleLog(t *testing.T) {
	r := newRepo(t, week)
	before := r.now
	first := r.commit()
	facts := Facts{Root: r.dir, Repository: "acme/api", Branch: "main", Head: first, RecordedAt: r.now}
	second := r.commit()

	r.want(facts, facts.RecordedAt, Anchor{"acme/api", "main", first, FromLog})
	r.want(facts, r.now, Anchor{"acme/api", "main", second, FromReflog})
	r.want(Facts{Dir: r.dir, Branch: "main"}, before, Anchor{})

	other := facts
	other.Repository = "acme/web"
	r.want(other, r.now, Anchor{"acme/web", "main", first, FromLog})
	elsewhere := Facts{Root: r.dir, Repository: "acme/api", Branch: "main", Head: "abcdef0", RecordedAt: r.now}
	r.want(elsewhere, r.now, Anchor{"acme/api", "main", "abcdef0", FromLog})
	r.want(Facts{Dir: filepath.Join(r.dir, "gone"), Branch: "main"}, r.now, Anchor{})
	r.want(Facts{Dir: r.dir, Branch: "main"}.Then(Facts{Dir: filepath.Join(r.dir, "gone"), Branch: "main"}), r.now, Anchor{"acme/api", "main", second, FromReflog})

	onMain := r.now
	r.git("checkout", "-q", "--orphan", "pages")
	r.commit()
	r.want(facts, onMain, Anchor{"acme/api", "main", second, FromReflog})
}

func TestHistoryAnchorsWhatTheReflogCannot(t *testing.T) {
	r := newRepo(t, 6*week)
	before := r.now
	first := r.commit()
	r.git("checkout", "-q", "-b", "fees")
	onFees := r.commit()
	r.git("checkout", "-q", "main")
	second := r.commit()
	said := r.now
	r.git("merge", "-q", "--no-ff", "-m", "Merge", "fees")
	r.git("update-ref", "refs/remotes/origin/pushed", onFees)

	for logged, want := range map[string][2]string{
		"main": {"main", second}, "fees": {"fees", onFees}, "pushed": {"pushed", onFees}, "deleted": {"deleted", second},
		"--all": {"--all", second}, "HEAD": {detached(second), second}, "": {"main", second},
	} {
		r.want(Facts{Dir: r.dir, Branch: logged}, said, Anchor{"acme/api", want[0], want[1], FromHistory})
	}
	r.want(Facts{Dir: r.dir, Branch: "main"}, before, Anchor{})
	r.want(Facts{Dir: r.dir, Repository: "acme/web", Branch: "main"}, said, Anchor{})

	r.git("reflog", "expire", "--expire=now", "--all")
	r.want(Facts{Root: r.dir, Branch: "main", Head: first}, said, Anchor{"acme/api", "main", first, FromLog})
}

func TestAFolderThatIsGoneIsFollowedToItsRepository(t *testing.T) {
	r := newRepo(t, week)
	want := Anchor{"acme/api", "fees", r.commit(), FromHistory}
	r.want(Facts{Dir: "/gone/fees", Main: r.dir, Branch: "fees"}, r.now, want)
	r.want(Facts{Dir: filepath.Join(r.dir, ".claude", "worktrees", "fees", "cmd"), Branch: "fees"}, r.now, want)

	nested := newRepo(t, week)
	nested.git("remote", "set-url", "origin", "https://github.com/acme/web")
	r.mappings = []Mapping{{`C:\src`, "/gone"}, {`C:\src\API`, r.dir}, {filepath.Dir(nested.dir), r.dir}}
	r.want(Facts{Dir: "/mnt/c/src/api/cmd", Branch: "fees"}, r.now, want)
	r.want(Facts{Dir: "/mnt/c/src/api-2", Branch: "fees"}, r.now, Anchor{})
	r.want(Facts{Dir: nested.dir, Branch: "fees"}, r.now, Anchor{})
}

func TestMatch(t *testing.T) {
	r, other := newRepo(t, week), newRepo(t, week)
	r.commit()
	r.git("branch", "fees")
	other.git("remote", "set-url", "origin", "https://github.com/employer/api")
	var resolver Resolver
	for facts, want := range map[Facts]Match{
		{}: Possible, {Dir: `D:\code\API\cmd`}: Possible, {Dir: "/gone/api-2", Branch: "fees"}: Possible,
		{Dir: "/gone/api-2", Branch: "main"}: Unrelated, {Dir: "/gone/web", Branch: "fees"}: Unrelated, {Dir: "/home/api/web"}: Unrelated,
		{Dir: other.dir}: Foreign, {Dir: "/gone/api", Repository: "employer/api"}: Foreign,
	} {
		if got := resolver.Match(t.Context(), r.dir, facts); got != want {
			t.Errorf("%+v: got %d, want %d", facts, got, want)
		}
	}
}

func TestInsteadOfIsHonoured(t *testing.T) {
	r := newRepo(t, week)
	r.git("config", "url.git@gitlab.com:.insteadOf", "w")
	r.git("config", "url.git@gitlab.com:acme/.insteadOf", "work:")
	r.git("remote", "set-url", "origin", "work:team/api")
	if c, err := Open(t.Context(), r.dir); err != nil || c.Repository != "acme/team/api" || !c.Is("team/api") || c.Is("other/api") {
		t.Errorf("got %+v, %v", c, err)
	}
}

// Each step is checked after all of them have run, against what git said at the time.
func TestTheReflogKnowsEveryPastBranch(t *testing.T) {
	r := newRepo(t, week)
	r.commit()
	past := map[time.Time]Anchor{}
	for _, step := range []string{
		"tag v1", "checkout -q -b feature", "commit -q --allow-empty -m a", "checkout -q v1", "commit -q --allow-empty -m b",
		"checkout -q main", "commit -q --allow-empty -m c", "rebase -q --keep-empty main feature", "branch -m renamed",
		"commit -q --allow-empty -m d", "rebase -q --force-rebase main", "reset -q --hard HEAD~1", "switch -q --detach main", "switch -q main",
	} {
		r.git(strings.Fields(step)...)
		head, branch := r.git("rev-parse", "HEAD"), r.git("branch", "--show-current")
		if branch == "" {
			branch = detached(head)
		}
		past[r.now] = Anchor{"acme/api", branch, head, FromReflog}
	}
	for at, want := range past {
		r.want(Facts{Dir: r.dir}, at, want)
	}
}

func TestCheckouts(t *testing.T) {
	r := newRepo(t, week)
	if a, err := new(Resolver).File(t.Context(), r.dir, Facts{}, r.now); !errors.Is(err, ErrNoCommit) {
		t.Errorf("got %v, %v", a, err)
	}
	head := r.commit()
	r.git("checkout", "-q", "--detach")
	for logged, branch := range map[string]string{"": detached(head), "fees": "fees"} {
		if a, err := new(Resolver).File(t.Context(), r.dir, Facts{Branch: logged}, r.now); a != (Anchor{"acme/api", branch, head, FromCheckout}) {
			t.Errorf("got %v, %v", a, err)
		}
	}

	// As inside a git hook.
	t.Setenv("GIT_DIR", t.TempDir())
	c, err := Open(t.Context(), r.dir)
	if _, err2 := c.Anchor(""); err != nil || !errors.Is(err2, ErrDetached) {
		t.Errorf("the errors are %v and %v", err, err2)
	}
	if a, err := c.Anchor("release"); err != nil || a.Branch != "release" {
		t.Errorf("got %v, %v", a, err)
	}
}

func TestHistoryReachesPastOneRead(t *testing.T) {
	r := newRepo(t, 52*week)
	first, said := r.commit(), r.now
	var stream strings.Builder
	from := "from " + first + "\n"
	for i := range commitsPerRead + 10 {
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter dev <dev@example.com> %d +0000\ndata 0\n%s", said.Unix()+int64(i)+1, from)
		from = ""
	}
	cmd := exec.Command("git", "fast-import", "--quiet")
	cmd.Dir, cmd.Stdin = r.dir, strings.NewReader(stream.String())
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	r.want(Facts{Dir: r.dir, Branch: "main"}, said, Anchor{"acme/api", "main", first, FromHistory})
	r.want(Facts{Dir: r.dir, Branch: "main"}, said.Add(-week), Anchor{})
}

func TestMatchLeavesOtherProjectsFolders(t *testing.T) {
	r, other := newRepo(t, week), newRepo(t, week)
	r.commit()
	r.git("remote", "set-url", "origin", "https://github.com/acme/acme.git")
	var resolver Resolver
	for dir, want := range map[string]Match{
		"/old/acme": Possible, "/old/acme/acme": Possible, "/old/acme/acme/cmd": Possible, "/old/acme/web": Unrelated,
		filepath.Join(other.dir, "deleted", "acme"): Unrelated, filepath.Join(r.dir, "deleted", "acme"): Possible,
	} {
		if got := resolver.Match(t.Context(), r.dir, Facts{Dir: dir, Branch: "main"}); got != want {
			t.Errorf("%s: got %v, want %v", dir, got, want)
		}
	}
}
