package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/internal/recall"
	"github.com/sluice/sluice/internal/workspace"
)

type recallOptions struct {
	query, project, since string
	session, record       string
	limit                 int
	semantic              semanticOptions
	download, json        bool
}

func (a *app) recallCommand() *cobra.Command {
	var opts recallOptions
	cmd := &cobra.Command{
		Use:     "recall [WORDS...]",
		GroupID: groupMine,
		Short:   "Search what you and your agents said, and what you approved",
		Long: `Recall searches the stored turns, the approved rules and the active memory records
of every repository. The words are plain text, with no operators. Without any,
it lists the latest sessions.

It matches words, and needs no setup. With --semantic, --model or --embedder it
also matches meaning; the first such search embeds every turn, which takes a while.`,
		Example: `  sluice recall why did we drop the retry queue
  sluice recall --since 2w --project acme/api -- --force-with-lease
  sluice recall --session 3f2a            print a whole session
  sluice recall --download-model          once, for --semantic
  sluice recall --semantic the page was slow to open
  sluice recall --embedder http://localhost:11434 --model nomic-embed-text slow page`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.query = strings.TrimSpace(strings.Join(args, " "))
			opts.project = strings.TrimSpace(opts.project)
			if err := checkProject(opts.project); err != nil {
				return err
			}
			switch session, record := cmd.Flags().Changed("session"), cmd.Flags().Changed("record"); {
			case opts.limit < 1:
				return errors.New("--limit must be at least 1")
			case opts.query != "" && (session || record || opts.download):
				return errors.New("--session, --record and --download-model take no words to search for")
			case session:
				return a.recallSession(opts)
			case record:
				return a.recallRecord(opts)
			case opts.download:
				return a.downloadModel(cmd.Context(), opts)
			}
			return a.recall(cmd.Context(), opts)
		},
	}
	flags := cmd.Flags()
	flags.IntVar(&opts.limit, "limit", recall.DefaultLimit, "show at most this `many` results")
	flags.StringVar(&opts.project, "project", "", "search only this `repository`, such as acme/api, and your personal rules")
	flags.StringVar(&opts.since, "since", "", "search only from this `time` on: a duration such as 7d, or a date")
	flags.StringVar(&opts.session, "session", "", "print the session whose `id` starts so")
	flags.StringVar(&opts.record, "record", "", "print the active memory record with this `id`, and where its evidence is")
	opts.semantic.addFlags(cmd)
	flags.BoolVar(&opts.download, "download-model", false, "download the default model from $HF_ENDPOINT or huggingface.co, into --model if given")
	flags.BoolVar(&opts.json, "json", false, "print the results as JSON")
	cmd.MarkFlagsMutuallyExclusive("download-model", "session", "record")
	cmd.MarkFlagsMutuallyExclusive("download-model", "embedder")
	return cmd
}

func (a *app) recall(ctx context.Context, opts recallOptions) error {
	since, _, err := parseWindow(opts.since, "", a.now())
	if err != nil {
		return err
	}
	ws, err := a.workspace()
	if err != nil {
		return err
	}
	progress := a.newCountBar("embedding")
	query := recall.Query{
		Text: opts.query, Limit: opts.limit, Project: opts.project, Since: since, Turns: true, Progress: progress.add,
	}
	var unavailable error
	if opts.query != "" {
		for _, r := range a.activeRecords(ws, query.Project) {
			query.Memory = append(query.Memory, r.searchable())
		}
		query.Embedder, unavailable = a.embedder(opts.semantic)
	}
	if errors.Is(unavailable, errBadEmbedder) {
		return unavailable
	}
	result, err := recall.Search(ctx, ws, query)
	progress.clear()
	if err != nil {
		return err
	}
	if result.Unsaved != nil {
		a.warnf("the index was not saved, so the next search will be slow too: %v", result.Unsaved)
	}
	report := a.recallReport(modeLexical, result.Hits)
	switch cause := cmp.Or(unavailable, result.Degraded); {
	case cause != nil:
		report.DegradedFrom, report.DegradedReason = modeHybrid, a.safe(cause.Error())
		a.warnf("searching by words only: %v", cause)
		if h, ok := errors.AsType[hintError](cause); ok {
			a.hintf("%s", h.hint)
		}
	case query.Embedder != nil:
		report.Mode = modeHybrid
	case opts.query == "":
		report.Mode = modeRecent
	}
	if opts.json {
		return plain.WriteJSON(a.stdout, report)
	}
	a.printHits(result.Hits)
	if len(result.Hits) == 0 {
		a.explainNoHits(ws, opts)
	}
	return nil
}

func (a *app) explainNoHits(ws *workspace.Workspace, opts recallOptions) {
	a.printf("Nothing found.\n")
	switch {
	case !ws.Exists():
		a.hintf("nothing is stored yet; run `%s`", a.command("propose", "--write", "--redact"))
	case opts.project != "" || opts.since != "":
		a.hintf("try it without --project and --since; a project is named as the results show it, such as acme/api")
	case opts.query != "" && opts.semantic == semanticOptions{}:
		a.hintf("--semantic also finds what was said in other words")
	}
}

func (a *app) recallSession(opts recallOptions) error {
	ws, snapshot, err := a.snapshot()
	if err != nil {
		return err
	}
	id, err := snapshot.FindSession(opts.session)
	if err != nil {
		return withHint(err, "`"+a.command("recall")+"` lists the latest sessions")
	}
	turns, err := recall.Transcript(ws, snapshot, id)
	switch {
	case err != nil:
		return err
	case snapshot.Forgotten().Sessions[id]:
		return fmt.Errorf("the session %s was forgotten", id)
	case opts.json:
		return plain.WriteJSON(a.stdout, a.recallReport(modeSession, turns))
	case len(turns) == 0:
		a.printf("The session has no stored turns.\n")
	}
	a.printTranscript(turns)
	return nil
}
