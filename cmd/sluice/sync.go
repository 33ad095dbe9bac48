package main

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/internal/publish"
	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/syncrepo"
	"github.com/sluice/sluice/internal/workspace"
)

type syncOptions struct {
	newRemote, json bool
}

func (a *app) syncCommand() *cobra.Command {
	var opts syncOptions
	cmd := &cobra.Command{
		Use:     "sync",
		GroupID: groupShare,
		Short:   "Check, commit, rebase on the remote and push",
		Long: `Sync shares the store through its git remote. It checks the store, commits it,
rebases on the remote and pushes. It never forces, and retries if another machine
pushes first. When the remote cannot be reached, the commit waits for next time.

A credential or a raw log in the work tree or in any unpushed commit stops it,
with nothing staged or committed. A disputed rule does not.`,
		Example:           `  sluice propose --write --redact; sluice sync   the weekly job`,
		Args:              checkNoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return a.runSync(cmd.Context(), opts) },
	}
	cmd.Flags().BoolVar(&opts.newRemote, "new-remote", false, "if the remote was made anew and is empty, push the present files with no history")
	cmd.Flags().BoolVar(&opts.json, "json", false, "print the result as JSON")
	return cmd
}

func (a *app) runSync(ctx context.Context, opts syncOptions) error {
	attended := isTerminal(a.stdin) && isTerminal(a.stderr)
	a.underActions(opts.json)
	ws, err := a.workspaceToShare()
	if err != nil {
		return err
	}
	s := ws.Store
	result, err := syncrepo.Sync(ctx, ws, syncrepo.SyncOptions{By: a.person(ctx, s), Attended: attended, NewRemote: opts.newRemote})
	if result.Recovered {
		a.warnf("undid the rebase that an earlier sync left unfinished")
	}
	if err = cmp.Or(ctx.Err(), err); err != nil && result.Outcome == "" {
		return syncHint(s, err)
	}
	if opts.json {
		err = cmp.Or(err, plain.WriteJSON(a.stdout, result))
	} else {
		a.syncPrint(result)
	}
	if err != nil {
		return exitError{exitAttention, syncHint(s, err)}
	}
	a.syncPublishDue(ctx, ws)
	return a.syncAdvise(s, result)
}

// syncPublishDue names the published files that the store's rules have left behind.
func (a *app) syncPublishDue(ctx context.Context, ws *workspace.Workspace) {
	if len(ws.Store.List(store.PublicationKind.Folder).Files) == 0 {
		return
	}
	snapshot, err := ws.Read()
	var files []publish.OutdatedFile
	if err == nil {
		files, err = publish.OutdatedFiles(ctx, ws, snapshot, a.getenv)
	}
	if err != nil {
		a.warnf("cannot tell whether the published files are up to date: %v", err)
	}
	for _, f := range files {
		a.warnf("%s is out of date", a.path(f.Path))
	}
	if len(files) > 0 {
		a.hintf("`%s` shows the changes, and with --write makes them", a.command("publish"))
	}
}

// syncHint adds the command that mends an error, where there is one.
func syncHint(s store.Store, err error) error {
	switch {
	case errors.Is(err, syncrepo.ErrNotRepository):
		return withHint(err, "`sluice init "+shellWord(s.Dir)+"` makes it one, and overwrites nothing")
	case errors.Is(err, syncrepo.ErrDetached):
		return withHint(err, "go back to a branch with `"+gitCommand(s, "switch BRANCH")+"`")
	case errors.Is(err, syncrepo.ErrUnfinished):
		return withHint(err, "finish or abort it first; `"+gitCommand(s, "status")+"` says how")
	case errors.Is(err, syncrepo.ErrWhichRemote):
		return withHint(err, "choose one with `"+gitCommand(s, "remote rename NAME origin")+"`")
	case strings.Contains(err.Error(), ".lock': File exists"):
		return withHint(err, "if no git is running in the store, one that was killed left that file; delete it and sync again")
	}
	return err
}

