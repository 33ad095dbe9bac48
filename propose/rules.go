package propose

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/workspace"
	"github.com/sluice/sluice/redact"
)

// RuleList is the rules that reach the threshold or were decided, best first.
type RuleList struct {
	Rules []Rule `json:"rules"`
	// BelowThreshold counts the stated rules that were said in too few sessions to be listed.
	BelowThreshold int `json:"rules_below_threshold"`
}

// Rule is one thing that a person keeps saying or doing.
type Rule struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	// Draft is a model's wording, which an unedited approval would record in place of Text.
	Draft string `json:"draft,omitempty"`
	// Body is a workflow's procedure, in Markdown.
	Body string `json:"body,omitempty"`
	// Kind is "stated", "habit" or "workflow".
	Kind string `json:"kind"`
	// Scope is "personal" or a repository.
	Scope string `json:"scope"`
	// Status is pending, approved, rejected, retired, superseded, expired or disputed.
	Status string `json:"status"`
	// Target suggests where the rule would be published.
	Target       string   `json:"target"`
	Why          string   `json:"why"`
	Sessions     int      `json:"sessions"`
	Repositories []string `json:"repositories"`
	// Expires is the rule's last day, as YYYY-MM-DD, or nil.
	Expires *string `json:"expires"`
	// Conflicts are the ids of opposite rules, and Later marks the one said last.
	Conflicts       []string   `json:"conflicts"`
	Later           bool       `json:"later"`
	Evidence        []Evidence `json:"evidence"`
	Counterexamples []Evidence `json:"counterexamples"`
}

// Evidence is one observation behind a rule.
type Evidence struct {
	ID        string    `json:"id"`
	SessionID string    `json:"session_id"`
	TurnID    string    `json:"turn_id"`
	Agent     string    `json:"agent"`
	Verified  bool      `json:"verified"`
	Quote     string    `json:"quote"`
	Time      time.Time `json:"time"`
	Anchor
	Observer string `json:"observer"`
}

// RuleOptions selects rules. Only Store is required.
type RuleOptions struct {
	// Store is the store's folder.
	Store string
	// Since keeps the rules with evidence from then on.
	Since time.Time
	// Project keeps the rules that belong to a repository or were said in it.
	Project string
	// Statuses keeps the rules with one of these statuses.
	Statuses []string
	// MinSessions is how many sessions an undecided rule needs. The default is the
	// review queue: the best rules, filled up with those that were said once.
	MinSessions int
	// Now settles what has expired. The default is the present.
	Now time.Time
	// CacheDir and Build are as in [Options]. The caches are only read.
	CacheDir, Build string
}

// Rules lists the rules from the store alone, with a warning for each store
// file that had to be left out.
func Rules(o RuleOptions) (RuleList, []Warning, error) {
	ws, err := workspace.Open(workspace.Options{
		Dir: o.Store, CacheRoot: o.CacheDir, Build: o.Build, Now: func() time.Time { return cmp.Or(o.Now, time.Now()) },
	})
	// The settings are about mining, so a mistake in them changes no rule.
	if _, inSettings := errors.AsType[workspace.SettingsError](err); err != nil && !inSettings {
		return RuleList{}, nil, err
	}
	snapshot, err := ws.Read()
	if err != nil {
		return RuleList{}, nil, err
	}
	warnings, err := storeWarnings(ws, snapshot)
	if err != nil {
		return RuleList{}, nil, err
	}
	list, err := listRules(ws.Scanner, snapshot, o)
	return list, warnings, err
}

func listRules(scanner *redact.Scanner, snapshot *workspace.Snapshot, o RuleOptions) (RuleList, error) {
	all := slices.DeleteFunc(slices.Clone(snapshot.Rules()), func(r rules.Rule) bool { return !o.selects(r) })
	listed, fewer := all.Listed(o.MinSessions)
	if slices.Contains(o.Statuses, string(rules.Expired)) {
		// A rule that expired undecided is listed only when asked for.
		for _, r := range all {
			if r.Status == rules.Expired && len(r.Standing) == 0 && r.Sessions >= o.MinSessions {
				listed = append(listed, r)
			}
		}
	}
	list := RuleList{Rules: []Rule{}}
	for _, r := range listed {
		if o.wants(r.Status) {
			list.Rules = append(list.Rules, reportedRule(r))
		}
	}
	if o.wants(rules.Pending) {
		list.BelowThreshold = fewer
	}
	return workspace.Masked(scanner, list)
}

func (o RuleOptions) wants(status rules.Status) bool {
	return len(o.Statuses) == 0 || slices.Contains(o.Statuses, string(status))
}

func (o RuleOptions) selects(r rules.Rule) bool {
	isProject := func(repository string) bool { return anchor.SameRepository(repository, o.Project) }
	isRecent := func(e *observe.Observation) bool { return !e.Time.Before(o.Since) }
	return (o.Project == "" || isProject(r.Scope) || slices.ContainsFunc(r.Repositories, isProject)) &&
		(o.Since.IsZero() || slices.ContainsFunc(r.Evidence, isRecent))
}

func reportedRule(r rules.Rule) Rule {
	rule := Rule{
		ID: r.ID, Text: r.Text, Draft: r.Draft, Body: r.Body, Kind: string(r.Kind), Scope: r.Scope, Status: string(r.Status), Target: string(r.Target),
		Why: r.Why, Sessions: r.Sessions, Later: r.Later,
		Repositories: append([]string{}, r.Repositories...), Conflicts: append([]string{}, r.Conflicts...),
		Evidence: reportedEvidence(r.Evidence), Counterexamples: reportedEvidence(r.Counterexamples),
	}
	if r.Expires != "" {
		rule.Expires = &r.Expires
	}
	return rule
}

func reportedEvidence(observations []*observe.Observation) []Evidence {
	evidence := make([]Evidence, len(observations))
	for i, o := range observations {
		evidence[i] = Evidence{o.ID, o.SessionID, o.TurnID, o.Agent, o.Verified, o.Quote, o.Time.UTC(), reported(o.Anchor), o.Observer}
	}
	return evidence
}

// storeWarnings scans what it reports, since anyone may have named a file in the store.
func storeWarnings(ws *workspace.Workspace, snapshot *workspace.Snapshot) ([]Warning, error) {
	warnings := []Warning{}
	for _, p := range snapshot.Problems {
		warnings = append(warnings, Warning{ws.Store.Path(p.Name), p.Line, p.Message + "; the file is ignored"})
	}
	return workspace.Masked(ws.Scanner, warnings)
}
