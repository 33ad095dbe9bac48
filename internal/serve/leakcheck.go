package serve

import (
	"slices"
	"strings"

	"github.com/sluice/sluice/internal/contextrepo"
	"github.com/sluice/sluice/redact"
)

// leakCheck checks a finished reply for credentials and for lines of a higher tier,
// independently of the loader. Such a line is only flagged: to remove it would tell
// the caller that a higher tier has it.
type leakCheck struct {
	scanner *redact.Scanner
	// origins has the place of each line in the highest tier that holds it.
	origins map[string]origin
}

type origin struct {
	file *contextrepo.File
	line int
}

// flag is a finding in a reply. It says where, and never what.
type flag struct {
	Kind string `json:"kind"`
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

// The kinds of flag.
const (
	flagCredential = "credential"
	// flagHigherTier names the higher tier's file.
	flagHigherTier = "higher-tier-line"
)

// minCopiedLine is in bytes. Shorter lines are alike by chance.
const minCopiedLine = 16

func newLeakCheck(repo *contextrepo.Repo, scanner *redact.Scanner) leakCheck {
	s := leakCheck{scanner, map[string]origin{}}
	for _, f := range repo.Files {
		for _, e := range f.Entries {
			for i, line := range strings.Split(e.Text, "\n") {
				key := lineKey(line)
				if old, seen := s.origins[key]; len(key) >= minCopiedLine && (!seen || old.file.Tier.Below(f.Tier)) {
					s.origins[key] = origin{f, e.Line + i}
				}
			}
		}
	}
	return s
}

// lineKey leaves out what changes when a line is pasted elsewhere: case, spacing and the marks around it.
func lineKey(line string) string {
	line = strings.TrimRight(strings.TrimLeft(line, "-*+>#0123456789.) \t"), "*. \t\n")
	if strings.Contains(line, "  ") || strings.Contains(line, "\t") {
		line = strings.Join(strings.Fields(line), " ")
	}
	return strings.ToLower(line)
}

// check also masks any credential that the loader left. After an error, nothing may be sent.
func (s leakCheck) check(c *contextrepo.Context) ([]flag, error) {
	masked, findings, err := s.scanner.Redact(c.Text)
	if err != nil {
		return nil, err
	}
	var flags []flag
	if len(findings) > 0 {
		c.Text, flags = masked[0], append(flags, flag{Kind: flagCredential})
	}
	for _, f := range c.Files {
		if f.Masked {
			flags = append(flags, flag{Kind: flagCredential, File: f.Path})
		}
	}
	for line := range strings.Lines(c.Text) {
		from, known := s.origins[lineKey(line)]
		// One flag for each file keeps a record short.
		if known && c.Tier.Below(from.file.Tier) && !slices.ContainsFunc(flags, func(f flag) bool { return f.File == from.file.Name }) {
			flags = append(flags, flag{flagHigherTier, from.file.Name, from.line})
		}
	}
	return flags, nil
}
