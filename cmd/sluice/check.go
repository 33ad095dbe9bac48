package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/syncrepo"
	"github.com/sluice/sluice/internal/workspace"
)

func (a *app) checkCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "check",
		GroupID: groupShare,
		Short:   "Fail if the store is not fit to share",
		Long: `Check reads every file that git would commit, and writes nothing. It exits 1 for
a credential, a raw log, a file that it cannot scan, a missing anchor, a malformed
or altered store file, a decision whose evidence is missing, or a disputed rule.

It gives file and line, also as annotations under GitHub Actions, and never the
credential.`,
		Example: `  sluice check
  sluice check --home . --json`,
		Args:              checkNoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return a.runCheck(cmd.Context(), asJSON) },
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the result as JSON")
	return cmd
}

func checkNoArgs(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("%s takes no argument; name the store with --home", cmd.Name())
	}
	return nil
}

// workspaceToShare opens the store for the verbs that need no settings. A mistake
// in those, like a damaged file, is for the check to report and for a sync to repair.
func (a *app) workspaceToShare() (*workspace.Workspace, error) {
	ws, err := a.workspace()
	if err != nil && !errors.As(err, new(workspace.SettingsError)) {
		return nil, err
	}
	ws.Warn = nil
	return ws, nil
}

func (a *app) runCheck(ctx context.Context, asJSON bool) error {
	runner := a.underActions(asJSON)
	ws, err := a.workspaceToShare()
	if err != nil {
		return err
	}
	report, err := syncrepo.Check(ctx, ws)
	if errors.Is(err, syncrepo.ErrNoStore) {
		return withHint(err, "pass --home DIR, or make one with `"+a.command("init")+"`")
	} else if err != nil {
		return err
	}

	if asJSON {
		if err := plain.WriteJSON(a.stdout, report); err != nil {
			return err
		}
	} else {
		a.printProblems(report.Problems)
		found := "no problems"
		if len(report.Problems) > 0 {
			found = count(len(report.Problems), "problem")
		}
		a.printf("checked %s: %s\n", count(report.Files, "file"), found)
	}
	if len(report.Problems) == 0 {
		return nil
	}
	runner.annotate(ws.Store, report.Problems)
	a.hintProblems(ws.Store, report.Problems)
	return errAttention
}

func (a *app) printProblems(problems []syncrepo.Problem) {
	for _, p := range problems {
		a.printf("%s\n", problemLine(p))
	}
}

func problemLine(p syncrepo.Problem) string {
	place, where := position(p.File, p.Line), ""
	switch commit := p.Commit[:min(len(p.Commit), 12)]; {
	case p.File == "":
		place = "the message of commit " + commit
	case p.Commit != "":
		where = ", in unpushed commit " + commit
	case p.Staged:
		where = ", as staged"
	}
	return oneLine(place + ": " + p.Message + where)
}

// hintProblems says how to mend each kind of problem, once.
func (a *app) hintProblems(s store.Store, problems []syncrepo.Problem) {
	const most = 6
	said := map[string]bool{"": true}
	for _, p := range problems {
		if hint := a.problemHint(s, p); !said[hint] && len(said) <= most {
			said[hint] = true
			a.hintf("%s", hint)
		}
	}
}

func (a *app) problemHint(s store.Store, p syncrepo.Problem) string {
	switch {
	case p.Commit != "":
		return "" // sync gives the one command that mends them all
	case p.Staged:
		return "git's index holds an earlier version; unstage it with `" + gitCommand(s, "reset") + "`"
	case p.Kind == syncrepo.Credential && p.Session != "":
		return "`" + a.command("forget", p.Session) + "` deletes that session's files; revoke the credential if it was ever pushed"
	case p.Kind == syncrepo.Credential && store.InLedger(p.File):
		return "a ledger file cannot be edited: delete it and decide again, and revoke the credential if it was ever pushed"
	case p.Kind == syncrepo.Credential:
		return "remove the credential, and revoke it if it was ever pushed; a false alarm can be allowed in " + store.SecretRulesFile
	case p.Kind.Private():
		return "move such files out of the store, or list them in .gitignore and `git rm --cached` any that git tracks"
	case p.Kind == syncrepo.Disputed:
		return "settle it with `" + a.command("approve", p.Rule) + "` or `" + a.command("reject", p.Rule) + "`"
	case p.Kind == syncrepo.MissingEvidence:
		return "restore the observations file from git and delete sessions only with `sluice forget`, or delete the decision's file"
	case slices.Contains(store.SettingsNames, p.File):
		return ""
	}
	return "sluice's files are never edited: undo the change with `git restore`, or delete the session with `sluice forget`"
}

// gitCommand spells a git command for the user to run in the store.
func gitCommand(s store.Store, arguments string) string {
	return "git -C " + shellWord(s.Dir) + " " + arguments
}
