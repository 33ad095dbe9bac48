package main

// What the verbs that decide on rules share.

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/internal/audit"
	"github.com/sluice/sluice/internal/contextkit"
	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/internal/review"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/internal/workspace"
)

// reviewer returns the reviewer for this run's store and person.
func (a *app) reviewer(ctx context.Context) (*review.Reviewer, error) {
	ws, err := a.wholeWorkspace()
	if err != nil {
		return nil, err
	}
	dir, _ := os.Getwd() // without one, there are still the person's own files
	return &review.Reviewer{
		Workspace: ws, By: a.person(ctx, ws.Store),
		Written: review.NewWritten(ctx, audit.Options{Dir: dir, UserHome: ws.UserHome, Getenv: a.getenv, Scanner: ws.Scanner}),
		Memory:  func() []review.MemoryRecord { return a.decidableMemory(ws) },
	}, nil
}

// decidableMemory returns the memory records that wait for a decision or have had one.
func (a *app) decidableMemory(ws *workspace.Workspace) (records []review.MemoryRecord) {
	decidable := func(all contextkit.Records) []contextkit.Record {
		return append(all.Proposed(), slices.DeleteFunc(all.Valid, func(r contextkit.Record) bool { return r.Review == contextkit.Proposed })...)
	}
	for _, r := range a.memoryRecords(ws, decidable) {
		records = append(records, review.MemoryRecord{Record: r.Record, Home: r.home})
	}
	return records
}

// warnLeftOut names a store file that could not be used.
func (a *app) warnLeftOut(s store.Store, p store.Problem) {
	a.warnf("%s: %s", position(s.Path(p.Name), p.Line), p.Message)
}

const ledgerHint = "restore that file from git or a backup, or delete it to drop its decision"

// decideOptions are the flags of a verb that decides.
type decideOptions struct {
	json  bool
	typed review.Typed
}

// register adds --json and a flag for each field. A flag that is not given leaves
// its field out of typed, so that an empty value is told from none.
func (o *decideOptions) register(cmd *cobra.Command, fields ...review.Field) {
	usage := map[review.Field]string{
		review.Text:    "the `wording` to approve, in place of the rule's own",
		review.Scope:   "`where` the rule holds: personal, or a repository as owner/name",
		review.Target:  "the rule's `home`: " + strings.Join(review.Targets(), ", "),
		review.Expires: "the rule's last `day`: YYYY-MM-DD, a duration such as 30d or 2w, or never",
		review.About:   "the `name` of whom the rule concerns, such as parents, for a context repo",
		review.Tier:    "the lowest `tier` that may read the rule in a context repo: " + strings.Join(tierNames(), ", "),
		review.Reason:  "`why`, for the ledger",
	}
	choices := map[review.Field][]string{review.Scope: {rules.Personal}, review.Target: review.Targets(), review.Expires: {review.Never}, review.Tier: tierNames()}
	o.typed = review.Typed{}
	for _, field := range fields {
		cmd.Flags().Func(string(field), usage[field], func(value string) error {
			o.typed[field] = value
			return nil
		})
		complete(cmd, string(field), choices[field]...)
	}
	cmd.Flags().BoolVar(&o.json, "json", false, "print the decisions as JSON")
}

// decideCompletion offers the ids of the rules that have one of the statuses.
func (a *app) decideCompletion(statuses ...rules.Status) cobra.CompletionFunc {
	return func(_ *cobra.Command, given []string, prefix string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
		_, snapshot, err := a.snapshot()
		if err != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		listed, _ := snapshot.Rules().Listed(1)
		for _, r := range listed {
			if slices.Contains(statuses, r.Status) && strings.HasPrefix(r.ID, prefix) && !slices.Contains(given, r.ID) {
				ids = append(ids, cobra.CompletionWithDesc(oneLine(r.ID), a.safe(r.Text)))
			}
		}
		return ids, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
	}
}

// decide reports what record did with this run's reviewer.
func (a *app) decide(ctx context.Context, opts decideOptions, record func(*review.Reviewer) ([]review.Outcome, error)) error {
	reviewer, err := a.reviewer(ctx)
	if err != nil {
		return err
	}
	outcomes, err := record(reviewer)
	if err != nil {
		return a.decideRefusal("", err)
	}
	return a.decideReport(reviewer, outcomes, opts.json)
}

// decideRefusal prints every mistake, at its line if it lies in a file, and
// advises on the first kind that a command can mend.
func (a *app) decideRefusal(file string, err error) error {
	mistakes, ok := errors.AsType[review.ValidationErrors](err)
	if !ok {
		mistakes = review.ValidationErrors{{Err: err}}
	}
	said := map[string]bool{}
	for _, m := range mistakes {
		message := m.Err.Error()
		if file != "" && ok {
			message = position(file, m.Line) + ": " + message
		}
		if !said[message] {
			said[message] = true
			a.errorf("%s", message)
		}
	}
	switch {
	case errors.Is(err, workspace.ErrLedger):
		a.hintf(ledgerHint)
	case errors.Is(err, review.ErrStale):
		a.hintf("nothing was recorded; clear those decisions in the file, or make them with `sluice approve` or `sluice reject`")
	case file != "":
		a.hintf("nothing was recorded; mend the file and apply it again")
	case errors.Is(err, rules.ErrNotFound):
		a.hintf("`%s` lists the stored rules; a dry run of propose stores none", a.command("rules"))
	case errors.Is(err, workspace.ErrUnknownSession):
		a.hintf("`%s` stores candidates; each file is named after its session", a.command("propose", "--write"))
	case errors.Is(err, review.ErrNoCheckout):
		a.hintf("run this in a checkout, or name the session that it comes from with --from")
	case errors.Is(err, review.ErrExpired):
		a.hintf("pass --expires with a date from today on, 30d, or never")
	case errors.Is(err, review.ErrNotApproved):
		a.hintf("`sluice reject` turns down a rule that is not approved")
	}
	return exitError{code: exitRefused}
}

