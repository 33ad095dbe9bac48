package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/internal/contextkit"
	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/internal/status"
	"github.com/sluice/sluice/internal/store"
)

func (a *app) statusCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "status",
		GroupID: groupMine,
		Short:   "Show what waits, what is out of date, what is connected, and what to run next",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.status(cmd.Context(), asJSON) },
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (a *app) status(ctx context.Context, asJSON bool) error {
	ws, err := a.workspace()
	if err != nil {
		return err
	}
	s, err := status.Read(ctx, ws, a.machine())
	if err != nil {
		return err
	}
	s.Waiting += len(a.memoryRecords(ws, contextkit.Records.Proposed))
	next := ""
	if args := s.Next(a.now()); args != nil {
		next = a.safe(a.command(args...))
	}
	if asJSON {
		return plain.WriteJSON(a.stdout, struct {
			status.Status
			Next string `json:"next"`
		}{s, next})
	}

	row := func(label, text string) { a.printf("%-10s %s\n", label, oneLine(store.Tilde(text, ws.UserHome))) }
	held := "nothing mined yet"
	if s.Sessions > 0 {
		held = fmt.Sprintf("%s, the latest on %s", count(s.Sessions, "session"), s.LastSession)
	}
	row("Store", s.Store+": "+held)
	if s.BadFiles > 0 {
		row("", count(s.BadFiles, "file")+" cannot be read")
	}
	if s.HookError != "" {
		row("", "mining the last session failed: "+s.HookError)
	}
	row("Rules", fmt.Sprintf("%d waiting for review, %d approved", s.Waiting, s.Approved))
	if s.SaidAgain > 0 {
		row("", fmt.Sprintf("%d said again since approval; `sluice audit` looks for the cause", s.SaidAgain))
	}
	if s.Unobserved > 0 {
		row("Observe", count(s.Unobserved, "turn")+" waiting")
	}
	switch {
	case len(s.Outdated) > 0:
		row("Published", "out of date: "+plain.List(s.Outdated))
	case s.Published:
		row("Published", "up to date")
	}
	for i, ag := range s.Agents {
		row([]string{"Agents", ""}[min(i, 1)], ag.Title+": "+describeConnection(ag))
	}
	if next == "" {
		a.printf("\nNothing is waiting for you.\n")
	} else {
		a.printf("\nNext: %s\n", next)
	}
	return nil
}

func describeConnection(ag status.Agent) string {
	switch {
	case ag.Problem != "":
		return ag.Problem
	case !ag.Connected:
		return "not connected"
	}
	text := "connected"
	if ag.Mine {
		text += ", mines each session"
	}
	if ag.Context != "" {
		text += ", loads " + ag.Context
	}
	if ag.Tier != "" {
		text += ", tier " + ag.Tier
	}
	return text
}
