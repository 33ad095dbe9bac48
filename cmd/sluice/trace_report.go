package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/internal/publish"
	"github.com/sluice/sluice/internal/rules"
)

// The screen that a trace keeps to without --full.
const (
	traceRows    = 24
	traceColumns = 80
	// traceLimit is more observations than can fit on it.
	traceLimit = 8
)

// tracePage is a trace laid out as lines. The trace is masked already.
type tracePage struct {
	a     *app
	lines []string
	full  bool
	// limit, if set, is how many items of a list are shown, each in its short form.
	limit int
}

// traceText lays a trace out in as much detail as fits. The rule has the true
// numbers of observations, since the trace may hold only some.
func (a *app) traceText(t *publish.Trace, r rules.Rule, full bool) string {
	page := tracePage{a: a, full: full}
	page.layOut(t, r)
	for limit := traceLimit; !full && limit > 0 && page.rows() > traceRows; limit-- {
		page = tracePage{a: a, limit: limit}
		page.layOut(t, r)
	}
	return strings.Join(page.lines, "\n")
}

// rows counts the lines as a terminal wraps them.
func (p *tracePage) rows() (n int) {
	for _, line := range p.lines {
		n += 1 + (ansi.StringWidth(line)-1)/traceColumns
	}
	return n
}

func (p *tracePage) layOut(t *publish.Trace, r rules.Rule) {
	p.lines = []string{p.a.paint(p.a.stdout, bold, plain.OneLine(t.Text))}
	p.line(0, t.ID, string(t.Status), string(t.Kind), t.Scope, count(t.Sessions, "session"), labelled("until", t.Expires),
		labelled("about", t.About), labelled("tier", t.Tier), labelled("conflicts with", strings.Join(t.Conflicts, ", ")))
	if t.Body != "" && p.limit == 0 {
		p.heading("Steps", 0, 0)
		p.excerpt(1, "", t.Body)
	}
	p.observations("Evidence", publish.FirstAndLatest(t.Evidence, p.limit), len(r.Evidence))
	p.observations("Counterexamples", publish.FirstAndLatest(t.Counterexamples, min(p.limit, 1)), len(r.Counterexamples))
	p.decisions(t.Decisions)
	p.places(t.Published, t.Status == rules.Approved && t.Kind != rules.Workflow && t.About == "")
	switch again := t.SaidAgain; {
	case again.AfterPublication > 0:
		p.lines = append(p.lines, "", fmt.Sprintf("Said again %s after approval, %d after publication.", count(again.AfterApproval, "time"), again.AfterPublication))
	case again.AfterApproval > 0:
		p.lines = append(p.lines, "", fmt.Sprintf("Said again %s after approval.", count(again.AfterApproval, "time")))
	case t.Status == rules.Approved && t.Kind == rules.Stated:
		p.lines = append(p.lines, "", "Not said again since approval.")
	}
}

func (p *tracePage) heading(heading string, shown, total int) {
	p.lines = append(p.lines, "", p.a.paint(p.a.stdout, bold, heading)+onlyIf(shown < total, fmt.Sprintf(" (%d of %d; --full shows all)", shown, total)))
}

// line adds the parts that are not empty.
func (p *tracePage) line(indent int, parts ...string) {
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	p.lines = append(p.lines, strings.Repeat("  ", indent)+oneLine(strings.Join(parts, "  ")))
}

// excerpt adds the lines of a text, or the start of a long one.
func (p *tracePage) excerpt(indent int, prefix, text string) {
	const maxLines, maxChars = 4, 300
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
	start := fmt.Sprintf("%.*s", maxChars, strings.Join(lines[:min(len(lines), maxLines)], "\n"))
	if !p.full && start != strings.Join(lines, "\n") {
		lines = strings.Split(start+" … (--full shows the rest)", "\n")
	}
	for _, line := range lines {
		p.line(indent, prefix+line)
	}
}

func labelled(label, value string) string { return onlyIf(value != "", label+" "+value) }