// decideJSON is one element of `decisions` in the JSON of a verb that decides.
type decideJSON struct {
	RuleID       string       `json:"rule_id"`
	Action       rules.Action `json:"action"`
	Changed      bool         `json:"changed"`
	DecisionID   string       `json:"decision_id,omitempty"`
	Status       rules.Status `json:"status"`
	Text         string       `json:"text"`
	Scope        string       `json:"scope"`
	Target       rules.Target `json:"target"`
	Expires      *string      `json:"expires"`
	About        string       `json:"about,omitempty"`
	Tier         string       `json:"tier,omitempty"`
	SupersededBy string       `json:"superseded_by,omitempty"`
	SessionID    string       `json:"session_id,omitempty"`
	TurnID       string       `json:"turn_id,omitempty"`
}

func (a *app) decideReport(reviewer *review.Reviewer, outcomes []review.Outcome, asJSON bool) error {
	decisions := make([]decideJSON, len(outcomes))
	for i := range outcomes {
		o := &outcomes[i]
		o.Rule.Members, o.Rule.Evidence, o.Rule.Counterexamples = nil, nil, nil // not shown, so not worth scanning
		var err error
		if *o, err = workspace.Masked(reviewer.Scanner, *o); err != nil {
			return err
		}
		r, d := o.Rule, o.Decision
		decisions[i] = decideJSON{
			RuleID: r.ID, Action: d.Action, Changed: o.Changed(), DecisionID: d.ID, Status: r.Status,
			Text: r.Text, Scope: r.Scope, Target: r.Target, About: r.About, Tier: r.Tier, SupersededBy: d.SupersededBy,
		}
		if r.Expires != "" {
			decisions[i].Expires = &r.Expires
		}
		if d.Adds() {
			decisions[i].SessionID, decisions[i].TurnID = d.Origin.SessionID, d.Origin.TurnID
		}
		if o.Changed() && d.Action == rules.Approve {
			lines, _ := reviewer.Written.Find(r.Scope, r.Text) // the decision stands, whether or not files can be read
			for _, line := range lines {
				if line.Opposite || o.Was != rules.Approved {
					a.warnf("rule %s: %s", r.ID, line)
				}
			}
		}
		if o.UnknownScope {
			a.warnf("rule %s: no other rule comes from %s; check the spelling", r.ID, r.Scope)
		}
	}
	if asJSON {
		return plain.WriteJSON(a.stdout, map[string][]decideJSON{"decisions": decisions})
	}
	for _, o := range outcomes {
		a.printf("%s\n", decideLine(o))
		if o.Replaced != "" {
			a.printf("  in place of: %s\n", oneLine(o.Replaced))
		}
		switch from := o.Decision.Origin; {
		case !o.Decision.Adds():
		case from.SessionID == "":
			a.printf("  in the checkout of %s, on %s at %.7s\n", oneLine(from.Anchor.Repository), oneLine(from.Anchor.Branch), from.Anchor.Head)
		default:
			a.printf("  from %s\n", oneLine(fmt.Sprintf("%s:%s, said on %s in %s",
				from.SessionID, from.TurnID, from.Time.Local().Format(time.DateOnly), from.Anchor.Repository)))
		}
	}
	if slices.ContainsFunc(outcomes, func(o review.Outcome) bool { return o.Changed() && decidePublishes(o) }) {
		a.hintf(decidePublishHint)
	}
	return nil
}

const decidePublishHint = "`sluice status` says whether your agents will see this, and what to run if not"

// decidePublishes reports whether the outcome bears on what is published.
func decidePublishes(o review.Outcome) bool {
	ended := o.Was == rules.Approved && o.Rule.Status != rules.Approved
	return o.Rule.Kind != review.MemoryKind && (o.Decision.Action == rules.Approve || ended)
}

// decideLine describes an outcome that was masked.
func decideLine(o review.Outcome) string {
	r := o.Rule
	verb, where := string(r.Status), r.Scope
	amended, isAmendment := map[rules.Action]string{rules.Merge: "merged", rules.Detach: "detached from", rules.Undo: "restored"}[o.Decision.Action]
	if isAmendment {
		verb, where = amended, verb+", "+count(r.Sessions, "session")
	}
	switch {
	case !o.Changed():
		verb = "already " + verb
	case isAmendment:
	case o.Was == r.Status:
		verb = "updated"
	}
	if r.Status == rules.Approved && r.Expires != "" {
		where += ", until " + r.Expires
	}
	if r.About != "" {
		where += ", about " + r.About
	}
	if r.Tier != "" {
		where += ", tier " + r.Tier
	}
	if by := o.Decision.SupersededBy; by != "" {
		where = "by " + by
	}
	return oneLine(verb + " " + r.ID + " (" + where + "): " + r.Text)
}
