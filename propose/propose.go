// Package propose runs the batch: it mines logs for what a person said, and
// reports or writes candidates and the rules that they add up to.
//
// A dry run and a real one share one path and differ in the last step. All the
// mining is done before anything is written, so a failure of the scanner writes
// nothing. The report is the same for any number of workers, with or without the cache.
package propose

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/sluice/sluice/ingest"
	"github.com/sluice/sluice/internal/agent"
	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/workspace"
	"github.com/sluice/sluice/redact"
)

// Options says what to mine and how. Only Paths and Store are required.
type Options struct {
	// Paths are logs, captures, or folders to search at any depth.
	Paths []string
	// Getenv, if there are no Paths, has the agents' own folders searched, as
	// UserHome and this environment place them.
	Getenv func(string) string
	// Agents names those agents, or is "all". The default is the store's setting;
	// else Copilot, if the machine or the store has its logs; else all.
	Agents []string
	// Store is the store's folder.
	Store string
	// Write stores the result. Without it nothing is written anywhere.
	Write bool
	// Redact masks credentials. Without it one blocks its session.
	Redact bool
	// Show fills in each candidate's transcript.
	Show bool
	// Since and Until select the sessions with a turn at or after the one and before the other.
	Since, Until time.Time
	// Project keeps one repository's turns.
	Project string
	// Folders maps a folder that logs name to the checkout that stands for it.
	Folders map[string]string
	// Repo is a checkout under which to file turns that have no anchors, unless
	// they come from another project.
	Repo string
	// Branch names the branch of Repo, or of a detached checkout that holds captures.
	Branch string
	// MinSessions is how many sessions a rule needs. The default is as in [RuleOptions].
	MinSessions int
	// ContextKit reads only Copilot logs and names a repository by the last two
	// parts of its path, and counts what is dropped under eight reasons, as
	// context-kit does. Repo must then be Project.
	ContextKit bool

	// UserHome is written as ~.
	UserHome string
	// CacheDir holds the caches of unchanged logs and store files. Without it there are none.
	CacheDir string
	// Build identifies the program. A cache made by another build is ignored.
	Build string
	// Now is the time of the run. The default is the present.
	Now time.Time
	// Workers is how many files are read at once. The default is one per core.
	Workers int
	// Progress is told, from any goroutine, how many more of the total bytes were read.
	Progress func(read, total int64)
	// Waiting is called if another run holds the store's lock.
	Waiting func()
}

// ErrDetached reports a Repo that is on no branch, when no Branch is given.
var ErrDetached = anchor.ErrDetached

// Run mines the paths. An error comes with a report only if some files were
// written before it; running again finishes the job.
func Run(ctx context.Context, o Options) (report *Report, err error) {
	b, err := newBatch(ctx, o)
	if err != nil {
		return nil, err
	}
	if b.files, err = ingest.Find(o.Paths...); err != nil {
		return nil, err
	}
	defer func() { report.completeDropped(o.ContextKit) }()
	if !o.Write {
		return b.dryRun(ctx)
	}
	err = b.ws.Update(ctx, func(tx *workspace.Tx) error {
		report, err = b.realRun(ctx, tx)
		return err
	})
	if err == nil {
		b.warnOfCache(report, b.ws.Close())
	}
	return report, err
}

func (b *batch) dryRun(ctx context.Context) (*Report, error) {
	sessions, err := b.gather(ctx)
	if err != nil {
		return nil, err
	}
	report, jobs, err := b.plan(sessions)
	if err == nil {
		err = b.addRules(report, b.stored.With(filesOf(jobs)))
	}
	if err != nil {
		return nil, err
	}
	return report, nil
}

