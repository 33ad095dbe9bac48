package syncrepo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sluice/sluice/internal/store"
)

// The reasons for which a sync does not start.
var (
	ErrNotRepository = errors.New("is not the top of a git repository")
	ErrDetached      = errors.New("the store's HEAD is detached, so there is no branch to commit to")
	ErrUnfinished    = errors.New("is under way in the store")
	ErrWhichRemote   = errors.New("the store has several remotes, and none is origin or the branch's upstream")
)

// repository is a store's own git repository, on a branch.
type repository struct {
	git
	gitDir, branch string
	// remote is empty if there is none. target is the remote's branch.
	remote, target string
	// network is git as it is run to reach the remote, and timeout how long that may take.
	network git
	timeout time.Duration
}

// RequireRepository refuses a store that is a plain folder, or a mere subfolder
// of a repository, whose other files are not sluice's to commit.
func RequireRepository(s store.Store) error {
	if !(git{dir: s.Dir}).isRoot() {
		return fmt.Errorf("the store %s %w", s.Dir, ErrNotRepository)
	}
	return nil
}

// openRepository also reports whether it had to undo the rebase of a killed run.
func openRepository(ctx context.Context, s store.Store, attended bool) (r *repository, recovered bool, err error) {
	// The ceiling keeps git from passing over a damaged .git to an enclosing repository.
	r = &repository{git: git{dir: s.Dir}.withEnv("GIT_CEILING_DIRECTORIES=" + filepath.Dir(s.Dir)).withConfig("core.safecrlf=false")}
	if r.gitDir, err = r.run(ctx, "rev-parse", "--absolute-git-dir"); err != nil {
		return nil, false, err
	}
	r.git = r.withIdentity(ctx)
	if recovered, err = r.undoKilledRebase(ctx); err != nil {
		return nil, false, err
	}
	if err := r.requireIdle(ctx); err != nil {
		return nil, recovered, err
	}
	branch, attached := strings.CutPrefix(r.query(ctx, "symbolic-ref", "--quiet", "HEAD"), "refs/heads/")
	if !attached {
		return nil, recovered, ErrDetached
	}
	r.branch = branch
	if err := r.findRemote(ctx); err != nil {
		return nil, recovered, err
	}
	if r.network = r.git; !attended {
		r.network, r.timeout = r.withoutPrompts(ctx), 10*time.Minute
	}
	return r, recovered, nil
}

// withIdentity fills in the name and address that a scheduled job may lack.
func (g git) withIdentity(ctx context.Context) git {
	if g.do(ctx, "var", "GIT_AUTHOR_IDENT") == nil && g.do(ctx, "var", "GIT_COMMITTER_IDENT") == nil {
		return g
	}
	return g.withConfig("user.name="+cmp.Or(g.query(ctx, "config", "user.name"), "sluice"),
		"user.email="+cmp.Or(g.query(ctx, "config", "user.email"), "sluice@localhost"))
}

// withoutPrompts makes git and ssh fail where they would wait for a person. A
// program named in GIT_ASKPASS still answers, since that is how a job gets a token.
func (g git) withoutPrompts(ctx context.Context) git {
	g = g.withEnv("GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never", "SSH_ASKPASS_REQUIRE=never", "GIT_ASKPASS="+os.Getenv("GIT_ASKPASS"))
	ssh := cmp.Or(os.Getenv("GIT_SSH_COMMAND"), g.query(ctx, "config", "core.sshCommand"))
	if ssh == "" && os.Getenv("GIT_SSH") == "" {
		ssh = "ssh"
	}
	if program, _, _ := strings.Cut(ssh, " "); strings.TrimSuffix(filepath.Base(program), ".exe") == "ssh" {
		g = g.withEnv("GIT_SSH_COMMAND=" + ssh + " -o BatchMode=yes")
	}
	return g
}

// requireIdle refuses to commit in the middle of something that a person began.
func (r *repository) requireIdle(ctx context.Context) error {
	for _, state := range [][2]string{
		{"rebase-merge", "rebase"}, {"rebase-apply", "rebase"}, {"MERGE_HEAD", "merge"},
		{"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
	} {
		if exists(filepath.Join(r.gitDir, state[0])) {
			return fmt.Errorf("a %s %w", state[1], ErrUnfinished)
		}
	}
	if r.query(ctx, "ls-files", "--unmerged") != "" {
		return fmt.Errorf("a merge with conflicts %w", ErrUnfinished)
	}
	return nil
}

func (r *repository) findRemote(ctx context.Context) error {
	remotes := strings.Fields(r.query(ctx, "remote"))
	r.target = r.branch
	switch tracked := r.query(ctx, "config", "branch."+r.branch+".remote"); {
	case slices.Contains(remotes, tracked):
		r.remote = tracked
		r.target = cmp.Or(strings.TrimPrefix(r.query(ctx, "config", "branch."+r.branch+".merge"), "refs/heads/"), r.branch)
	case slices.Contains(remotes, "origin"):
		r.remote = "origin"
	case len(remotes) == 1:
		r.remote = remotes[0]
	case len(remotes) > 1:
		return ErrWhichRemote
	default:
		return nil
	}
	urls := r.query(ctx, "remote", "get-url", "--all", "--", r.remote) + "\n" + r.query(ctx, "remote", "get-url", "--push", "--all", "--", r.remote)
	for url := range strings.SplitSeq(urls, "\n") {
		if secret := password(url); secret != "" {
			r.passwords = append(r.passwords, secret)
		}
	}
	return nil
}

// commitStaged commits the index and returns how many files changed.
func (r *repository) commitStaged(ctx context.Context) (int, error) {
	staged, err := r.staged(ctx)
	if err != nil || len(staged) == 0 {
		return 0, err
	}
	if err := r.do(ctx, "commit", "--quiet", "--message", commitMessage(staged)); err != nil {
		return 0, err
	}
	return len(staged), nil
}

// commitMessage holds counts alone, so that no text from a log enters history by it.
func commitMessage(changes []change) string {
	written, removed := map[string]int{}, map[string]int{}
	for _, c := range changes {
		dir, _, _ := strings.Cut(c.name, "/")
		if !slices.Contains(store.Dirs(), dir) {
			dir = "other"
		}
		if c.deleted {
			removed[dir]++
		} else {
			written[dir]++
		}
	}
	message := []byte("Sync the store\n\n")
	for _, dir := range append(store.Dirs(), "other") {
		if written[dir]+removed[dir] > 0 {
			message = fmt.Appendf(message, "%s: %d written, %d removed\n", dir, written[dir], removed[dir])
		}
	}
	return string(message)
}
