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

// checker checks files by name and content. It is safe for concurrent use.
type checker struct {
	scanner *redact.Scanner

	// results holds the problems of each version, since one file is often in the work tree, the index and a commit.
	results sync.Map
}

// version identifies one content of one file.
type version struct {
	name string
	sum  [sha256.Size]byte
}

func newChecker(scanner *redact.Scanner) *checker { return &checker{scanner: scanner} }

// checkFile returns all that is wrong with one file.
func (ch *checker) checkFile(name string, c content) []Problem {
	if c.err != nil {
		return ch.inspect(name, c)
	}
	key := version{name, sha256.Sum256(c.data)}
	problems, known := ch.results.Load(key)
	if !known {
		problems = ch.inspect(name, c)
		ch.results.Store(key, problems)
	}
	return slices.Clone(problems.([]Problem))
}

func (ch *checker) inspect(name string, c content) []Problem {
	problems, err := ch.findProblems(name, c)
	if err != nil {
		problems = []Problem{{Kind: Unscannable, Message: "cannot be scanned: " + err.Error()}}
	}
	if len(problems) == 0 {
		return nil
	}
	file, session := ch.printable(name), ch.mask(sessionOf(name, c.data))
	if _, isCapture := captureSession(c.data); isCapture {
		file = ch.mask(ingest.CaptureLabel(name))
	}
	for i := range problems {
		p := &problems[i]
		p.name, p.File, p.Session = name, file, session
	}
	return problems
}

func (ch *checker) findProblems(name string, c content) ([]Problem, error) {
	in, own := store.Inspect(name, c.data)
	if own && in.Problem == nil && c.err == nil {
		// Its name is made from its fields, and a log's lines in it are only a quote.
		return ch.scanFields(in.Fields)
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
	problems, err := ch.scanWhole(c.data)
	if err == nil && slices.Contains(store.SecretRulesNames, name) {
		problems, err = withoutOwnPatterns(problems, c.data)
	}
	if err != nil {
		return nil, err
	}
	if own {
		problems = append(problems, ch.damage(in, len(problems) > 0))
	}
	named, err := ch.scanName(name)
	return append(problems, named...), err
}

// damage describes a store file's fault. A parser may quote a part of a value that is
// too short for the scanner to know, so a file with a credential gets no detail.
func (ch *checker) damage(in store.Inspection, hasCredential bool) Problem {
	p := Problem{Kind: Damaged, Line: in.Problem.Line, Message: ch.mask(in.Problem.Message)}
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

func (ch *checker) scanFields(fields []store.Field) ([]Problem, error) {
	texts := make([]string, len(fields))
	for i, f := range fields {
		texts[i] = redact.Clean(f.Text)
	}
	_, findings, err := ch.scanner.Redact(texts...)
	var problems []Problem
	for _, f := range findings {
		problems = append(problems, credential(f.Rule, fields[f.Field].Line(f.Line)))
	}
	return problems, err
}

// scanWhole scans a file of any format, and reports each line once.
func (ch *checker) scanWhole(data []byte) ([]Problem, error) {
	var problems []Problem
	reported := map[int]bool{}
	scan := func(r decoding) error {
		_, findings, err := ch.scanner.Redact(r.text)
		for _, f := range findings {
			if line := r.line(f.Line); !reported[line] {
				reported[line] = true
				problems = append(problems, credential(f.Rule, line))
			}
		}
		return err
	}
	all := decodings(decodeBOM(data))
	for _, r := range all {
		if err := scan(r); err != nil {
			return nil, err
		}
	}
	// Git keeps what decoding and cleaning drop: a terminal's hyperlink, or the
	// UTF-8 that a shell appended to a UTF-16 file.
	if raw := string(data); len(problems) == 0 && strings.ReplaceAll(raw, "\r\n", "\n") != all[0].text {
		err := scan(decoding{text: strings.ToValidUTF8(raw, " ")})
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
	confirmed, err := newChecker(builtin).scanWhole(data)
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
func (ch *checker) mask(text string) string {
	if ch.scanner.Mask(&text) != nil {
		return "[withheld]"
	}
	return text
}
