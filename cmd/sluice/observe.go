package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/internal/agent"
	"github.com/sluice/sluice/internal/model"
	"github.com/sluice/sluice/internal/observer"
	"github.com/sluice/sluice/internal/timespec"
)

type observeOptions struct {
	observer.Options
	with, withCommand string
	model             string
	agents            []string
	since, timeout    string
	show, write, json bool
}

// The bounds of --batch-tokens and --parallel.
const (
	minBatchTokens = 50
	maxBatchTokens = 200_000
	maxParallel    = 16
)

func (a *app) observeCommand() *cobra.Command {
	var opts observeOptions
	cmd := &cobra.Command{
		Use:     "observe",
		GroupID: groupMine,
		Short:   "Have your own model find the rules in what you said",
		Long: `Observe sends your stored turns to a model that you name, and keeps the rules
that it finds there as proposals. A finding counts only if it quotes you exactly.
Answers are stored, so no turn is sent twice.

It sends and writes nothing without --write. --show prints what would be sent.

An agent's CLI runs under your login, with no tools, and gets only the turns that
you said to that agent. An endpoint's key is read from $` + model.KeyVariable + `. A command
reads one prompt on stdin and prints one answer.`,
		Example: `  sluice observe --with claude                   count what would be sent
  sluice observe --with claude --merge --write
  sluice observe --with http://localhost:11434 --model qwen3 --write
  sluice observe --with-command 'llm -m local' --since 30d --write`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("limit") && opts.Limit < 1 {
				return errors.New("--limit must be at least 1")
			}
			return a.observe(cmd.Context(), opts)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&opts.with, "with", "", "`whom` to ask: "+strings.Join(agent.Names(), ", ")+", or the URL of an OpenAI-compatible server")
	flags.StringVar(&opts.withCommand, "with-command", "", "ask this `command` instead")
	flags.StringVar(&opts.model, "model", "", "the model's `name`; with a command, only a label for its answers")
	flags.BoolVar(&opts.write, "write", false, "send the turns, and store the answers")
	flags.BoolVar(&opts.show, "show", false, "print the prompts")
	flags.BoolVar(&opts.json, "json", false, "print the report as JSON")
	flags.StringSliceVar(&opts.agents, "agent", nil, "only turns said to these `agents`, or all (default the agent of --with, else all)")
	flags.StringVar(&opts.Project, "project", "", "only the turns of this repository, as `owner/name`")
	flags.StringVar(&opts.since, "since", "", "only turns since this `time`: 7d, or a date such as 2026-07-13")
	flags.BoolVar(&opts.Merge, "merge", false, "end with one more call, which merges duplicates and names contradictions")
	flags.BoolVar(&opts.Again, "again", false, "also send the turns that only another model has examined")
	flags.IntVar(&opts.Limit, "limit", 0, "make at most this `number` of calls (default no limit)")
	flags.IntVar(&opts.Parallel, "parallel", 1, "the `number` of calls at once; those cannot share their keys")
	flags.IntVar(&opts.BatchTokens, "batch-tokens", observer.DefaultBatchTokens, "the `number` of tokens of turns in one call")
	flags.StringVar(&opts.timeout, "timeout", fmt.Sprintf("%.0fm", observer.DefaultTimeout.Minutes()), "the `time` that one call may take")
	cmd.MarkFlagsMutuallyExclusive("with", "with-command")
	complete(cmd, "with", agent.Names()...)
	complete(cmd, "agent", append(agent.Names(), "all")...)
	complete(cmd, "since", "7d", "30d")
	return cmd
}

func (a *app) observe(ctx context.Context, opts observeOptions) error {
	to, err := a.recipient(opts)
	if err != nil {
		return err
	}
	o, err := a.observeSettings(opts, to)
	if err != nil {
		return err
	}
	ws, err := a.wholeWorkspace()
	if err != nil {
		return err
	}
	printer := &observePrinter{app: a, opts: opts, to: to}
	o.Started, o.Ended = printer.started, printer.ended

	var report observer.Report
	if opts.write {
		report, err = observer.Run(ctx, ws, to.asker, o)
	} else {
		report, err = observer.Plan(ws, o)
	}
	if err != nil && report.Calls == 0 {
		return err
	}
	switch err = errors.Join(err, printer.print(report)); {
	case err != nil:
		return exitError{exitAttention, withHint(err, "the answers so far are stored; run the command again to finish")}
	case len(report.Failures) > 0:
		return errAttention
	}
	return nil
}

// recipient is whom observe asks.
type recipient struct {
	asker model.Asker
	// name is an agent, a host or a program, and then the model if one was named.
	name string
	// agents are those whose turns it gets by default, or nil for any.
	agents []string
}

func (a *app) recipient(opts observeOptions) (to recipient, err error) {
	switch row, isAgent := agent.Lookup(opts.with); {
	case opts.withCommand != "":
		command, err := model.ParseCommand(opts.withCommand, a.getenv)
		if err != nil {
			return to, fmt.Errorf("--with-command: %w", err)
		}
		to = recipient{asker: command, name: command.Program}
	case isAgent:
		home, err := a.absolute(row.Home(a.userHome(), a.getenv))
		if err != nil {
			return to, err
		}
		to = recipient{model.NewCLI(row, opts.model, home), row.Name, []string{row.Name}}
	case opts.with == "":
		return to, withHint(errors.New("no model was named"), "pass --with "+strings.Join(agent.Names(), ", ")+" or a URL, or --with-command")
	default:
		endpoint, err := model.NewEndpoint(opts.with, opts.model, a.getenv)
		if err != nil {
			return to, withHint(fmt.Errorf("--with: %w", err), "use "+strings.Join(agent.Names(), ", ")+", or a URL such as http://localhost:11434")
		}
		to = recipient{asker: endpoint, name: endpoint.Host()}
	}
	if opts.model != "" {
		to.name += "/" + opts.model
	}
	to.name = a.safe(to.name)
	return to, nil
}

// observeSettings checks the flags and adds what follows from the recipient.
func (a *app) observeSettings(opts observeOptions, to recipient) (o observer.Options, err error) {
	o = opts.Options
	o.Model = to.name
	switch {
	case o.Parallel < 1 || o.Parallel > maxParallel:
		return o, fmt.Errorf("--parallel must be from 1 to %d", maxParallel)
	case o.BatchTokens < minBatchTokens || o.BatchTokens > maxBatchTokens:
		return o, fmt.Errorf("--batch-tokens must be from %d to %d", minBatchTokens, maxBatchTokens)
	}
	if o.Timeout, err = timespec.Duration(opts.timeout); err != nil || o.Timeout <= 0 {
		return o, errors.New("--timeout is not a length of time, such as 90s or 10m")
	}
	if o.Since, _, err = parseWindow(opts.since, "", a.now()); err != nil {
		return o, err
	}
	if o.Agents, err = agentsToSend(opts.agents, to); err != nil {
		return o, err
	}
	return o, checkProject(o.Project)
}

// agentsToSend returns the agents whose turns may be sent, or nil for any.
func agentsToSend(typed []string, to recipient) (names []string, err error) {
	if len(typed) == 0 {
		return to.agents, nil
	}
	agents, all, err := agentsNamed(typed)
	if all {
		return nil, nil
	}
	for _, ag := range agents {
		names = append(names, ag.Name)
	}
	return names, err
}
