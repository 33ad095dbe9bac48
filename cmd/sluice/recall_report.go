package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/contextkit"
	"github.com/sluice/sluice/internal/recall"
	"github.com/sluice/sluice/internal/store"
)

// recallMode says how the results were chosen.
type recallMode string

const (
	modeLexical recallMode = "lexical"
	modeHybrid  recallMode = "hybrid"
	modeRecent  recallMode = "recent"
	modeSession recallMode = "session"
	modeRecord  recallMode = "record"
)

type recallReport struct {
	Mode           recallMode     `json:"mode"`
	DegradedFrom   recallMode     `json:"degraded_from,omitempty"`
	DegradedReason string         `json:"degraded_reason,omitempty"`
	Results        []recallResult `json:"results"`
}

type recallResult struct {
	Kind         recall.Kind   `json:"kind"`
	ID           string        `json:"id"`
	SessionID    string        `json:"session_id"`
	TurnID       string        `json:"turn_id"`
	Role         string        `json:"role,omitempty"`
	Agent        string        `json:"agent,omitempty"`
	Unverified   bool          `json:"unverified,omitempty"`
	Text         string        `json:"text"`
	Truncated    bool          `json:"truncated,omitempty"`
	Excerpt      string        `json:"excerpt"`
	Score        float64       `json:"score"`
	Time         time.Time     `json:"time,omitzero"`
	Project      string        `json:"project"`
	About        string        `json:"about,omitempty"`
	Repository   string        `json:"repository"`
	Branch       string        `json:"branch"`
	Head         string        `json:"head"`
	AnchorSource anchor.Source `json:"anchor_source"`
	Open         string        `json:"open"`
	// The rest is a memory record's, with --record.
	File        string                 `json:"file,omitempty"`
	Source      string                 `json:"source,omitempty"`
	SourceState contextkit.SourceState `json:"source_state,omitempty"`
}

const excerptWidth = 200

func markMatch(words string) string { return "«" + words + "»" }

func (a *app) recallReport(mode recallMode, hits []recall.Hit) recallReport {
	report := recallReport{Mode: mode, Results: make([]recallResult, len(hits))}
	for i, h := range hits {
		report.Results[i] = a.recallResult(h)
	}
	return report
}

func (a *app) recallResult(h recall.Hit) recallResult {
	return recallResult{
		Kind: h.Kind, ID: h.ID, SessionID: h.SessionID, TurnID: h.TurnID, Role: h.Role.String(), Agent: h.Agent, Unverified: h.Unverified,
		Text: h.Text, Truncated: h.Truncated, Excerpt: h.Excerpt(excerptWidth, markMatch), Score: h.Score, Time: h.Time, Project: h.Project, About: h.About,
		Repository: h.Anchor.Repository, Branch: h.Anchor.Branch, Head: h.Anchor.Head, AnchorSource: h.Anchor.Source, Open: a.openCommand(h),
	}
}

// openCommand spells the command that shows the whole of a hit.
func (a *app) openCommand(h recall.Hit) string {
	switch h.Kind {
	case recall.Rule:
		return a.command("trace", h.ID)
	case recall.Memory:
		return a.command("recall", "--record", h.ID, "--project", h.Project)
	default:
		return a.command("recall", "--session", h.SessionID)
	}
}

// printHits prints text that recall has masked.
func (a *app) printHits(hits []recall.Hit) {
	mark := func(words string) string {
		if painted := a.paint(a.stdout, yellow, words); painted != words {
			return painted
		}
		return markMatch(words)
	}
	for i, h := range hits {
		if i > 0 {
			a.printf("\n")
		}
		a.printf("%s\n  %s\n", a.hitHeading(h, hitPlace(h)), h.Excerpt(excerptWidth, mark))
		a.printf("  %s\n", a.paint(a.stdout, faint, oneLine(a.openCommand(h))))
	}
}

// printTranscript gives the anchor where it changes. Text is indented, so that
// none can pass for the heading of another turn.
func (a *app) printTranscript(turns []recall.Hit) {
	for i, t := range turns {
		place := hitPlace(t)
		if i > 0 {
			a.printf("\n")
			if t.Anchor == turns[i-1].Anchor {
				place = ""
			}
		}
		a.printf("%s\n", a.hitHeading(t, place))
		for line := range strings.SplitSeq(strings.TrimSpace(t.Text), "\n") {
			a.printf("%s\n", strings.TrimRight("  "+line, " "))
		}
		if t.Truncated {
			a.printf("%s\n", a.paint(a.stdout, faint, "(the rest is not stored)"))
		}
	}
}

func (a *app) hitHeading(h recall.Hit, place string) string {
	var who, when string
	switch {
	case h.Kind == recall.Rule:
		who = "approved rule for " + cmp.Or(h.Project, "every repository")
		if h.About != "" {
			who += ", about " + h.About
		}
	case h.Kind == recall.Memory:
		who = "memory record " + h.ID
	case h.Unverified:
		who = "unverified prompt to " + h.Agent
	case h.Role == store.User:
		who = "you to " + h.Agent
	default:
		who = "reply from " + h.Agent
	}
	if !h.Time.IsZero() {
		when = h.Time.Local().Format("2006-01-02 15:04")
	}
	parts := []string{a.paint(a.stdout, bold, oneLine(who)), when, oneLine(place)}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "  ")
}

func hitPlace(h recall.Hit) string {
	switch at := h.Anchor; {
	case at.Head == "":
		return at.Repository
	case at.Source == "":
		return fmt.Sprintf("%s %s@%.7s", at.Repository, at.Branch, at.Head)
	default:
		return fmt.Sprintf("%s %s@%.7s (%s)", at.Repository, at.Branch, at.Head, at.Source)
	}
}
