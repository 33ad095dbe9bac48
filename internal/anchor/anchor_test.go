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
	a, ok := r.Resolve(context.Background(), Facts{Remote: "git@github.com:acme/api.git", Branch: "main", Head: "3f2a9c1"}, time.Now())
	fmt.Println(a, ok)
	_, ok = r.Resolve(context.Background(), Facts{Repository: "acme/api", Branch: "main"}, time.Now())
	fmt.Println(ok)
	// Output:
	// {acme/api main 3f2a9c1 log} true
	// false
}

func TestNames(t *testing.T) {
	for remote, want := range map[string]string{
		"https://github.com/acme/api.git":                               "acme/api",
		"https://dev:" + "12/pw" + "@gitlab.example.com/acme/team/api/": "acme/team/api",
		"git@github.com:acme/api.git":                                   "acme/api",
		"work:acme/api":                                                 "acme/api",
		"ssh://git@git.example.com:2222/acme/api.git":                   "acme/api",
		"https://acme@dev.azure.com/acme/finance/_git/billing":          "acme/finance/billing",
		"git@ssh.dev.azure.com:v3/acme/finance/billing":                 "acme/finance/billing",
		"/srv/git/api.git":                                              "",
		"file:///srv/git/api.git":                                       "",
		`C:\src\api`:                                                    "",
		"https://example.com/../../x":                                   "",
	} {
		if got := remoteName(remote); got != want {
			t.Errorf("remoteName(%q) = %q, want %q", remote, got, want)
		}
	}
	for dir, want := range map[string]string{`C:\src\api`: "local/api", "c:/src/api/": "local/api", "/café au lait": "local/café au lait", "/": "", "/a/..": ""} {
		if got := localName(dir); got != want {
			t.Errorf("localName(%q) = %q, want %q", dir, got, want)
		}
	}
}

// repo is a real checkout whose clock moves an hour with each command.
type repo struct {
	t   *testing.T
	dir string
	now time.Time
}

func newRepo(t *testing.T, age time.Duration) *repo {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	r := &repo{t, t.TempDir(), time.Now().Add(-age).Truncate(time.Second)}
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
	resolver := Resolver{Now: time.Now()}
	if got, ok := resolver.Resolve(r.t.Context(), f, at); got != want || ok != (want != Anchor{}) {
		r.t.Errorf("got %v, %v\nwant %v", got, ok, want)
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

func TestAnOldReflogIsNotTrusted(t *testing.T) {
	r := newRepo(t, 6*week)
	first := r.commit()
	r.commit()
	r.want(Facts{Dir: r.dir, Branch: "main"}, r.now, Anchor{})
	r.want(Facts{Root: r.dir, Branch: "main", Head: first}, r.now, Anchor{"acme/api", "main", first, FromLog})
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
	r.want(Facts{Lies: r.dir}, r.now, Anchor{})
	head := r.commit()
	r.want(Facts{Lies: r.dir}, r.now, Anchor{"acme/api", "main", head, FromCheckout})
	r.git("checkout", "-q", "--detach")
	r.want(Facts{Lies: r.dir}, r.now, Anchor{"acme/api", detached(head), head, FromCheckout})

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
