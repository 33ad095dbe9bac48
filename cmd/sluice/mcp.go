package main

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/internal/contextrepo"
	"github.com/sluice/sluice/internal/mcpserver"
)

type mcpOptions struct {
	memoryOptions
	tier  contextrepo.Tier
	turns bool
}

func (a *app) mcpCommand() *cobra.Command {
	opts := mcpOptions{tier: contextrepo.Private}
	cmd := &cobra.Command{
		Use:     "mcp",
		GroupID: groupDeliver,
		Short:   "Let an agent recall rules and records, and propose records, over MCP",
		Long: `Mcp is a Model Context Protocol server on stdin and stdout, for an agent to start.
Its tools are memory_recall, memory_capture and memory_review. What an agent
captures is scanned for credentials, and waits in ` + "`sluice review`" + `.

It serves one project: that of --project or CONTEXT_KIT_MEMORY_PROJECT, else the
one that a start hook bound the calling session to. With neither, every tool refuses.`,
		Example: `  claude mcp add sluice -- sluice mcp --project acme/api`,
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.serveMCP(cmd.Context(), opts) },
	}
	opts.addFlags(cmd)
	tierFlag(cmd, &opts.tier, "of rule that the agent may read")
	cmd.Flags().BoolVar(&opts.turns, "turns", false, "let recall also quote the project's stored turns, which nobody reviewed")
	return cmd
}

func (a *app) serveMCP(ctx context.Context, opts mcpOptions) error {
	if err := checkProject(strings.TrimSpace(opts.project)); err != nil {
		return err
	}
	if opts.turns && opts.tier != contextrepo.Private {
		return errors.New("--turns needs --tier private, since a turn may say anything")
	}
	ws, err := a.workspace()
	if err != nil {
		return err
	}
	server := mcpserver.Server{Version: version(), Workspace: ws, Tier: opts.tier, Turns: opts.turns}
	if server.Project, server.Provider, err = opts.resolve(a.env()); err != nil {
		return err
	}
	if server.Memory, err = a.memoryHome(a.memoryFolder(ws.Dir), ws.Scanner); err != nil {
		return err
	}
	return server.Serve(ctx, a.stdin, a.stdout)
}
