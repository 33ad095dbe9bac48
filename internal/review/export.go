package review

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/sluice/sluice/internal/disk"
	"github.com/sluice/sluice/internal/plain"
)

const queueSchema = "sluice/review-v1"

// These keep a rule on one screen of an editor: how many quotes it has, and how
// many characters of the turn stand on either side of one.
const (
	exportQuotes  = 5
	exportContext = 120
)

const exportHeading = `# The rules that wait for your decision, best first. Nothing is approved yet.
#
# Set "decision" to approve or reject, or leave it blank to decide later. Then run
#   sluice review --apply THIS-FILE
# which records every decision or, if there is a mistake, none.
#
# An approval takes these as you leave them:
#   text     the wording, on the indented line below it; it needs no quotes
#   scope    personal, or a repository as owner/name
#   expires  never, a date as YYYY-MM-DD, or days from the export, such as 30d
#   target   blank for sluice's choice, or one of
#            %s
# You can add the keys about and tier, which are those of "sluice approve".
# A rejection can have a reason.

`

// Export returns the queue as a YAML file for a person to edit, and how many
// rules it lists. It uses no YAML encoder, since most of it is comments.
func (d *Reviewer) Export(minSessions int) (data []byte, listed int, err error) {
	q, err := d.Queue(minSessions)
	if err != nil {
		return nil, 0, err
	}
	var out bytes.Buffer
	fmt.Fprintf(&out, exportHeading, strings.Join(Targets(), ", "))
	fmt.Fprintf(&out, "schema: %s\nexported: %s\nrules:\n", queueSchema, d.Now().Format(time.DateOnly))
	for _, id := range q.Waiting {
		c, err := q.Card(id, exportQuotes)
		if err != nil {
			return nil, 0, err
		}
		expires := c.Value(Expires)
		if err := q.writeComments(&out, c); err != nil {
			return nil, 0, err
		}
		// A block scalar holds any text with no escapes, so none can be got wrong.
		fmt.Fprintf(&out, "  - id: %q\n    decision:\n    text: >-\n      %s\n    scope: %q\n    expires: %q\n    target:\n    reason:\n",
			c.ID, c.Text, c.Scope, expires)
		q.Known[entryHash(c.ID, Typed{Text: c.Text, Scope: c.Scope, Expires: expires})] = true
	}
	fmt.Fprintf(&out, "\n# Leave this as it is. It tells what was decided or edited since the export.\nseen: %q\n",
		strings.Join(slices.Sorted(maps.Keys(q.Known)), " "))
	return out.Bytes(), len(q.Waiting), nil
}

// entryHash is stored in the file at export, to detect an edit of the entry.
func entryHash(id string, t Typed) string {
	return shortHash(id, plain.OneLine(t[Text]), t[Scope], t[Expires], t[Target], t[Reason])
}

func (q *Queue) writeComments(out *bytes.Buffer, c Card) error {
	fmt.Fprintf(out, "\n  # %s\n", c.Why)
	if c.Said != "" {
		out.WriteString("  # The text is a model's draft. Your own words are quoted here.\n")
	}
	for i, quote := range c.Evidence {
		context, err := q.Context(quote)
		if err != nil {
			return err
		}
		if i == 0 && context.Reply != "" {
			fmt.Fprintf(out, "  #   Agent: %s\n", context.Reply)
		}
		fmt.Fprintf(out, "  #   > %s\n  #     %s\n", context.Marked(exportContext), quote.Where)
	}
	for _, line := range c.Written {
		fmt.Fprintf(out, "  # %s\n", line)
	}
	for _, step := range c.Body {
		fmt.Fprintf(out, "  #   | %s\n", step)
	}
	for _, q := range c.Counterexamples {
		fmt.Fprintf(out, "  #   Against: %s\n  #     %s\n", q.Text, q.Where)
	}
	for _, decision := range c.Standing {
		fmt.Fprintf(out, "  # Disputed: %s\n", decision)
	}
	for _, other := range c.Conflicts {
		fmt.Fprintf(out, "  # Approving this supersedes %s: %s\n", other.Note(), other.Text)
	}
	return nil
}

// The reasons for which Save leaves a file alone.
var (
	ErrUnapplied = errors.New("holds edits that are not applied")
	ErrOtherFile = errors.New("exists, and is not a queue file that sluice can read")
)

// Save writes an export to path, private and whole. It replaces only an empty
// file, or a queue file in which nothing would be lost.
func (d *Reviewer) Save(path string, data []byte) error {
	if err := d.checkReplaceable(path); err != nil {
		return fmt.Errorf("%s %w", path, err)
	}
	if err := disk.Replace(path, data, 0o600); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func (d *Reviewer) checkReplaceable(path string) error {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return fmt.Errorf("cannot be written: %w", disk.Cause(err))
	case !info.Mode().IsRegular():
		return ErrOtherFile
	case info.Size() == 0:
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return ErrOtherFile
	}
	defer file.Close()
	old, err := readQueueFile(file, d.Now())
	if err != nil {
		return ErrOtherFile
	}
	snapshot, err := d.read()
	if err != nil {
		return err
	}
	p := d.newPlan(snapshot)
	if old.fill(p) != nil || len(old.undecidedEdits()) > 0 || slices.ContainsFunc(p.steps, func(s step) bool { return s.needed }) {
		return ErrUnapplied
	}
	return nil
}
