package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/internal/agent"
	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/contextkit"
	"github.com/sluice/sluice/internal/contextrepo"
	"github.com/sluice/sluice/internal/hook"
	"github.com/sluice/sluice/internal/plain"
)

// hookTimeout is how long a hook may keep an agent waiting.
const hookTimeout = 5 * time.Second

type hookOptions struct {
	agent, context, tier string
}

// hookRun is the work of one hook.
type hookRun func(context.Context, *agent.Agent, hook.Event) (hook.Output, error)

func (a *app) hookCommand() *cobra.Command {
	var opts hookOptions
	cmd := &cobra.Command{
		Use:    "hook",
		Hidden: true,
		Short:  "What `sluice connect` has an agent run",
		Long: `A hook reads the agent's event on stdin and prints JSON. Whatever goes wrong, it
says so on stderr, prints {} and exits 0, so that the agent goes on.`,
	}
	start := a.hookSubcommand("start", "Give a starting session the approved rules", &opts,
		func(ctx context.Context, ag *agent.Agent, e hook.Event) (hook.Output, error) {
			return a.hookStart(ctx, ag, e, opts)
		})
	start.Flags().StringVar(&opts.context, "context", "", "also load the context repo in this `folder`")
	start.Flags().StringVar(&opts.tier, "tier", string(contextrepo.Private), "the highest `tier` that the agent may read")
	cmd.AddCommand(start, a.hookSubcommand("mine", "Mine a session's log in the background", &opts, a.hookMine))
	cmd.PersistentFlags().StringVar(&opts.agent, "agent", "", "the `name` of the agent that runs the hook")
	return cmd
}

func (a *app) hookSubcommand(name, short string, opts *hookOptions, run hookRun) *cobra.Command {
	return &cobra.Command{Use: name, Short: short, RunE: func(cmd *cobra.Command, _ []string) error {
		output, err := a.runHook(cmd.Context(), opts.agent, run)
		if err != nil {
			a.warnf("%v", err)
		}
		return plain.WriteJSON(a.stdout, output)
	}}
}

// runHook gives up on work that takes too long, such as a read from a dead network drive.
func (a *app) runHook(ctx context.Context, name string, run hookRun) (hook.Output, error) {
	ag, ok := agent.Lookup(name)
	if !ok {
		return hook.Output{}, fmt.Errorf("--agent %q is not an agent", name)
	}
	ctx, cancel := context.WithTimeout(ctx, hookTimeout)
	defer cancel()
	var output hook.Output
	done := make(chan error, 1)
	go func() {
		defer func() {
			if recover() != nil {
				done <- errors.New("the hook failed")
			}
		}()
		event, err := hook.ReadEvent(a.stdin)
		if err == nil {
			output, err = run(ctx, ag, event)
		}
		done <- err
	}()
	select {
	case err := <-done:
		return output, err
	case <-ctx.Done():
		return hook.Output{}, fmt.Errorf("the hook gave up after %s", hookTimeout)
	}
}

func (a *app) hookStart(ctx context.Context, ag *agent.Agent, event hook.Event, opts hookOptions) (hook.Output, error) {
	tier, err := contextrepo.ParseTier(opts.tier)
	if err != nil {
		return hook.Output{}, err
	}
	s := hook.Session{Agent: ag, Tier: tier, UserHome: a.userHome(), Getenv: a.getenv}
	if s.Dir, err = filepath.Abs(cmp.Or(event.Dir, ".")); err != nil {
		return hook.Output{}, err
	}
	// Git answers while the rules load. Outside a checkout, the personal rules still hold.
	var asking sync.WaitGroup
	asking.Go(func() { s.Checkout, _ = anchor.Open(ctx, s.Dir) })
	ws, err := a.workspace()
	if err != nil {
		return hook.Output{}, err
	}
	approved, err := ws.Approved()
	if err != nil {
		a.warnf("no rules were given: %v", err)
	}
	asking.Wait()
	// The context comes first, since it holds the person's boundaries, and leaves the rules half the room.
	var text string
	if opts.context != "" {
		if text, err = s.Context(opts.context, ws.Scanner, a.now(), s.Limit()/2); err != nil {
			a.warnf("no context was given: %v", err)
		}
	}
	// Binding tells the MCP server the session's project. If it fails, the server says that it has none.
	_ = contextkit.Bind(ws.Dir, event.SessionID, s.Checkout.Repository)
	return hook.NewOutput(ag, text+s.Rules(approved, text)), nil
}

func (a *app) hookMine(_ context.Context, ag *agent.Agent, event hook.Event) (hook.Output, error) {
	log, err := event.FindLog(ag.LogFolders(a.userHome(), a.getenv))
	if err != nil {
		return hook.Output{}, err
	}
	// Bad settings are for the child to report, in the log that `status` reads.
	ws, err := a.workspace()
	if ws == nil {
		return hook.Output{}, err
	}
	program, err := os.Executable()
	if err != nil {
		return hook.Output{}, err
	}
	return hook.Output{}, hook.Detach(ws.CacheDir(), program, "propose", log, "--write", "--redact", "--home", ws.Dir)
}
