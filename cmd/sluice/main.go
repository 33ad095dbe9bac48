// Sluice mines coding agents' logs for the rules that a person keeps repeating.
package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second Ctrl-C ends the process at once.
	context.AfterFunc(ctx, stop)
	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, getenv: os.Getenv, now: time.Now, gc: newGCTuner()}
	os.Exit(a.run(ctx, os.Args[1:]))
}

// The exit codes.
const (
	exitDone        = 0
	exitAttention   = 1
	exitRefused     = 2
	exitInterrupted = 130
)

// errAttention ends a verb that did its work, and has already said what needs a person.
var errAttention = exitError{code: exitAttention}

// exitError gives a verb's failure an exit code other than exitRefused. Without
// a cause, nothing more is printed.
type exitError struct {
	code  int
	cause error
}

func (e exitError) Error() string {
	if e.cause == nil {
		return "see above"
	}
	return e.cause.Error()
}

func (e exitError) Unwrap() error { return e.cause }

func (a *app) run(ctx context.Context, args []string) int {
	a.checked.out, a.stdout = a.stdout, &a.checked
	root := a.rootCommand()
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil || errors.Is(err, errAttention) {
		a.closeWorkspace()
	}
	if failed := a.stdoutErr(); failed != nil && (err == nil || errors.Is(err, errAttention) || errors.Is(err, a.checked.err)) {
		err = exitError{exitAttention, failed}
	}
	exit, hasCode := errors.AsType[exitError](err)
	switch {
	case err == nil:
		return exitDone
	case ctx.Err() != nil:
		a.errorf("interrupted; run the command again to finish")
		return exitInterrupted
	case hasCode && exit.cause == nil:
		return exit.code
	}
	a.report(err)
	if !a.started {
		a.hintf("run `%s --help`", cmd.CommandPath())
	}
	if hasCode {
		return exit.code
	}
	return exitRefused
}

// The groups in which --help lists the verbs.
const (
	groupMine    = "mine"
	groupDecide  = "decide"
	groupDeliver = "deliver"
	groupShare   = "share"
)

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "sluice",
		Short: "Turn the corrections you keep giving your coding agents into rules",
		Long: `Sluice reads your coding agents' logs, keeps what you really said, blocks or
redacts credentials, and proposes the rules that you keep repeating. Nothing
reaches an agent until you approve it.

Exit codes: 0 done, 1 done but something needs a person, 2 refused.`,
		Example: `  sluice propose                    see what the logs hold; writes nothing
  sluice propose --write --redact   store candidates, with credentials masked
  sluice review                     approve or reject the proposed rules
  sluice connect all --write        give the approved ones to your agents
  sluice status                     see what to run next`,
		Version:          version(),
		SilenceErrors:    true,
		SilenceUsage:     true,
		PersistentPreRun: func(*cobra.Command, []string) { a.started = true },
	}
	root.SetVersionTemplate("sluice {{.Version}}\n")
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.PersistentFlags().StringVar(&a.home, "home", "", "the store's `folder` (default $SLUICE_HOME, else sluice in the XDG data folder)")
	_ = root.MarkPersistentFlagDirname("home") // the flag exists
	root.AddGroup(
		&cobra.Group{ID: groupMine, Title: "Mine logs:"},
		&cobra.Group{ID: groupDecide, Title: "Decide:"},
		&cobra.Group{ID: groupDeliver, Title: "Deliver to agents:"},
		&cobra.Group{ID: groupShare, Title: "Share a store:"},
	)
	cobra.EnableCommandSorting = false // the order below is the order of use
	root.AddCommand(
		a.statusCommand(), a.proposeCommand(), a.observeCommand(), a.rulesCommand(), a.recallCommand(), a.fromSessionCommand(),
		a.reviewCommand(), a.approveCommand(), a.rejectCommand(), a.retireCommand(), a.addCommand(), a.mergeCommand(), a.detachCommand(),
		a.connectCommand(), a.hookCommand(), a.publishCommand(), a.traceCommand(), a.auditCommand(),
		a.contextCommand(), a.serveCommand(), a.mcpCommand(), a.memoryCommand(),
		a.initCommand(), a.checkCommand(), a.syncCommand(), a.forgetCommand(),
	)
	return root
}
