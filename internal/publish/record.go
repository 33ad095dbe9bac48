package publish

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/contextkit"
	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
)

const (
	recordOpening  = "---\nschema: " + contextkit.RecordSchema + "\n"
	primaryHeading = "\n## Primary Memory\n\n"
)

var recordName = lazyRegexp(`^sluice-([a-z0-9]{1,64})-[0-9a-f]{12}\.md$`)

// record is one of sluice's memory-v1 records. Context-kit refuses other bytes
// under an id that it knows, so the id ends with a hash of all the rest.
type record struct {
	// PublishedRule.File is the record's id and ".md".
	store.PublishedRule
	// stored is the record's file, which someone may have deleted.
	stored file
}

func (r record) id() string { return strings.TrimSuffix(r.File, ".md") }

// nameRecord gives a record its id. rest is everything after the id's line.
func nameRecord(ruleID, rest string) (name, text string) {
	sum := sha256.Sum256([]byte(rest))
	id := "sluice-" + ruleID + "-" + hex.EncodeToString(sum[:6])
	return id + ".md", recordOpening + "id: " + id + "\n" + rest
}

// parseRecord reads a file that has a record's name, and checks that sluice wrote it.
func parseRecord(name string, f file) (record, error) {
	r := record{store.PublishedRule{ID: recordName().FindStringSubmatch(name)[1], File: name}, f}
	text := strings.ReplaceAll(f.text, "\r\n", "\n")
	_, rest, _ := strings.Cut(strings.TrimPrefix(text, recordOpening), "\n")
	if wantName, want := nameRecord(r.ID, rest); name != wantName || text != want {
		return r, fmt.Errorf("%s %w", f.path, ErrRecordEdited)
	}
	r.Scope = lineAfter(text, "\nrepository: ")
	return r, nil
}

func (r record) primary() string {
	return lineAfter(strings.ReplaceAll(r.stored.text, "\r\n", "\n"), primaryHeading)
}

func lineAfter(text, label string) string {
	_, rest, _ := strings.Cut(text, label)
	line, _, _ := strings.Cut(rest, "\n")
	return line
}

// anchorFor returns the first observation that can anchor a rule's record, or
// adds the rule to plan.Skipped.
func anchorFor(plan *Plan, r approved) (observe.Observation, bool) {
	reason := "a record needs a branch and a commit of " + r.Scope + ", and no stored session said it there"
	mendable := byDesign
	anyName, _ := nameRecord(r.ID, "")
	switch length := utf8.RuneCountInString(sentence(r.Rule)); {
	case r.Scope == rules.Personal:
		reason = "it is personal, and a record belongs to one repository"
	case !anchor.PlainRepository(r.Scope):
		reason = "a record's repository is a plain owner/name, which " + r.Scope + " is not"
	case !recordName().MatchString(anyName):
		reason = "its id cannot be part of a record's"
	case length > contextkit.MaxPrimary:
		reason, mendable = fmt.Sprintf("it has %d characters, and a record holds %d: shorten it", length, contextkit.MaxPrimary), needsPerson
	default:
		for _, o := range r.Evidence {
			if !sameScope(o.Anchor.Repository, r.Scope) {
				continue
			}
			if branch := o.Anchor.Branch; contextkit.ValidBranch(branch) && plain.OneLine(branch) == branch {
				return *o, true
			}
			reason = "git does not accept the name of the branch on which it was said"
		}
	}
	plan.skip(r.ID, mendable, reason)
	return observe.Observation{}, false
}

// recordBody returns all that follows the id in a rule's record, or nothing if the rule is held back.
//
// The source is the approval's ledger file, which never changes. The last
// decision is named too: context-kit never revives a revoked id, so a rule that
// comes back, even by an undo, needs other bytes.
func (p *publisher) recordBody(plan *Plan, r approved) (string, error) {
	o, ok := anchorFor(plan, r)
	if !ok {
		return "", nil
	}
	source := p.ws.Store.Path(store.DecisionFile(r.approval))
	data, err := os.ReadFile(source)
	if err != nil {
		return "", err
	}
	source = p.abbreviate(source)
	if clean, err := p.scan(plan, r.ID, o.Anchor.Branch, o.SessionID, o.Agent, source); !clean || err != nil {
		return "", err
	}
	supersedes := "None."
	if len(r.approval.Replaces) > 0 {
		supersedes = "Whatever these sluice decisions said: " + SafeLine(strings.Join(r.approval.Replaces, ", "))
	}
	var out strings.Builder
	for _, field := range [][2]string{
		{"type", recordType(r.Rule, o)},
		{"scope", "project"},
		{"repository", r.Scope},
		{"branch", o.Anchor.Branch},
		{"head", o.Anchor.Head},
		{"observed_at", o.Time.UTC().Format(time.RFC3339)},
		{"captured_at", r.approval.At.UTC().Format(time.RFC3339)},
		{"freshness", "current"},
		{"review", "accepted"},
		{"source", strings.Map(withoutLineEnds, source)},
		{"source_hash", fmt.Sprintf("%x", sha256.Sum256(data))},
	} {
		if strings.ContainsAny(field[1][:1], `"'`) {
			field[1] = `"` + field[1] + `"` // context-kit takes off one pair
		}
		fmt.Fprintf(&out, "%s: %s\n", field[0], field[1])
	}
	fmt.Fprintf(&out, "---\n%s%s\n\n## Cue Anchors\n\n- None.\n", primaryHeading, sentence(r.Rule))
	fmt.Fprintf(&out, "\n## Evidence\n\n- First seen in the %s session %s. The anchor's source is the %s.\n- `sluice trace %s` shows all the evidence.\n",
		SafeLine(o.Agent), SafeLine(o.SessionID), o.Anchor.Source, r.ID)
	fmt.Fprintf(&out, "\n## Supersedes\n\n- %s\n", supersedes)
	fmt.Fprintf(&out, "\n## Review Notes\n\n- Approved by %s. The source is that decision.\n- Written as of the decision %s.\n",
		SafeLine(r.approval.By), r.History[len(r.History)-1].ID)
	return out.String(), nil
}

func withoutLineEnds(r rune) rune {
	if r < ' ' || r == '\u0085' || r == '\u2028' || r == '\u2029' {
		return '?'
	}
	return r
}

func recordType(r rules.Rule, o observe.Observation) string {
	switch {
	case r.Kind == rules.Habit:
		return "procedure"
	case r.Target == rules.Decisions || o.Kind == observe.Decision:
		return "decision"
	case r.Expires != "":
		return "fact"
	}
	return "constraint"
}
