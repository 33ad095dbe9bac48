package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/propose"
)

type rulesOptions struct {
	propose.RuleOptions
	since          string
	json, markdown bool
}

var ruleStatuses = []string{"pending", "approved", "rejected", "retired", "superseded", "expired", "disputed"}

func (a *app) rulesCommand() *cobra.Command {
	var opts rulesOptions
	cmd := &cobra.Command{
		Use:     "rules",
		GroupID: groupMine,
		Short:   "List the rules in the store",
		Long: `Rules lists what you keep saying or doing, best first, with what you decided.
It reads the store alone, so it gives the same result on a machine with no logs.`,
		Example: `  sluice rules
  sluice rules --status approved --project acme/payments-api
  sluice rules --since 7d --markdown > week.md
  sluice rules --min-sessions 1`,
		Args:    cobra.NoArgs,
		PreRunE: checkMinSessionsFlag,
		RunE:    func(*cobra.Command, []string) error { return a.rules(opts) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringSliceVar(&opts.Statuses, "status", nil, "only rules with these `statuses`: "+strings.Join(ruleStatuses, ", "))
	flags.StringVar(&opts.since, "since", "", "only rules with evidence since this `time`: 7d, or a date such as 2026-07-13")
	flags.StringVar(&opts.Project, "project", "", "only rules that belong to, or were said in, this repository, as `owner/name`")
	flags.IntVar(&opts.MinSessions, "min-sessions", 0, minSessionsUsage)
	flags.BoolVar(&opts.json, "json", false, "print JSON, with all the evidence")
	flags.BoolVar(&opts.markdown, "markdown", false, "print Markdown")
	cmd.MarkFlagsMutuallyExclusive("json", "markdown")
	complete(cmd, "status", ruleStatuses...)
	complete(cmd, "since", "7d", "30d")
	return cmd
}

func (a *app) rules(opts rulesOptions) error {
	o := opts.RuleOptions
	if err := checkProject(o.Project); err != nil {
		return err
	}
	for _, status := range o.Statuses {
		if !slices.Contains(ruleStatuses, status) {
			return withHint(fmt.Errorf("--status: %q is not a status", status), "use "+strings.Join(ruleStatuses, ", "))
		}
	}
	s, err := a.store()
	if err != nil {
		return err
	}
	o.Store, o.Now, o.CacheDir, o.Build = s.Dir, a.now(), cacheRoot(), build()
	if o.Since, _, err = parseWindow(opts.since, "", o.Now); err != nil {
		return err
	}
	list, warnings, err := propose.Rules(o)
	if err != nil {
		return err
	}
	a.printWarnings(warnings)
	switch {
	case opts.json:
		err = plain.WriteJSON(a.stdout, struct {
			propose.RuleList
			Warnings       []propose.Warning `json:"warnings"`
			TurnsToObserve int               `json:"turns_to_observe,omitempty"`
		}{list, warnings, a.turnsToObserve()})
	case opts.markdown:
		a.printRulesMarkdown(list)
	default:
		a.printRules(list, s)
	}
	if err == nil && len(warnings) > 0 {
		return errAttention
	}
	return err
}
