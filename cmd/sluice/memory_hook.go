package main

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/internal/contextkit"
	"github.com/sluice/sluice/internal/hook"
	"github.com/sluice/sluice/internal/plain"
)

func (a *app) memoryHookCommand() *cobra.Command {
	var opts memoryOptions
	cmd := &cobra.Command{
		Use:   "hook " + strings.Join(contextkit.HookEvents, "|"),
		Short: "Run one of the hooks of context-kit's plugin",
		Long: `Hook reads an agent's payload on stdin. Session-start binds the session to its
checkout's project, for ` + "`sluice mcp`" + `, and session-end removes the binding.

With CONTEXT_KIT_MEMORY_RECALL_ON_START=1, session-start gives the agent wake's text.
With CONTEXT_KIT_MEMORY_AUTO_CAPTURE=1, the others save the payload, credentials masked.`,
		ValidArgs: contextkit.HookEvents,
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE:      func(cmd *cobra.Command, args []string) error { return a.memoryHook(cmd.Context(), args[0], opts) },
	}
	opts.addFlags(cmd)
	return cmd
}

// memoryHook fails only if it was asked to save a payload and cannot. No other
// fault is a reason to stop the agent's session.
func (a *app) memoryHook(ctx context.Context, event string, opts memoryOptions) error {
	payload, unread := contextkit.ReadPayload(a.stdin)
	name, provider, err := opts.resolve(a.env())
	var p contextkit.Project
	if err == nil {
		p.Home, err = a.openMemory()
	}
	if err == nil {
		bound, unbound := p.TrackSession(ctx, event, payload, name == "")
		if unbound != nil {
			a.warnf("the session's binding was not changed: %v", unbound)
		}
		p, err = p.Project(cmp.Or(name, bound), provider)
	}
	switch {
	case event == contextkit.SessionStart:
		if err == nil && a.env().IsOn(contextkit.RecallOnStart) {
			digest, _ := p.Wake() // it has no text if it failed
			return printMemoryReport(a, hook.Output{Context: digest.Context}, nil)
		}
	case !a.env().IsOn(contextkit.AutoCapture):
	case err != nil || unread != nil:
		return a.refuse(cmp.Or(err, unread))
	default:
		queued, err := p.Queue(event, payload)
		return printMemoryReport(a, queued, err)
	}
	return plain.WriteJSON(a.stdout, hook.Output{})
}
