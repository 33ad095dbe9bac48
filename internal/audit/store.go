package audit

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sluice/sluice/internal/agent"
	"github.com/sluice/sluice/internal/english/meaning"
	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/internal/publish"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/workspace"
)

// checkStore compares the files with what was approved, and with what was said.
func (a *auditor) checkStore(ctx context.Context, ws *workspace.Workspace) error {
	blocks := a.readBlocks()
	if ws == nil {
		return nil
	}
	snapshot, err := ws.Read()
	if err != nil {
		return err
	}
	outdated, err := publish.OutdatedFiles(ctx, ws, snapshot, a.Getenv)
	if err != nil {
		return err
	}
	a.checkBlocks(blocks, outdated, snapshot.Rules())
	a.checkSaidAgain(ctx, snapshot.Rules())
	return nil
}

// readBlocks returns the published blocks by file, and reports those that are damaged.
func (a *auditor) readBlocks() map[string][]publish.Block {
	blocks := map[string][]publish.Block{}
	for _, d := range a.docs {
		if !strings.Contains(d.text, "sluice:") {
			continue
		}
		var err error
		if blocks[d.name], err = publish.ReadBlocks(a.tree.abs(d.name)); err != nil {
			message := strings.ReplaceAll(err.Error(), a.tree.abs(d.name), a.shown(d.name))
			a.add(Finding{Kind: Outdated, File: d.name, Line: lineOf(d.text, "<!-- sluice:"), Message: message, Certain: true})
		}
	}
	return blocks
}

func (a *auditor) checkBlocks(blocks map[string][]publish.Block, outdated []publish.OutdatedFile, set rules.Set) {
	reported := map[string]bool{}
	// A block may have been published from another checkout, of which the store's record says nothing here.
	for name, blocks := range blocks {
		for _, block := range blocks {
			for _, id := range block.RuleIDs {
				if rule, err := set.Find(id); err == nil && rule.Status != rules.Approved && rule.Status != rules.Pending {
					reported[name] = true
					a.add(Finding{Kind: Outdated, File: name, Line: block.Line, Target: rule.ID, Certain: true,
						Message: fmt.Sprintf("the block holds rule %s, which is %s", rule.ID, rule.Status)})
				}
			}
		}
	}
	for _, file := range outdated {
		name, err := filepath.Rel(a.tree.root, file.Path)
		if err != nil || !filepath.IsLocal(name) {
			continue
		}
		name = filepath.ToSlash(name)
		if reported[name] || !within(name, a.tree.dir) && a.document(name) == nil {
			continue
		}
		f := Finding{Kind: Outdated, File: name, Target: a.shown(name), Message: "what was published here differs from the approved rules", Certain: true}
		if file.Refusal != "" {
			f.Message = "it cannot be refreshed: " + file.Refusal
		}
		if len(blocks[name]) > 0 {
			f.Line = blocks[name][0].Line
		}
		a.add(f)
	}
}

// checkSaidAgain reports the lines that did not spare the person from saying them.
func (a *auditor) checkSaidAgain(ctx context.Context, set rules.Set) {
	written := newInstructions(slices.Concat(a.docs, userDocuments(a.UserHome, a.Getenv)), a.Scanner)
	dates := map[*document][]time.Time{}
	for _, rule := range set {
		if rule.Kind != rules.Stated {
			continue
		}
		for _, m := range written.matches(rule.Text) {
			said := a.saidUnder(m.doc, rule.Evidence)
			if m.relation != meaning.Same || len(said) == 0 {
				continue
			}
			if _, known := dates[m.doc]; !known && m.doc.role != userFile {
				dates[m.doc] = a.tree.lineDates(ctx, m.doc.name)
			}
			if a.reportSaidAgain(m.statement, rule.ID, said, writtenAt(m.statement, dates[m.doc], rule)) {
				break
			}
		}
	}
}

// writtenAt returns when a line that states a rule was written, or zero if nothing tells.
func writtenAt(s statement, lineDates []time.Time, rule rules.Rule) time.Time {
	if s.line <= len(lineDates) {
		return lineDates[s.line-1]
	}
	for _, decision := range slices.Backward(rule.History) {
		if decision.Action == rules.Approve && strings.Contains(s.doc.text, "<!-- sluice:") {
			return decision.At
		}
	}
	// The person's own files never get a history, so an undated finding there could not be cleared.
	if s.doc.role == userFile {
		if info, err := os.Stat(s.doc.name); err == nil {
			return info.ModTime()
		}
	}
	return time.Time{}
}

// saidUnder returns the observations of sessions that a file was written for.
func (a *auditor) saidUnder(d *document, evidence []*observe.Observation) []*observe.Observation {
	return slices.DeleteFunc(slices.Clone(evidence), func(o *observe.Observation) bool {
		switch d.role {
		case contextFile:
			return false
		case userFile:
			row, known := agent.Lookup(o.Agent)
			return !known || !strings.HasPrefix(d.name, row.Home(a.UserHome, a.Getenv)+string(filepath.Separator))
		default:
			return !a.tree.inGit() || !a.tree.checkout.Is(o.Anchor.Repository)
		}
	})
}

// reportSaidAgain reports whether there was enough to report. Since is zero for a
// line with no date, which may have been written because of the one time that it was said.
func (a *auditor) reportSaidAgain(s statement, ruleID string, said []*observe.Observation, since time.Time) bool {
	said = slices.DeleteFunc(said, func(o *observe.Observation) bool { return !o.Time.After(since) })
	sessions := map[string]bool{}
	for _, o := range said {
		sessions[o.SessionID] = true
	}
	if len(sessions) == 0 || len(sessions) == 1 && (since.IsZero() || said[0].Weak) {
		return false
	}
	last, often, when := said[len(said)-1], fmt.Sprintf("%d sessions", len(sessions)), " (git has no date for this line)"
	if len(sessions) == 1 {
		often = "a session"
	}
	if !since.IsZero() {
		when = " since this line was written"
	}
	message := fmt.Sprintf("“%s” was said in %s%s, last on %s", s.says, often, when, last.Time.Format(time.DateOnly))
	if row, known := agent.Lookup(last.Agent); known && s.doc.role == projectFile {
		if f, _ := row.Load(agent.Repository{FS: a.tree.fs()}, s.doc.scope).Find(s.doc.name); f.Reason != "" {
			message += "; " + f.Reason
		}
	}
	a.add(Finding{Kind: SaidAgain, File: s.doc.name, Line: s.line, Target: ruleID, Message: message})
	return true
}
