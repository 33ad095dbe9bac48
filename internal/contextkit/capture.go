package contextkit

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/sluice/sluice/internal/disk"
)

// Stored reports a record or a handoff that was stored.
type Stored struct {
	Status   WriteStatus `json:"status"`
	Path     string      `json:"artifact"`
	Project  string      `json:"project"`
	Provider string      `json:"provider"`
	// Archived is always false: only [Project.Sync] gives a provider anything.
	Archived       bool    `json:"provider_archived"`
	Archive        Archive `json:"provider_archive"`
	Reconciliation string  `json:"provider_reconciliation"`
	// State is a record's, and SavedHead a handoff's.
	State     State  `json:"effective_state,omitzero"`
	SavedHead string `json:"saved_head,omitempty"`
}

// Archive says what the provider is to do with something that was stored.
type Archive struct {
	Outcome string  `json:"outcome"`
	Reason  string  `json:"reason"`
	Receipt *string `json:"receipt"`
}

// Capture stores a record, in whatever state it declares. With localOnly, the
// provider gets no receipt.
func (p Project) Capture(r Record, localOnly bool) (Stored, error) {
	stored, err := p.store(p.recordPath(r.ID), r.Anchor.Repository, r.data)
	if errors.Is(err, errOtherBytes) {
		err = fmt.Errorf("%w; give the new record another id", err)
	}
	if err != nil {
		return Stored{}, err
	}
	if _, err := p.replay(&r); err != nil {
		return Stored{}, err
	}
	stored.State, stored.Reconciliation = r.State, "not-required"
	archive := Archive{Outcome: "skipped", Reason: fmt.Sprintf("not provider eligible: the record is %s and %s", r.Review, r.Freshness)}
	if p.Provider != nil && r.Active() {
		stored.Reconciliation = "required: run sync-provider --apply"
		archive = Archive{Outcome: "pending-sync", Reason: "the next sync-provider --apply will index it"}
	}
	stored.Archive, err = p.archive("capture", r.hash, archive, localOnly)
	return stored, err
}

// Propose stores a record that an agent wrote. It cannot make one active, and
// the evidence must be there for the person who decides.
func (p Project) Propose(text string) (Stored, error) {
	r, err := ParseRecord([]byte(text))
	if err != nil {
		return Stored{}, fmt.Errorf("the record is invalid: %w", err)
	}
	if r.Review != Proposed {
		return Stored{}, errors.New("an agent can only propose memory: write `review: proposed`, and a person decides in `sluice review`")
	}
	if !filepath.IsAbs(disk.ExpandHome(r.Source, p.UserHome)) {
		return Stored{}, errors.New("the `source` is not a readable file: give an absolute path")
	}
	switch p.SourceState(r) {
	case Unavailable:
		return Stored{}, fmt.Errorf("the `source` is not a readable file: %s", r.Source)
	case Drifted:
		return Stored{}, errDrifted
	}
	return p.Capture(r, false)
}

// store writes a record or a handoff, unless it is another project's or holds a credential.
func (p Project) store(path, repository string, data []byte) (Stored, error) {
	if err := p.owns(repository); err != nil {
		return Stored{}, err
	}
	if err := p.refuseCredentials(string(data)); err != nil {
		return Stored{}, err
	}
	status, err := writeOnce(path, data)
	return Stored{Status: status, Path: path, Project: p.Key, Provider: p.Provider.String()}, err
}

// archive writes the receipt for planned, or says why there is none.
func (p Project) archive(operation, hash string, planned Archive, localOnly bool) (Archive, error) {
	switch {
	case localOnly:
		return Archive{Outcome: "skipped", Reason: "skipped: --local-only"}, nil
	case p.Provider == nil:
		return Archive{Outcome: "not-selected", Reason: "provider not selected"}, nil
	}
	r := p.newReceipt(operation)
	r.ProviderVersion, r.ArtifactHash, r.Outcome, r.Detail = "not-invoked", &hash, planned.Outcome, planned.Reason
	path, err := p.writeReceipt(r)
	planned.Receipt = &path
	return planned, err
}
