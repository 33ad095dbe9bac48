package contextkit

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/disk"
)

// The memory-v1 format.
const (
	RecordSchema = "context-kit/memory-v1"
	// MaxPrimary is the most characters of a primary memory.
	MaxPrimary = 600

	maxRecordLines = 220
	maxCues        = 3
	maxCueLength   = 120
)

var (
	recordFields = []string{
		"schema", "id", "type", "scope", "repository", "branch", "head",
		"observed_at", "captured_at", "freshness", "review", "source", "source_hash",
	}
	recordHeadings = []string{"## Primary Memory", "## Cue Anchors", "## Evidence", "## Supersedes", "## Review Notes"}

	recordID  = pattern(`^[a-z0-9][a-z0-9._-]{0,95}$`)
	sha256Hex = pattern(`^[0-9a-f]{64}$`)
	badBranch = pattern(`^$|[\x00-\x20\x7f~^:?*\[\\]|\.\.|@\{|//|^[-/.]|/\.|[/.]$|\.lock(/|$)|^HEAD$`)
)

// ValidBranch reports whether `git check-ref-format --branch` accepts a name.
func ValidBranch(name string) bool { return !badBranch().MatchString(name) }

// Record is one thing that is remembered about a project.
type Record struct {
	ID, Type string
	// Anchor has no source: it is as the record's author gave it.
	Anchor anchor.Anchor
	// Observed is when it was learned, and ObservedAt is that as the record spells it.
	Observed   time.Time
	ObservedAt string
	// Source is the evidence, usually a file, and SourceHash its SHA-256 at capture.
	Source, SourceHash string
	Primary            string
	Cues               []string
	// State is the front matter's, until the record is loaded with its events.
	State
	// Path is the stored record's file.
	Path string

	data []byte
	hash string
}

// ParseRecord checks a memory-v1 document. It does not look at the source.
func ParseRecord(data []byte) (Record, error) {
	d, err := parseDocument(data, maxRecordLines)
	if err == nil {
		err = checkRecordFields(d)
	}
	if err != nil {
		return Record{}, err
	}
	sections, err := d.sections(d.headingsOutsideFences(), recordHeadings)
	if err != nil {
		return Record{}, err
	}
	primary, cues, evidence, notes := sections[0], sections[1], sections[2], sections[4]
	switch {
	case primary == none || evidence == none || notes == none:
		return Record{}, fmt.Errorf("only Cue Anchors and Supersedes may be %q; the other sections must not be empty", none)
	case utf8.RuneCountInString(primary) > MaxPrimary:
		return Record{}, fmt.Errorf("the Primary Memory must be at most %d characters", MaxPrimary)
	}
	f := d.fields
	r := Record{
		ID: f["id"], Type: f["type"], Anchor: anchor.Anchor{Repository: f["repository"], Branch: f["branch"], Head: f["head"]},
		ObservedAt: f["observed_at"], Source: f["source"], SourceHash: f["source_hash"], Primary: primary,
		State: State{Review(f["review"]), Freshness(f["freshness"])}, data: data, hash: hashOf(data),
	}
	r.Observed, _ = parseTime(r.ObservedAt) // checked above
	r.Cues, err = parseCues(cues)
	return r, err
}

func checkRecordFields(d document) error {
	if err := d.require(recordFields); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(d.fields)) {
		if !slices.Contains(recordFields, name) {
			return fmt.Errorf("the frontmatter has the unexpected field `%s`", name)
		}
	}
	return cmp.Or(
		d.checkChoice("schema", RecordSchema),
		d.check("id", recordID().MatchString, "at most 96 lowercase letters, digits and ._-, the first a letter or digit"),
		d.checkChoice("type", "fact", "decision", "procedure", "constraint", "episode"),
		d.checkChoice("scope", "project"),
		d.checkChoice("freshness", Freshnesses...),
		d.checkChoice("review", Reviews...),
		d.check("source_hash", sha256Hex().MatchString, "a lowercase SHA-256 digest"),
		d.checkTime("observed_at"),
		d.checkTime("captured_at"),
		d.check("repository", anchor.PlainRepository, "owner/name"),
		d.check("branch", ValidBranch, "a name that git accepts for a branch"),
		d.checkCommit("head"),
	)
}

func parseCues(section string) ([]string, error) {
	cues := []string{}
	if section == none {
		return cues, nil
	}
	for line := range strings.Lines(section) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		cue, isBullet := strings.CutPrefix(line, "- ")
		switch cue = strings.TrimSpace(cue); {
		case !isBullet || line == none:
			return nil, fmt.Errorf("the Cue Anchors must be `- ` bullets, or %q alone", none)
		case utf8.RuneCountInString(cue) > maxCueLength:
			return nil, fmt.Errorf("a cue anchor must be at most %d characters", maxCueLength)
		}
		cues = append(cues, cue)
	}
	if len(cues) > maxCues {
		return nil, fmt.Errorf("the Cue Anchors may be at most %d", maxCues)
	}
	return cues, nil
}

// SourceState says whether a record's source is as it was at capture.
type SourceState string

// The states of a source.
const (
	Verified    SourceState = "verified"
	Drifted     SourceState = "drifted"
	Unavailable SourceState = "unavailable"
)

var errDrifted = errors.New("`source_hash` does not match the SHA-256 of the source file")

// SourceState hashes a record's source.
func (h Home) SourceState(r Record) SourceState {
	switch hash, err := hashFile(disk.ExpandHome(r.Source, h.UserHome)); {
	case err != nil:
		return Unavailable
	case hash != r.SourceHash:
		return Drifted
	}
	return Verified
}

func readRecord(path string) (Record, error) {
	data, err := readSmall(path)
	if err != nil {
		return Record{}, err
	}
	return ParseRecord(data)
}

// Validate reads a record that is yet to be captured. Its source may be
// unavailable, but must not have changed.
func (h Home) Validate(path string) (Record, error) {
	r, err := readRecord(path)
	if err == nil && h.SourceState(r) == Drifted {
		err = errDrifted
	}
	if err == nil {
		err = h.refuseCredentials(string(r.data))
	}
	if err != nil {
		return Record{}, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

// Text returns what an agent is told of a record: its primary memory and its cues.
func (r Record) Text() string {
	return strings.TrimSpace(r.Primary + "\n\n" + strings.Join(r.Cues, "; "))
}

// reviewed is [Record.Text] as Markdown, for a provider. A provider's answer quotes
// what it indexed, and no person is shown the other sections before they accept.
func (r Record) reviewed() string {
	text := fmt.Sprintf("# The %s %s of %s\n\n## Primary Memory\n\n%s\n", r.Type, r.ID, r.Anchor.Repository, r.Primary)
	if len(r.Cues) > 0 {
		text += "\n## Cue Anchors\n\n- " + strings.Join(r.Cues, "\n- ") + "\n"
	}
	return text
}
