package store

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"gopkg.in/yaml.v3"
)

const (
	transcriptHeading = "\n## Transcript\n"
	notesHeading      = "\n## Review Notes\n"
	turnTableHeading  = "| turn | role | id | time | branch | head | anchor_source |\n|---|---|---|---|---|---|---|\n"
	truncatedNote     = "\n\n[truncated at 2000 characters]"
	omittedCell       = "omitted"
)

// Encode returns the file's name and bytes. The turns must have been cut and numbered.
func (c Candidate) Encode() (File, error) {
	if !SafeSessionID(c.SessionID) || len(c.Turns) == 0 {
		return File{}, errors.New("a candidate needs a safe session id and a turn")
	}
	omitted := 0
	for _, t := range c.Turns {
		if err := t.Anchor.Validate(); err != nil {
			return File{}, fmt.Errorf("turn %s: %w", t.ID, err)
		}
		if t.Number == 0 {
			omitted++
		}
	}
	var out bytes.Buffer
	c.writeFrontMatter(&out, omitted)
	c.writeProvenance(&out)
	c.writeTranscript(&out, omitted)
	c.writeNotes(&out)
	stem := sessionStem(CandidatesDir, c.Anchor().Repository, c.SessionID)
	return File{fileName(stem, out.Bytes(), ".md"), out.Bytes()}, nil
}

func (c Candidate) writeFrontMatter(out *bytes.Buffer, omitted int) {
	a := c.Anchor()
	out.WriteString("---\n")
	for _, field := range [][2]string{
		{"schema", candidateSchema},
		{"session_id", scalar(c.SessionID)},
		{"scope", "project"},
		{"repository", scalar(a.Repository)},
		{"branch", scalar(a.Branch)},
		{"head", scalar(a.Head)},
		{"producer", scalar(c.Producer)},
		{"observed_at", stamp(c.ObservedAt)},
		{"extracted_at", c.ExtractedAt.UTC().Format("2006-01-02T15:04:05.000000-07:00")},
		{"source", scalar(c.Source)},
		{"source_hash", scalar(c.SourceHash)},
		{"turns", strconv.Itoa(len(c.Turns) - omitted)},
		{"turns_extracted", strconv.Itoa(len(c.Turns))},
		{"omitted_turns", strconv.Itoa(omitted)},
		{"redactions", strconv.Itoa(c.Redactions)},
		{"review", "candidate"},
		{"sluice_format", strconv.Itoa(candidateFormat)},
		{"agent", scalar(c.Agent)},
		{"verified", strconv.FormatBool(c.Verified)},
		{"anchor_source", string(a.Source)},
	} {
		fmt.Fprintf(out, "%s: %s\n", field[0], field[1])
	}
	out.WriteString("---\n")
}

func (c Candidate) writeProvenance(out *bytes.Buffer) {
	out.WriteString("\n## Provenance\n\n")
	out.WriteString("- The front matter names the source and gives its SHA-256.\n")
	if c.Verified {
		out.WriteString("- Only the person's turns and top-level replies are kept. Generated context,\n" +
			"  subagents, reasoning and tool output are left out.\n")
	} else {
		out.WriteString("- Unverified: these turns come from captures, which do not say who wrote a prompt.\n")
	}
	fmt.Fprintf(out, "- A candidate holds at most %d turns of %d characters, and none that an earlier one holds.\n",
		MaxTurns, MaxTurnChars)
	out.WriteString("\n## Dropped Events\n\n")
	for _, reason := range slices.Sorted(maps.Keys(c.Dropped)) {
		if n := c.Dropped[reason]; n > 0 {
			fmt.Fprintf(out, "- %s: %d\n", reason, n)
		}
	}
}

func (c Candidate) writeTranscript(out *bytes.Buffer, omitted int) {
	out.WriteString(transcriptHeading)
	for _, t := range c.Turns {
		if t.Number == 0 {
			continue
		}
		fmt.Fprintf(out, "\n### %d. %s\n\n%s", t.Number, t.Role, Escape(t.Text))
		if t.Truncated {
			out.WriteString(truncatedNote)
		}
		out.WriteByte('\n')
	}
	if omitted > 0 {
		fmt.Fprintf(out, "\n### [%d further turn(s) omitted at the %d-turn candidate limit]\n", omitted, MaxTurns)
	}
}

func (c Candidate) writeNotes(out *bytes.Buffer) {
	out.WriteString(notesHeading)
	out.WriteString("\n- This is a candidate, not a rule. Nothing here reaches an agent until a person\n" +
		"  approves it, with `sluice review` or `sluice add`.\n\n")
	out.WriteString(turnTableHeading)
	for _, t := range c.Turns {
		number := omittedCell
		if t.Number > 0 {
			number = strconv.Itoa(int(t.Number))
		}
		fmt.Fprintf(out, "| %s | %s | %s | %s | %s | %s | %s |\n",
			number, t.Role, t.ID, stamp(t.Time), cellEscaper.Replace(t.Anchor.Branch), t.Anchor.Head, t.Anchor.Source)
	}
}

var cellEscaper = strings.NewReplacer(`\`, `\\`, "|", `\|`, "<", `\<`, "(", `\(`)

func stamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

// scalar leaves a value bare, as context-kit does, unless YAML would then read
// it as something other than that string.
func scalar(value string) string {
	node := yaml.Node{Kind: yaml.ScalarNode, Value: value}
	special := strings.ContainsFunc(value, func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.N, unicode.M) && !strings.ContainsRune(" ~/._@+…()-", r)
	})
	oldBoolean := slices.Contains([]string{"y", "n", "yes", "no", "on", "off"}, strings.ToLower(value))
	if special || oldBoolean || strings.IndexAny(value, " @+-") == 0 || strings.HasSuffix(value, " ") || node.ShortTag() != "!!str" {
		return strconv.Quote(value)
	}
	return value
}
