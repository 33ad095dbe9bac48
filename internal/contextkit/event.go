package contextkit

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	eventSchema     = "context-kit/memory-state-v1"
	maxReasonLength = 1000
)

var numberedEvent = pattern(`^(\d{20})-[0-9a-f]{32}\.json$`)

// event is one change of a record's state.
type event struct {
	Freshness      Freshness `json:"effective_freshness"`
	Review         Review    `json:"effective_review"`
	ID             string    `json:"event_id"`
	PriorFreshness Freshness `json:"prior_freshness"`
	PriorReview    Review    `json:"prior_review"`
	Project        string    `json:"project"`
	ProjectKey     string    `json:"project_key"`
	Reason         string    `json:"reason"`
	RecordHash     string    `json:"record_hash"`
	RecordID       string    `json:"record_id"`
	Schema         string    `json:"schema"`
	// Sequence counts from 1. Early versions of context-kit wrote none.
	Sequence  int    `json:"sequence"`
	Timestamp string `json:"timestamp"`
}

// sequenceOf returns the number in an event's name, or 0 if it has none.
func sequenceOf(path string) int {
	match := numberedEvent().FindStringSubmatch(filepath.Base(path))
	if match == nil {
		return 0
	}
	n, _ := strconv.Atoi(match[1]) // one that is too large matches no event's own
	return n
}

// replay brings a record to its present state, and returns the paths of its events.
func (p Project) replay(r *Record) ([]string, error) {
	paths, err := list(p.path(statesFolder, r.ID), "", ".json")
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		if (sequenceOf(path) == 0) != (sequenceOf(paths[0]) == 0) {
			return nil, fmt.Errorf("%s mixes legacy and sequenced state events", filepath.Dir(path))
		}
		if err := p.apply(r, path); err != nil {
			return nil, fmt.Errorf("the state event %s is invalid: %w", path, err)
		}
	}
	return paths, nil
}

func (p Project) apply(r *Record, path string) error {
	data, err := readSmall(path)
	if err != nil {
		return err
	}
	var e event
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&e); err != nil {
		return err
	}
	switch {
	case !json.Valid(data) || e.Schema != eventSchema || e.ID == "" || !isTime(e.Timestamp):
		return errors.New("it does not follow " + eventSchema)
	case e.RecordID != r.ID || e.RecordHash != r.hash:
		return errors.New("it does not bind the record as it is stored")
	case e.Project != p.Name || e.ProjectKey != p.Key:
		return errors.New("it belongs to another project")
	case e.Sequence != sequenceOf(path):
		return errors.New("its sequence does not match its name")
	case State{e.PriorReview, e.PriorFreshness} != r.State:
		return errors.New("its prior state does not match the events before it; if two machines each added one, delete either")
	}
	next := State{e.Review, e.Freshness}
	if err := cmp.Or(checkReason(e.Reason), r.checkChange(next)); err != nil {
		return err
	}
	r.State = next
	return nil
}

func checkReason(reason string) error {
	switch {
	case strings.TrimSpace(reason) == "":
		return errors.New("the reason must not be empty")
	case utf8.RuneCountInString(reason) > maxReasonLength:
		return fmt.Errorf("the reason must not exceed %d characters", maxReasonLength)
	}
	return nil
}

// StateChange reports a new event.
type StateChange struct {
	Status         WriteStatus `json:"status"`
	Event          string      `json:"event"`
	Record         string      `json:"record"`
	RecordHash     string      `json:"record_hash"`
	Project        string      `json:"project"`
	Prior          State       `json:"prior_state"`
	Effective      State       `json:"effective_state"`
	Reconciliation string      `json:"provider_reconciliation"`
}

// ChangeState gives a record the parts of a state that are not empty. A
// credential in the reason is masked.
func (p Project) ChangeState(ctx context.Context, id string, to State, reason string) (StateChange, error) {
	if !recordID().MatchString(id) || !isFile(p.recordPath(id)) {
		return StateChange{}, fmt.Errorf("the record %q does not exist in %s", id, p.Name)
	}
	reason = strings.TrimSpace(reason)
	if err := p.Scanner.Mask(&reason); err != nil {
		return StateChange{}, err
	}
	if err := checkReason(reason); err != nil {
		return StateChange{}, err
	}
	unlock, err := p.lock(ctx, p.path(statesFolder, id, lockName))
	if err != nil {
		return StateChange{}, err
	}
	defer unlock()
	r, events, err := p.loadRecord(p.recordPath(id))
	if err != nil {
		return StateChange{}, fmt.Errorf("%s: %w", p.recordPath(id), err)
	}
	to = State{cmp.Or(to.Review, r.Review), cmp.Or(to.Freshness, r.Freshness)}
	if err := r.checkChange(to); err != nil {
		return StateChange{}, err
	}
	e := event{
		Schema: eventSchema, ID: randomID(), RecordID: id, RecordHash: r.hash, Project: p.Name, ProjectKey: p.Key, Timestamp: p.timestamp(),
		PriorReview: r.Review, PriorFreshness: r.Freshness, Review: to.Review, Freshness: to.Freshness, Reason: reason, Sequence: 1,
	}
	if len(events) > 0 {
		if e.Sequence += sequenceOf(events[len(events)-1]); e.Sequence == 1 {
			return StateChange{}, errors.New("the record has legacy state events, which are read-only; migrate them to sequenced ones first")
		}
	}
	change := StateChange{
		Status: Created, Event: p.path(statesFolder, id, fmt.Sprintf("%020d-%s.json", e.Sequence, randomID())),
		Record: r.Path, RecordHash: r.hash, Project: p.Key, Prior: r.State, Effective: to, Reconciliation: "not-applicable",
	}
	if p.Provider != nil {
		change.Reconciliation = "required before provider recall"
	}
	return change, writeJSON(change.Event, e)
}

// Decide accepts or rejects a record that [Home.Records] returned.
func (h Home) Decide(ctx context.Context, r Record, review Review, reason string) error {
	p, err := h.Project(r.Anchor.Repository, nil)
	if err == nil {
		_, err = p.ChangeState(ctx, r.ID, State{Review: review}, reason)
	}
	return err
}
