package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/syncrepo"
	"github.com/sluice/sluice/internal/workspace"
)

func (a *app) forgetCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "forget SESSION...",
		GroupID: groupShare,
		Short:   "Delete a session's files, and never mine it again",
		Long: `Forget deletes each session's files, the caches, and any raw captures
of it that lie in the store. It records a tombstone, with ids and no text, so that
no machine that shares the store mines the session again. Logs are not touched.

SESSION is a stored session's id or the start of one, or the whole id of a session
that is not stored, such as one that is blocked week after week.

What was already pushed stays in git's history.`,
		Example: `  sluice forget 5a1c0de0
  sluice forget 5a1c0de0 && sluice sync   on the other machines too`,
		Args: func(_ *cobra.Command, sessions []string) error {
			if len(sessions) == 0 {
				return errors.New("name the sessions to forget, by the ids that `sluice propose` or `sluice trace` shows")
			}
			return nil
		},
		ValidArgsFunction: a.forgetCompletion,
		RunE: func(cmd *cobra.Command, sessions []string) error {
			return a.runForget(cmd.Context(), sessions, asJSON)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the result as JSON")
	return cmd
}

func (a *app) forgetCompletion(_ *cobra.Command, given []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	s, err := a.store()
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	return slices.DeleteFunc(syncrepo.StoredSessions(s), func(id string) bool {
		return !strings.HasPrefix(id, prefix) || slices.Contains(given, id)
	}), cobra.ShellCompDirectiveNoFileComp
}

func (a *app) runForget(ctx context.Context, typed []string, asJSON bool) error {
	ws, err := a.workspaceToShare()
	if err != nil {
		return err
	}
	// Resolving before the lock keeps a refusal from creating the store.
	sessions, err := a.forgetSessions(ws, typed)
	if err != nil {
		return err
	}
	done, err := syncrepo.Forget(ctx, ws, a.person(ctx, ws.Store), sessions)
	if err == nil {
		err = a.forgetPayloads(ws, sessions)
	}
	if err != nil && len(done) > 0 {
		return exitError{exitAttention, withHint(err, "the tombstone is recorded; run the command again to finish")}
	} else if err != nil {
		return err
	}
	return a.forgetReport(ws.Store, done, asJSON)
}

func (a *app) forgetSessions(ws *workspace.Workspace, typed []string) (sessions []string, err error) {
	snapshot, err := ws.Read()
	if err != nil {
		return nil, err
	}
	for _, p := range snapshot.Problems {
		a.warnLeftOut(ws.Store, p)
	}
	stored := syncrepo.StoredSessions(ws.Store)
	for _, word := range typed {
		switch id, err := syncrepo.FindSession(snapshot, stored, word); {
		case errors.Is(err, workspace.ErrUnknownSession):
			return nil, withHint(err, "a session that is not stored needs its whole id, which `sluice propose --json` gives")
		case err != nil:
			return nil, err
		case a.safe(id) != id && !slices.Contains(stored, id):
			// A tombstone would keep whatever was pasted here for good.
			return nil, errors.New("that is a credential, not a session id")
		case !slices.Contains(sessions, id):
			sessions = append(sessions, id)
		}
	}
	return sessions, nil
}

func (a *app) forgetReport(s store.Store, done []syncrepo.Forgotten, asJSON bool) error {
	changed, deleted, quoted := false, false, false
	for i := range done {
		f := &done[i]
		f.SessionID = a.safe(f.SessionID)
		deleted = deleted || f.Files+f.Captures > 0
		changed = changed || deleted || !f.Already
		if !asJSON {
			a.printf("%s\n", forgetLine(*f))
		}
		if len(f.Copies) > 0 {
			a.warnf("session %s shares turns with %s, whose files still quote them", f.SessionID, strings.Join(f.Copies, ", "))
			a.hintf("`%s` deletes those too", a.command(append([]string{"forget"}, f.Copies...)...))
		}
		for _, name := range f.QuotedIn {
			quoted = true
			a.warnf("%s repeats words of session %s; edit or delete it before you sync", oneLine(name), f.SessionID)
		}
		if len(f.Approved) > 0 {
			a.hintf("approved rules keep their wording in the ledger; `%s` takes them back", a.command(append([]string{"retire"}, f.Approved...)...))
		}
	}
	shared := syncrepo.RequireRepository(s) == nil
	if changed && shared {
		a.hintf("`%s` takes this to the other machines", a.command("sync"))
	}
	if deleted && shared {
		a.hintf("git's history still holds whatever was pushed; docs/sync.md says how to remove it")
	}
	if asJSON {
		if err := plain.WriteJSON(a.stdout, map[string][]syncrepo.Forgotten{"sessions": done}); err != nil {
			return err
		}
	}
	if quoted {
		return errAttention
	}
	return nil
}

func forgetLine(f syncrepo.Forgotten) string {
	switch {
	case f.Captures > 0:
		return fmt.Sprintf("forgot %s: deleted %s and %s", f.SessionID, count(f.Files, "file"), count(f.Captures, "raw capture"))
	case f.Files > 0:
		return fmt.Sprintf("forgot %s: deleted %s", f.SessionID, count(f.Files, "file"))
	case f.Already:
		return f.SessionID + " was already forgotten"
	}
	return "forgot " + f.SessionID + ": it was not stored, and now will never be mined"
}
