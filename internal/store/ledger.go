package store

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/sluice/sluice/internal/rules"
)

const (
	decisionSchema  = "sluice/decision-v1"
	tombstoneSchema = "sluice/tombstone-v1"
)

// Tombstone records that a session was forgotten. It holds ids and no text.
type Tombstone struct {
	SessionID string    `yaml:"session_id"`
	By        string    `yaml:"by"`
	At        time.Time `yaml:"at"`
	// Turns keeps a fork's copies of the session's turns from being mined.
	Turns []string `yaml:"turns,omitempty,flow"`
	// Observations explains why the evidence of a decision is gone.
	Observations []string `yaml:"observations,omitempty,flow"`
}

type decisionFile struct {
	header         `yaml:",inline"`
	rules.Decision `yaml:",inline"`
}

type tombstoneFile struct {
	header    `yaml:",inline"`
	Tombstone `yaml:",inline"`
}

func decisionID(name string) string { return strings.TrimSuffix(path.Base(name), ".yaml") }

func ledgerStem(at time.Time) string { return LedgerDir + "/" + at.UTC().Format("20060102T150405Z") }

// decisionStem keeps out of LedgerDir what the first release would refuse or
// misread: it would publish a private rule or a workflow as any other.
func decisionStem(d rules.Decision) string {
	if d.Action == rules.Merge || d.Action == rules.Detach || d.About != "" || d.Tier != "" || d.Body != "" {
		return AmendmentsDir + "/" + path.Base(ledgerStem(d.At))
	}
	return ledgerStem(d.At)
}

// DecisionFile is the name of a recorded decision's file.
func DecisionFile(d rules.Decision) string { return path.Dir(decisionStem(d)) + "/" + d.ID + ".yaml" }

func encodeDecision(d rules.Decision) (File, error) {
	if err := validateDecision(d); err != nil {
		return File{}, err
	}
	data, err := encodeYAML(decisionFile{header{decisionSchema}, d})
	return File{fileName(decisionStem(d), data, ".yaml"), data}, err
}

func encodeTombstone(t Tombstone) (File, error) {
	data, err := encodeYAML(tombstoneFile{header{tombstoneSchema}, t})
	return File{fileName(ledgerStem(t.At), data, ".yaml"), data}, err
}

// Entry is one ledger file. Exactly one field is set.
type Entry struct {
	Decision  *rules.Decision
	Tombstone *Tombstone
}

func parseEntry(name string, data []byte) (Entry, error) {
	doc, err := parseYAML(data)
	if err != nil {
		return Entry{}, err
	}
	if doc.Schema == tombstoneSchema {
		var t Tombstone
		if err := decodeYAML(doc, tombstoneSchema, &t); err != nil {
			return Entry{}, err
		}
		return Entry{Tombstone: &t}, checkName(name, ledgerStem(t.At), data)
	}
	d := rules.Decision{ID: decisionID(name)}
	if err := decodeYAML(doc, decisionSchema, &d); err != nil {
		return Entry{}, err
	}
	if err := validateDecision(d); err != nil {
		return Entry{}, err
	}
	return Entry{Decision: &d}, checkName(name, decisionStem(d), data)
}

func validateDecision(d rules.Decision) error {
	switch d.Action {
	case rules.Approve:
		if d.Text == "" || d.Scope == "" {
			return errors.New("an approval has no text or no scope")
		}
	case rules.Merge, rules.Detach:
		if len(d.Merged)+len(d.Detached) == 0 {
			return errors.New("the decision merges or detaches nothing")
		}
	case rules.Reject, rules.Retire, rules.Supersede, rules.Undo:
	default:
		return errors.New("the action is missing or unknown")
	}
	if len(d.Observations) == 0 {
		return errors.New("the decision cites no observation")
	}
	if d.Origin != nil {
		if err := d.Origin.Anchor.Validate(); err != nil {
			return fmt.Errorf("origin: %w", err)
		}
	}
	return nil
}
