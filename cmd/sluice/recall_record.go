package main

import (
	"fmt"

	"github.com/sluice/sluice/internal/contextkit"
	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/internal/recall"
	"github.com/sluice/sluice/internal/workspace"
)

// openedRecord is an active memory record, and where to check it. Of its text it
// has only what a person reviewed, since an agent may run the command.
type openedRecord struct {
	Hit         recall.Hit
	File        string
	Source      string
	SourceState contextkit.SourceState
}

// recallRecord prints the record with an id, from each project that has one.
func (a *app) recallRecord(opts recallOptions) error {
	ws, err := a.workspace()
	if err != nil {
		return err
	}
	var opened []openedRecord
	for _, r := range a.activeRecords(ws, opts.project) {
		if r.ID == opts.record {
			opened = append(opened, openedRecord{recall.Hit{Kind: recall.Memory, Record: r.searchable()}, r.Path, r.Source, r.home.SourceState(r.Record)})
		}
	}
	if len(opened) == 0 {
		return withHint(fmt.Errorf("no active memory record has the id %q", opts.record), "`sluice memory review --project OWNER/NAME` lists every record's state")
	}
	if opened, err = workspace.Masked(ws.TurnScanner, opened); err != nil {
		return err
	}
	if opts.json {
		report := recallReport{Mode: modeRecord}
		for _, r := range opened {
			result := a.recallResult(r.Hit)
			result.File, result.Source, result.SourceState = r.File, r.Source, r.SourceState
			report.Results = append(report.Results, result)
		}
		return plain.WriteJSON(a.stdout, report)
	}
	for i, r := range opened {
		if i > 0 {
			a.printf("\n")
		}
		a.printTranscript([]recall.Hit{r.Hit})
		a.printf("source: %s (%s)\nfile:   %s\n", oneLine(r.Source), r.SourceState, oneLine(r.File))
	}
	return nil
}
