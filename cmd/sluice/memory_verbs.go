package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/internal/contextkit"
)

const localOnlyUsage = "write no receipt for the provider"

func (a *app) validateRecord(home contextkit.Home, path string) (contextkit.Record, error) {
	path, err := a.absolute(path)
	if err != nil {
		return contextkit.Record{}, err
	}
	return home.Validate(path)
}

func (a *app) memoryValidateCommand() *cobra.Command {
	type report struct {
		Status string `json:"status"`
		ID     string `json:"id"`
	}
	return &cobra.Command{
		Use: "validate FILE", Short: "Check a record without storing it", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			home, err := a.openMemory()
			if err != nil {
				return a.refuse(err)
			}
			r, err := a.validateRecord(home, args[0])
			return printMemoryReport(a, report{"valid", r.ID}, err)
		},
	}
}

func (a *app) memoryCaptureCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "capture FILE", Short: "Store a record, in the state that it declares", Args: cobra.ExactArgs(1)}
	localOnly := cmd.Flags().Bool("local-only", false, localOnlyUsage)
	return projectCommand(a, cmd, func(_ context.Context, p contextkit.Project, args []string) (contextkit.Stored, error) {
		r, err := a.validateRecord(p.Home, args[0])
		if err != nil {
			return contextkit.Stored{}, err
		}
		return p.Capture(r, *localOnly)
	})
}

func (a *app) memoryStateCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "record-state ID --reason TEXT", Short: "Accept or reject a record, or say that it no longer holds", Args: cobra.ExactArgs(1)}
	var review, freshness string
	choiceFlag(cmd, &review, "review", "the decision", contextkit.Reviews...)
	choiceFlag(cmd, &freshness, "freshness", "whether it still holds; the last two are final", contextkit.Freshnesses...)
	reason := cmd.Flags().String("reason", "", "why, as `text` of at most 1,000 characters")
	_ = cmd.MarkFlagRequired("reason") // the flag exists
	return projectCommand(a, cmd, func(ctx context.Context, p contextkit.Project, args []string) (contextkit.StateChange, error) {
		return p.ChangeState(ctx, args[0], contextkit.State{Review: contextkit.Review(review), Freshness: contextkit.Freshness(freshness)}, *reason)
	})
}

func (a *app) memorySearchCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "search QUERY", Short: "Search the active records", Args: cobra.ExactArgs(1)}
	var q contextkit.Query
	cmd.Flags().IntVar(&q.Results, "results", contextkit.DefaultResults, "give at most this `many` records, up to 50")
	cmd.Flags().BoolVar(&q.IncludeInactive, "include-inactive", false, "also search what is not accepted and current")
	return projectCommand(a, cmd, func(ctx context.Context, p contextkit.Project, args []string) (any, error) {
		q.Text = args[0]
		found, err := p.Search(ctx, q)
		if found.Output != nil {
			return verbatim(*found.Output), err
		}
		return found, err
	})
}

func (a *app) memoryReviewCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "review", Short: "List every record's state", Args: cobra.NoArgs}
	cmd.Flags().Bool("include-inactive", false, "accepted for compatibility: every record is listed")
	return projectCommand(a, cmd, func(_ context.Context, p contextkit.Project, _ []string) (contextkit.Listing, error) {
		return p.List()
	})
}

func (a *app) memoryWakeCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "wake", Short: "Give the newest active records, for the start of a session", Args: cobra.NoArgs}
	format := "json"
	choiceFlag(cmd, &format, "format", "text gives only what an agent is told", "json", "text")
	return projectCommand(a, cmd, func(_ context.Context, p contextkit.Project, _ []string) (any, error) {
		switch digest, err := p.Wake(); {
		case format != "text":
			return digest, err
		case digest.Context == "":
			return verbatim(""), err
		default:
			return verbatim(digest.Context + "\n"), err
		}
	})
}

func (a *app) memoryAuditCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "audit", Short: "Find the records whose sources have changed or gone", Args: cobra.NoArgs}
	limit := cmd.Flags().Int("limit", 50, "give at most this `many` findings")
	return projectCommand(a, cmd, func(_ context.Context, p contextkit.Project, _ []string) (contextkit.Audit, error) {
		return p.Audit(*limit)
	})
}

func (a *app) memoryHandoffCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "archive-handoff FILE", Short: "Store a handoff that still describes the checkout", Args: cobra.ExactArgs(1)}
	repo := cmd.Flags().String("repo", ".", "the checkout's `folder`")
	localOnly := cmd.Flags().Bool("local-only", false, localOnlyUsage)
	return projectCommand(a, cmd, func(ctx context.Context, p contextkit.Project, args []string) (contextkit.Stored, error) {
		path, err := a.absolute(args[0])
		if err != nil {
			return contextkit.Stored{}, err
		}
		dir, err := a.absolute(*repo)
		if err != nil {
			return contextkit.Stored{}, err
		}
		return p.ArchiveHandoff(ctx, path, dir, *localOnly)
	})
}

func (a *app) memorySyncCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "sync-provider", Short: "Rebuild the provider's index from the active records", Args: cobra.NoArgs}
	apply := cmd.Flags().Bool("apply", false, "build the index; without this, nothing is written")
	return projectCommand(a, cmd, func(ctx context.Context, p contextkit.Project, _ []string) (contextkit.Synced, error) {
		return p.Sync(ctx, *apply)
	})
}

func (a *app) memoryDoctorCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "doctor", Short: "Check the settings and the provider", Args: cobra.NoArgs}
	cmd.Flags().Bool("bootstrap", false, "accepted for compatibility: sluice installs no provider")
	return projectCommand(a, cmd, func(ctx context.Context, p contextkit.Project, _ []string) (contextkit.Diagnosis, error) {
		return p.Doctor(ctx)
	})
}