func (b *batch) realRun(ctx context.Context, tx *workspace.Tx) (*Report, error) {
	sessions, err := b.gather(ctx)
	if err == nil && len(b.exposed) > 0 {
		err = b.remask(tx)
	}
	if err != nil {
		return nil, err
	}
	report, jobs, err := b.plan(sessions)
	if err != nil {
		return nil, err
	}
	report.Status = Extracted
	if wrote, err := b.write(ctx, tx, jobs, report); err != nil && !wrote {
		return nil, err
	} else if err != nil {
		return report, err
	}
	// What the cache says of an exposed session is out of date.
	if len(b.exposed) == 0 {
		b.warnOfCache(report, b.cache.save(sessions))
	}
	b.cache, b.stored, b.files = nil, nil, nil // so that they can be collected
	snapshot, err := tx.Read()
	if err != nil {
		return report, err
	}
	return report, b.addRules(report, snapshot)
}

func (b *batch) addRules(report *Report, snapshot *workspace.Snapshot) (err error) {
	report.RuleList, err = listRules(b.scanner.WithCollected(), snapshot, RuleOptions{Project: b.Project, MinSessions: b.MinSessions})
	return err
}

func (b *batch) warnOfCache(report *Report, err error) {
	if err != nil {
		report.Warnings = append(report.Warnings, Warning{Source: b.CacheDir, Message: "the cache was not saved: " + err.Error()})
	}
}

// batch is what the steps of one run share. Workers only read it.
type batch struct {
	Options
	ws       *workspace.Workspace
	scanner  *redact.Scanner
	resolver *anchor.Resolver
	agents   []*agent.Agent
	// excludedFolders are shell patterns.
	excludedFolders []string
	// fallback is the anchor of Repo as it stands, or nil.
	fallback *anchor.Anchor
	// ownRepository is the store's repository, if the store is a checkout.
	ownRepository func() string

	files  []ingest.File
	search Search
	stored *stored
	cache  *logCache
	// onlyProject is the folder that Repo takes whatever its name, or "".
	onlyProject string
	// foundSecrets says that a new or changed log holds a credential.
	foundSecrets bool
	// masksCollected says that every scan also masks what the others found.
	masksCollected bool
	// exposed are the stored sessions that hold such a credential in clear.
	exposed []string
}

func newBatch(ctx context.Context, o Options) (*batch, error) {
	o.Now, o.Workers = cmp.Or(o.Now, time.Now()), cmp.Or(o.Workers, runtime.GOMAXPROCS(0))
	ws, err := workspace.Open(workspace.Options{
		Dir: o.Store, CacheRoot: o.CacheDir, Build: o.Build, UserHome: o.UserHome, Now: func() time.Time { return o.Now }, Waiting: o.Waiting,
	})
	if err != nil {
		return nil, err
	}
	b := &batch{Options: o, ws: ws, scanner: ws.TurnScanner.Collecting(), resolver: &anchor.Resolver{Now: o.Now, Branch: o.Branch}}
	b.ownRepository = sync.OnceValue(func() string {
		if _, err := os.Lstat(ws.Store.Path(".git")); err != nil {
			return ""
		}
		c, _ := b.resolver.Checkout(ctx, o.Store)
		return c.Repository
	})
	if err := b.applySettings(ctx); err != nil {
		return nil, err
	}
	if o.Repo != "" {
		b.fallback, err = b.repoAnchor(ctx)
	}
	return b, err
}

func (b *batch) repoAnchor(ctx context.Context) (*anchor.Anchor, error) {
	checkout, err := anchor.Open(ctx, b.Repo)
	if err != nil {
		return nil, err
	}
	a, err := checkout.Anchor(b.Branch)
	if err != nil {
		return nil, err
	}
	if a.Repository = b.name(a.Repository); b.ContextKit && a.Repository != b.Project {
		return nil, fmt.Errorf("the repository %s does not match the project %s", a.Repository, b.Project)
	}
	return &a, nil
}

// name is what this run calls a repository.
func (b *batch) name(repository string) string {
	if b.ContextKit {
		parts := strings.Split(repository, "/")
		repository = strings.Join(parts[max(0, len(parts)-2):], "/")
		if strings.EqualFold(repository, b.Project) && b.fallback != nil {
			return b.Project
		}
	}
	return repository
}
