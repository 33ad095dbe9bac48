package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/internal/audit"
	"github.com/sluice/sluice/internal/plain"
)

type auditOptions struct {
	dir  string
	json bool
}

func (a *app) auditCommand() *cobra.Command {
	opts := auditOptions{dir: "."}
	cmd := &cobra.Command{
		Use:     "audit [DIR]",
		GroupID: groupDeliver,
		Short:   "Find what is stale, repeated or unread in the files that agents load",
		Long: `Audit works out what each agent loads from a repository or a context repo, and
writes nothing. It reports dead links, imports, paths and scripts; files that are
skipped, cut or never pointed to; duplicates, contradictions and expired facts.
With a store, it also reports published blocks that are out of date, and rules
that you keep saying although they are written down.

It exits 1 only for an error, which is certain. A warning needs your judgement.
Under GitHub Actions both are also annotations.`,
		Example: `  sluice audit
  sluice audit ~/context --json`,
		Args: cobra.MaximumNArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
			return nil, cobra.ShellCompDirectiveFilterDirs
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				opts.dir = args[0]
			}
			return a.runAudit(cmd.Context(), opts)
		},
	}
	cmd.Flags().BoolVar(&opts.json, "json", false, "print the result as JSON")
	return cmd
}

func (a *app) runAudit(ctx context.Context, opts auditOptions) error {
	runner := a.underActions(opts.json)
	dir, err := a.absolute(opts.dir)
	if err != nil {
		return err
	}
	ws, err := a.workspace()
	if err != nil {
		return err
	}
	files := audit.Options{Dir: dir, UserHome: a.userHome(), Getenv: a.getenv, Scanner: ws.Scanner}
	if !ws.Exists() {
		ws = nil
	}
	report, err := audit.Run(ctx, files, a.now().Format(time.DateOnly), ws)
	if err != nil {
		return err
	}

	if !opts.json {
		a.auditReport(opts.dir, report)
	} else if err := plain.WriteJSON(a.stdout, report); err != nil {
		return err
	}
	var notes []annotation
	for _, f := range report.Findings {
		if !filepath.IsAbs(f.File) {
			notes = append(notes, annotation{auditLevel(f), f.File, f.Line, string(f.Kind), f.Message})
		}
	}
	runner.mark(dir, notes)
	if slices.ContainsFunc(report.Findings, func(f audit.Finding) bool { return f.Kind == audit.Outdated }) {
		a.hintf("`%s` shows how published files would be refreshed", a.command("publish"))
	}
	if slices.ContainsFunc(report.Findings, func(f audit.Finding) bool { return f.Certain }) {
		return errAttention
	}
	return nil
}

func auditLevel(f audit.Finding) string {
	if f.Certain {
		return "error"
	}
	return "warning"
}

// auditReport names files from the working directory, so that an editor can open them.
func (a *app) auditReport(dir string, report audit.Report) {
	if len(report.Files)+len(report.Findings) == 0 {
		a.printf("no instruction files in %s\n", a.safe(dir))
		return
	}
	for _, load := range report.Agents {
		a.printf("%s loads %s\n", load.Agent, oneLine(auditLoad(load)))
	}
	a.printf("\n")
	dir = a.safe(dir)
	levels := map[string]int{}
	colours := map[string]colour{"error": red, "warning": yellow}
	for _, f := range report.Findings {
		if !filepath.IsAbs(f.File) {
			f.File = filepath.Join(dir, f.File)
		}
		level := auditLevel(f)
		levels[level]++
		a.printf("%s: %s: %s (%s)\n", oneLine(position(f.File, f.Line)), a.paint(a.stdout, colours[level], level), oneLine(f.Message), f.Kind)
	}
	a.printf("audited %s: %s, %s\n", count(len(report.Files), "file"), count(levels["error"], "error"), count(levels["warning"], "warning"))
}

func auditLoad(load audit.Load) string {
	if len(load.Files) == 0 {
		return "nothing at the start"
	}
	var names []string
	size := 0
	for _, f := range load.Files {
		names, size = append(names, f.File), size+f.Bytes
	}
	return fmt.Sprintf("%s (%s)", plain.List(names), count(size, "byte"))
}
