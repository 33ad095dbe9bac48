package syncrepo

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/sluice/sluice/ingest"
	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/redact"
)

// gate judges files by name and content. It is safe for concurrent use.
type gate struct {
	scanner *redact.Scanner

	// verdicts spares a file a second scan when it turns up staged or committed.
	mu       sync.Mutex
	verdicts map[version][]Problem
}

// version identifies one content of one file.
type version struct {
	name string
	sum  [sha256.Size]byte
}

func newGate(scanner *redact.Scanner) *gate {
	return &gate{scanner: scanner, verdicts: map[version][]Problem{}}
}

// judge returns all that is wrong with one file.
func (g *gate) judge(name string, c content) []Problem {
	if c.err != nil {
		return g.judgeAnew(name, c)
	}
	key := version{name, sha256.Sum256(c.data)}
	g.mu.Lock()
	problems, known := g.verdicts[key]
	g.mu.Unlock()
	if !known {
		problems = g.judgeAnew(name, c)
		g.mu.Lock()
		g.verdicts[key] = problems
		g.mu.Unlock()
	}
	return slices.Clone(problems)
}

func (g *gate) judgeAnew(name string, c content) []Problem {
	problems, err := g.examine(name, c)
	if err != nil {
		problems = []Problem{{Kind: Unscannable, Message: "cannot be scanned: " + err.Error()}}
	}
	if len(problems) == 0 {
		return nil
	}
	file, session := g.printable(name), g.mask(sessionOf(name, c.data))
	if _, isCapture := captureSession(c.data); isCapture {
		file = g.mask(ingest.CaptureLabel(name))
	}
	for i := range problems {
		p := &problems[i]
		p.name, p.File, p.Session = name, file, session
	}
	return problems
}

func (g *gate) examine(name string, c content) ([]Problem, error) {
	in, own := store.Inspect(name, c.data)
	if own && in.Problem == nil && c.err == nil {
		// Its name is made from its fields, and a log's lines in it are only a quote.
		return g.scanFields(in.Fields)
	}
	if hasLogName(name) || ingest.IsLog(head(c.data)) {
		return []Problem{{Kind: RawLog, Message: "a raw log, which nothing has redacted"}}, nil
	}
	if c.err != nil {
		return nil, c.err
	}
	if format := compression(c.data); format != "" {
		return nil, fmt.Errorf("it is compressed (%s)", format)
	}
	problems, err := g.scanWhole(c.data)
	if err == nil && name == store.SecretRulesFile {
		problems, err = withoutOwnPatterns(problems, c.data)
	}
	if err != nil {
		return nil, err
	}
	if own {
		problems = append(problems, g.damage(in, len(problems) > 0))
	}
	named, err := g.scanName(name)
	return append(problems, named...), err
}

// damage words a store file's fault. A parser may quote a part of a value that is
// too short for the scanner to know, so a file with a credential gets no detail.
func (g *gate) damage(in store.Inspection, hasCredential bool) Problem {
	p := Problem{Kind: Damaged, Line: in.Problem.Line, Message: g.mask(in.Problem.Message)}
	switch {
	case in.MissingAnchor:
		p.Kind = MissingAnchor
	case hasCredential:
		p.Message = "the file is not as sluice wrote it"
	}
	return p
}

func credential(rule string, line int) Problem {
	return Problem{Kind: Credential, Line: line, Rule: rule, Message: "a credential (" + rule + ")"}
}

func (g *gate) scanFields(fields []store.Field) ([]Problem, error) {
	texts := make([]string, len(fields))
	for i, f := range fields {
		texts[i] = redact.Clean(f.Text)
	}
	_, findings, err := g.scanner.Redact(texts...)
	var problems []Problem
	for _, f := range findings {
		problems = append(problems, credential(f.Rule, fields[f.Field].Line(f.Line)))
	}
	return problems, err
}

// scanWhole scans a file of any format, and reports each line once.
func (g *gate) scanWhole(data []byte) ([]Problem, error) {
	var problems []Problem
	reported := map[int]bool{}
	scan := func(r reading) error {
		_, findings, err := g.scanner.Redact(r.text)
		for _, f := range findings {
			if line := r.line(f.Line); !reported[line] {
				reported[line] = true
				problems = append(problems, credential(f.Rule, line))
			}
		}
		return err
	}
	all := readings(decode(data))
	for _, r := range all {
		if err := scan(r); err != nil {
			return nil, err
		}
	}
	// Git keeps what decoding and cleaning drop: a terminal's hyperlink, or the
	// UTF-8 that a shell appended to a UTF-16 file.
	if raw := string(data); len(problems) == 0 && strings.ReplaceAll(raw, "\r\n", "\n") != all[0].text {
		err := scan(reading{text: strings.ToValidUTF8(raw, " ")})
		return problems, err
	}
	return problems, nil
}

// withoutOwnPatterns drops what only the user's rules find in the file that
// defines them, since a pattern such as `acme_\S+` matches its own text.
func withoutOwnPatterns(problems []Problem, data []byte) ([]Problem, error) {
	builtin, err := redact.New(nil)
	if err != nil || len(problems) == 0 {
		return problems, err
	}
	confirmed, err := newGate(builtin).scanWhole(data)
	return slices.DeleteFunc(problems, func(p Problem) bool {
		return !slices.ContainsFunc(confirmed, func(c Problem) bool { return c.Line == p.Line })
	}), err
}

// compression names the format of a file whose text a scan would not see.
func compression(data []byte) string {
	for _, format := range [][2]string{
		{"gzip", "\x1f\x8b"}, {"zstd", "\x28\xb5\x2f\xfd"}, {"zip", "PK\x03\x04"}, {"xz", "\xfd7zXZ\x00"},
		{"7z", "7z\xbc\xaf\x27\x1c"}, {"rar", "Rar!\x1a\x07"}, {"bzip2", "BZh91AY&SY"},
	} {
		if bytes.HasPrefix(data, []byte(format[1])) {
			return format[0]
		}
	}
	return ""
}

// mask makes a message safe to print.
func (g *gate) mask(text string) string {
	if g.scanner.Mask(&text) != nil {
		return "[withheld]"
	}
	return text
}
