package main

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/internal/contextkit"
	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/internal/workspace"
)

// memoryOptions are context-kit's flags for choosing a project's memory.
type memoryOptions struct{ project, provider string }

func (o *memoryOptions) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.project, "project", "", "the project, as `owner/name` (default $CONTEXT_KIT_MEMORY_PROJECT)")
	choiceFlag(cmd, &o.provider, "provider", "what searches the records (default $CONTEXT_KIT_MEMORY_PROVIDER)", contextkit.ProviderNames...)
}

// resolve fills in from the environment what the flags left out.
func (o memoryOptions) resolve(env contextkit.Environment) (project string, provider *contextkit.Provider, err error) {
	provider, err = contextkit.ProviderNamed(cmp.Or(o.provider, env.Setting("PROVIDER")))
	return cmp.Or(strings.TrimSpace(o.project), env.Setting("PROJECT")), provider, err
}

func (a *app) memoryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "memory",
		GroupID: groupDeliver,
		Short:   "Keep reviewed notes about a project, in context-kit's files",
		Long: `Memory stands in for context-kit's memory commands, with their flags, variables
and files. Each prints one line of JSON, or exits 2 with a refusal as JSON on stderr.

Here --home is the memory's folder. It defaults to CONTEXT_KIT_MEMORY_HOME, else to
~/.local/share/context-kit/memory, or to the store if only that has records.`,
		Example: `  sluice memory capture retry-cap.md --project acme/api
  sluice memory record-state retry-cap --review accepted --reason 'Checked.' --project acme/api
  sluice memory search 'retry policy' --project acme/api`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return withHint(errors.New("memory needs a subcommand"), "run `sluice memory --help`")
		},
	}
	fromSession := a.fromSessionCommand()
	fromSession.GroupID = ""
	cmd.AddCommand(
		a.memoryValidateCommand(), a.memoryCaptureCommand(), a.memoryStateCommand(), a.memorySearchCommand(), a.memoryReviewCommand(),
		a.memoryWakeCommand(), a.memoryAuditCommand(), a.memoryHandoffCommand(), a.memorySyncCommand(), a.memoryDoctorCommand(),
		a.memoryHookCommand(), fromSession,
	)
	return cmd
}

// openMemory returns the memory home of a `sluice memory` command, with the store's secret rules.
func (a *app) openMemory() (contextkit.Home, error) {
	dir := cmp.Or(a.home, a.env().Home())
	s, err := a.store()
	if err != nil && dir != "" && a.home == "" {
		s.Dir, err = a.absolute(dir) // a user with no home folder has no store
	}
	if err != nil {
		return contextkit.Home{}, err
	}
	scanner, err := a.scanner(s)
	if err != nil {
		return contextkit.Home{}, err
	}
	return a.memoryHome(cmp.Or(dir, a.memoryFolder(s.Dir)), scanner)
}

func (a *app) openProject(opts memoryOptions) (contextkit.Project, error) {
	name, provider, err := opts.resolve(a.env())
	if err != nil {
		return contextkit.Project{}, err
	}
	home, err := a.openMemory()
	if err != nil {
		return contextkit.Project{}, err
	}
	return home.Project(name, provider)
}

// projectCommand completes a subcommand that gives a report on one project.
func projectCommand[T any](a *app, cmd *cobra.Command, run func(context.Context, contextkit.Project, []string) (T, error)) *cobra.Command {
	var opts memoryOptions
	opts.addFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		p, err := a.openProject(opts)
		if err != nil {
			return a.refuse(err)
		}
		report, err := run(cmd.Context(), p, args)
		return printMemoryReport(a, report, err)
	}
	return cmd
}

// verbatim is a report that is printed as it is, not as JSON.
type verbatim string

// printMemoryReport prints a report masked, or err as a refusal.
func printMemoryReport[T any](a *app, report T, err error) error {
	if err == nil {
		report, err = workspace.Masked(a.secrets, report)
	}
	if err != nil {
		return a.refuse(err)
	}
	if text, ok := any(report).(verbatim); ok {
		a.printf("%s", text)
		return nil
	}
	return plain.WriteJSON(a.stdout, report)
}

// refuse prints an error as context-kit does.
func (a *app) refuse(err error) error {
	refusal := struct {
		Status string `json:"status"`
		Error  string `json:"error"`
	}{"refused", a.safe(err.Error())}
	return cmp.Or[error](plain.WriteJSON(a.stderr, refusal), exitError{code: exitRefused})
}