func (a *app) syncPrint(r syncrepo.Result) {
	a.printProblems(r.Problems)
	for _, id := range r.Forgotten {
		a.printf("deleted the files of forgotten session %s\n", id)
	}
	if r.Committed > 0 {
		a.printf("committed %s\n", count(r.Committed, "file"))
	}
	upstream := a.safe(r.Remote + "/" + r.Branch)
	if r.Pulled > 0 {
		a.printf("pulled %s from %s\n", count(r.Pulled, "commit"), upstream)
	}
	if r.Pushed > 0 {
		a.printf("pushed %s to %s\n", count(r.Pushed, "commit"), upstream)
	}
	if r.Outcome == syncrepo.Synced && r.Pulled+r.Pushed == 0 {
		a.printf("up to date with %s\n", upstream)
	}
}

// syncAdvise says what needs a person, and returns the exit code.
func (a *app) syncAdvise(s store.Store, r syncrepo.Result) error {
	for _, name := range r.Replaced {
		a.warnf("took the remote's %s in place of the one that `sluice init` wrote here", name)
	}
	for _, p := range r.Warnings {
		a.warnf("%s", problemLine(p))
	}
	a.hintProblems(s, r.Warnings)
	for _, name := range r.LeftOut {
		a.warnf("left out the queue file %s, which quotes sessions; `git add` it to share it", oneLine(name))
	}
	for _, dir := range r.Ignored {
		a.warnf("the store's .gitignore or .git/info/exclude keeps files of %s/ from the other machines", dir)
	}
	if len(r.Exposed) > 0 {
		a.warnf("%s already has a value that is now masked in %s: %s", r.Remote, count(len(r.Exposed), "session"), plain.List(r.Exposed))
		a.hintf("revoke the credential; docs/sync.md says how to remove it from git's history")
	}

	const kept = "this machine's changes are committed here, and not pushed"
	upstream := shellWord(r.Remote + "/" + r.Branch)
	switch r.Outcome {
	case syncrepo.Stopped:
		a.syncStopped(s, r)
	case syncrepo.NoRemote:
		a.errorf("the store has no remote; %s", kept)
		a.hintf("add a private repository with `%s`", gitCommand(s, "remote add origin URL"))
	case syncrepo.Offline:
		a.errorf("cannot reach %s (offline?): %s", r.Remote, r.Detail)
		a.hintf("%s; the next sync sends them", kept)
	case syncrepo.Rejected:
		a.errorf("%s did not take the push: %s", r.Remote, r.Detail)
		a.hintf("%s; the next sync tries again", kept)
	case syncrepo.Conflict:
		for _, name := range r.Conflicts {
			a.errorf("conflict: %s was changed both here and on %s", name, r.Remote)
		}
		a.hintf("%s; run `%s`, resolve the conflict, and sync again", kept, gitCommand(s, "rebase "+upstream))
	case syncrepo.Rewritten:
		if r.NoBranch {
			a.errorf("%s no longer has the history that this clone shared, which may hold what was removed; %s", r.Remote, kept)
			a.hintf("on the machine that removed it, or else the one that synced last, run `%s`; then sync the others", a.command("sync", "--new-remote"))
			break
		}
		a.errorf("the history of %s was rewritten, and this clone has commits that it dropped; %s", upstream, kept)
		a.hintf("to drop them here too, run `%s` and sync again", gitCommand(s, "rebase --onto "+upstream+" "+r.Base[:12]))
		a.hintf("to put them back, run `%s` and `git push`", gitCommand(s, "rebase "+upstream))
	default:
		// Keeping transcripts at home is a choice. Without these, the machines' rules differ.
		rulesUnshared := slices.Contains(r.Ignored, store.LedgerDir) || slices.Contains(r.Ignored, store.ObservationsDir)
		faulty := slices.ContainsFunc(r.Warnings, func(p syncrepo.Problem) bool { return p.Kind != syncrepo.Disputed })
		if !rulesUnshared && !faulty && len(r.Exposed) == 0 {
			return nil
		}
	}
	return errAttention
}

func (a *app) syncStopped(s store.Store, r syncrepo.Result) {
	undone := "committed or pushed"
	if r.Committed > 0 {
		undone = "pushed"
	}
	a.errorf("the check found %s, so nothing was %s", count(len(r.Problems), "problem"), undone)
	a.hintProblems(s, r.Problems)
	if r.Problems[len(r.Problems)-1].Commit == "" {
		return
	}
	undo := "update-ref -d HEAD && " + gitCommand(s, "reset")
	if r.Base != "" {
		undo = "reset " + r.Base[:12]
	}
	a.hintf("a later commit does not take it out; `%s` undoes the unpushed commits and keeps their files", gitCommand(s, undo))
}