func onlyIf(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}

func traceTime(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

func (p *tracePage) observations(heading string, shown []publish.Observation, total int) {
	if total > 0 {
		p.heading(heading, len(shown), total)
	}
	for _, o := range shown {
		when := cmp.Or(onlyIf(o.AfterPublication, "after publication"), onlyIf(o.AfterApproval, "after approval"))
		if p.limit > 0 {
			p.line(1, traceTime(o.Time), fmt.Sprintf("%.8s", o.ID), o.Repository, when)
			p.line(2, ansi.Truncate("> "+plain.OneLine(o.Quote), traceColumns-len("    "), "…"))
			continue
		}
		p.line(1, traceTime(o.Time), o.Repository, fmt.Sprintf("%s@%.7s (%s)", o.Branch, o.Head, o.AnchorSource), when)
		if o.SessionID == "" {
			p.line(2, "added in a checkout")
		} else {
			p.line(2, o.Agent+" session "+o.SessionID+onlyIf(o.Turn > 0, fmt.Sprintf(", turn %d", o.Turn)), onlyIf(!o.Verified, "unverified"))
		}
		p.excerpt(2, "> ", o.TurnText)
		p.line(2, string(o.Kind)+" "+o.ID+onlyIf(o.Quote != o.TurnText, ": "+o.Quote))
		for _, answer := range o.Answers {
			p.line(2, cmp.Or(onlyIf(answer.Found, "found by "), "nothing found by ")+answer.Model,
				"prompt "+answer.Prompt, traceTime(answer.At), onlyIf(p.full, answer.File))
		}
	}
}

func (p *tracePage) decisions(all []publish.Decision) {
	shown := all
	if p.limit > 0 {
		shown = all[max(0, len(all)-(p.limit+1)/2):]
	}
	p.heading("Decisions", len(shown), len(all))
	if len(all) == 0 {
		p.line(1, "none yet")
	}
	for _, d := range shown {
		p.line(1, traceTime(d.At), string(d.Action)+" by "+d.By, d.ID, onlyIf(d.InForce, "in force"))
		if d.Text != "" && p.limit == 0 {
			p.line(2, d.Text)
			p.line(2, labelled("scope", d.Scope), labelled("target", string(d.Target)), labelled("until", d.Expires),
				labelled("about", d.About), labelled("tier", d.Tier))
		}
		if d.Reason+d.SupersededBy != "" {
			p.line(2, labelled("in favour of", d.SupersededBy), labelled("reason:", d.Reason))
		}
	}
}

func (p *tracePage) places(all []publish.Place, byHook bool) {
	notes := map[publish.State]string{
		publish.Unread:    "no agent gets it",
		publish.Outdated:  "publish again to bring it up to date",
		publish.Edited:    "it was changed by hand",
		publish.Missing:   "the file has lost it",
		publish.Unchecked: "this machine has no such file",
	}
	shown := all
	if p.limit > 0 && len(all) > p.limit {
		// The places that still hold the rule matter most.
		shown = slices.DeleteFunc(slices.Clone(all), func(place publish.Place) bool { return place.State == publish.Removed })
		shown = shown[max(0, len(shown)-p.limit):]
	}
	p.heading("Published", len(shown), len(all))
	if len(all) == 0 {
		p.line(1, "in no file"+onlyIf(byHook, "; connected agents need none"))
	}
	for _, place := range shown {
		state := string(place.State) + labelled(":", notes[place.State])
		if place.State == publish.Removed {
			state += " " + traceTime(place.Until)
		}
		p.line(1, traceTime(place.Since), string(place.Kind), place.File, state)
		if place.Tier != "" {
			p.line(2, "context and serve give it at tier "+string(place.Tier)+labelled(", about", place.About)+
				labelled(", for the task", strings.Join(place.Tasks, " or ")))
		}
		for _, line := range readerLines(place.Readers) {
			p.line(2, line)
		}
	}
}
