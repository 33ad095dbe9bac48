package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/internal/mcpserver"
)

func (a *app) mcpCommand() *cobra.Command {
	var opts memoryOptions
	var turns bool
	cmd := &cobra.Command{
		Use:     "mcp",
		GroupID: groupDecide,
		Short:   "Let an agent recall rules and records, and propose records, over MCP",
		Long: `Mcp is a Model Context Protocol server on stdin and stdout, for an agent to start.
Its tools are memory_recall, memory_capture and memory_review. What an agent
captures is scanned for credentials, and waits in ` + "`sluice review`" + `.

It serves one project: that of --project or CONTEXT_KIT_MEMORY_PROJECT, else the
one that a start hook bound the calling session to. With neither, every tool refuses.`,
		Example: `  claude mcp add sluice -- sluice mcp --project acme/api`,
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.serveMCP(cmd.Context(), opts, turns) },
	}
	opts.addFlags(cmd)
	cmd.Flags().BoolVar(&turns, "turns", false, "let recall also quote the project's stored turns, which nobody reviewed")
	return cmd
}

func (a *app) serveMCP(ctx context.Context, opts memoryOptions, turns bool) error {
	ws, err := a.workspace()
	if err != nil {
		return err
	}
	server := mcpserver.Server{Version: version(), Workspace: ws, Turns: turns}
	if server.Project, server.Provider, err = opts.resolve(a.env()); err != nil {
		return err
	}
	if server.Memory, err = a.memoryHome(a.memoryFolder(ws.Dir), ws.Scanner); err != nil {
		return err
	}
	return server.Serve(ctx, a.stdin, a.stdout)
}
