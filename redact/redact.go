// Package redact finds credentials in text and masks them.
//
// It runs gitleaks' rules on gitleaks' engine, and adds rules for the ways in
// which people paste credentials into a conversation. One pass finds every
// rule's keywords; a rule is compiled and run only on the text around them.
// Call [Clean] first, since an escape sequence or an invisible character can
// split a credential.
package redact

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/zricethezav/gitleaks/v8/config"
)

// Scanner finds credentials. It is safe for concurrent use.
type Scanner struct {
	source   string // what the fingerprint takes from the user
	user     userRules
	personal *keywordIndex
	ownName  string // of the user's home folder
	// collected is a function so that neither fmt nor reflection can reach the values.
	collected      func() *collection
	masksCollected bool
}

// New returns a scanner with the built-in rules and those of userRules, a
// gitleaks TOML file's content, which may be empty.
func New(userRules []byte) (*Scanner, error) {
	user, err := parseUserRules(userRules)
	if err != nil {
		return nil, err
	}
	return &Scanner{source: string(userRules), user: user}, nil
}

// Fingerprint changes whenever the scanner's rules do: the user's, gitleaks' or
// the built-in table. A cache should also be keyed by the program's version.
func (s *Scanner) Fingerprint() string {
	hash := sha256.New()
	for _, r := range ownRules() {
		_, _ = fmt.Fprintln(hash, r.name, r.keywords, r.before, r.after, r.pattern, r.secret, r.benign)
	}
	_, _ = io.WriteString(hash, config.DefaultConfig)
	_, _ = io.WriteString(hash, s.source)
	return hex.EncodeToString(hash.Sum(nil)[:8])
}

// Finding says where a credential was. It never holds the value.
type Finding struct {
	Rule string
	// Field is an index into the scanned fields; Line counts from 1 within it.
	Field, Line int
	// Personal marks what [Scanner.WithPersonal] asked for. It is no credential, and blocks nothing.
	Personal bool
}

// maxRounds bounds the rescans of masked text. Real text settles in two.
const maxRounds = 16

// Redact scans each field on its own and returns them with every credential
// masked, in all the fields in which its value occurs. There is one finding for
// each mask, in order. After an error nothing may be kept of the fields.
func (s *Scanner) Redact(fields ...string) (masked []string, findings []Finding, err error) {
	return s.redact(fields, func(docs []document) {
		if s.masksCollected {
			s.maskCollected(docs)
		}
		for i := range docs {
			docs[i].changed = true
		}
	})
}

// redact calls start, which marks the documents to scan, and masks until nothing more is found.
func (s *Scanner) redact(fields []string, start func([]document)) (masked []string, findings []Finding, err error) {
	defer func() {
		// A panic's value may quote the text, so only its type is told.
		if cause := recover(); cause != nil {
			masked, findings, err = nil, nil, fmt.Errorf("the secret scanner failed with a %T", cause)
		}
	}()
	docs := make([]document, len(fields))
	for i, text := range fields {
		docs[i] = document{original: text, masked: text}
	}
	start(docs)
	// A mask changes its neighbours' context, so masked text is scanned again
	// until nothing is found. That makes a second Redact change nothing.
	for round := 0; s.maskOnce(docs); round++ {
		if round == maxRounds {
			return nil, nil, errors.New("the secret scanner kept finding credentials in text that it had masked")
		}
	}
	masked = slices.Clone(fields)
	for i := range docs {
		masked[i] = docs[i].masked
		findings = docs[i].appendFindings(findings, i)
	}
	return masked, findings, nil
}

// Mask cleans and redacts each field in place, for text that is only to be
// shown. After an error the fields are empty.
func (s *Scanner) Mask(fields ...*string) error {
	texts := make([]string, len(fields))
	for i, field := range fields {
		texts[i], *field = Clean(*field), ""
	}
	masked, _, err := s.Redact(texts...)
	for i, text := range masked {
		*fields[i] = text
	}
	return err
}

// maskOnce scans the documents that changed, masks what it finds in all of
// them, and reports whether it found anything.
func (s *Scanner) maskOnce(docs []document) bool {
	var values repeats
	found := false
	for i := range docs {
		doc := &docs[i]
		if !doc.changed {
			continue
		}
		text, masks := s.blankMasks(doc.masked)
		doc.pending = outside(masks, s.scan(text))
		for _, f := range doc.pending {
			if found = true; f.rule.rank != personalRank {
				values.add(f.of(text), f.rule)
			}
		}
	}
	if found {
		s.collect(&values)
		s.maskRepeats(docs, &values)
	}
	return found
}

// maskRepeats masks each document's pending finds, and the values wherever they occur.
func (s *Scanner) maskRepeats(docs []document, values *repeats) {
	for i := range docs {
		doc := &docs[i]
		text, masks := s.blankMasks(doc.masked)
		doc.pending = append(doc.pending, outside(masks, values.find(text))...)
		doc.mask()
	}
}
