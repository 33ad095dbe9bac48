package redact

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/zricethezav/gitleaks/v8/config"
	"github.com/zricethezav/gitleaks/v8/detect"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// userRules is what a user's gitleaks.toml adds. The zero value adds nothing.
type userRules struct {
	rules    map[string]*rule
	detector *detect.Detector
	// allowlists is by rule name; those under "" apply to every rule.
	allowlists map[string][]*config.Allowlist
}

func parseUserRules(content []byte) (userRules, error) {
	if len(content) == 0 {
		return userRules{}, nil
	}
	file, err := decodeRulesFile(content)
	if err != nil {
		return userRules{}, err
	}
	if file.Extend.Path != "" || file.Extend.URL != "" || len(file.Extend.DisabledRules) > 0 {
		return userRules{}, errors.New("[extend] takes only useDefault: put rules in this file, and quiet a built-in rule with an allowlist")
	}
	u := userRules{rules: map[string]*rule{}, allowlists: map[string][]*config.Allowlist{}}
	cfg := config.Config{Rules: map[string]config.Rule{}, Keywords: map[string]struct{}{}}
	for i, spec := range file.Rules {
		if err := u.addRule(&cfg, spec); err != nil {
			return userRules{}, fmt.Errorf("rule %d (%q): %w", i+1, spec.ID, err)
		}
	}
	for _, spec := range file.Rules {
		for _, required := range spec.Required {
			if u.rules[required.ID] == nil {
				return userRules{}, fmt.Errorf("rule %q requires %q, which is not in this file", spec.ID, required.ID)
			}
		}
	}
	for i, spec := range file.all() {
		if err := u.addAllowlist(spec); err != nil {
			return userRules{}, fmt.Errorf("allowlist %d: %w", i+1, err)
		}
	}
	if len(cfg.Rules) > 0 {
		u.detector = newDetector(cfg)
	}
	return u, nil
}

func decodeRulesFile(content []byte) (rulesFile, error) {
	var file rulesFile
	text := transform.NewReader(bytes.NewReader(content), unicode.BOMOverride(transform.Nop))
	err := toml.NewDecoder(text).DisallowUnknownFields().Decode(&file)
	// A misspelt key would leave a rule silently weaker than its author meant.
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return file, fmt.Errorf("line %d: unknown key %q", line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := malformed.Position()
		return file, fmt.Errorf("line %d: %w", line, err)
	}
	return file, err
}

var ruleNameBytes = setOf(alnumChars + "_.- ")

func (u *userRules) addRule(cfg *config.Config, spec ruleSpec) error {
	switch {
	case spec.ID == "" || len(spec.ID) > maxRuleName || !ruleNameBytes.all(spec.ID):
		return fmt.Errorf("id must be 1 to %d letters, digits, spaces, dots, dashes or underscores", maxRuleName)
	case u.rules[spec.ID] != nil:
		return errors.New("id is used twice")
	case spec.Regex == "" && spec.Path == "" && builtin().names[spec.ID] == nil:
		return errors.New("regex is missing")
	}
	compiled, err := spec.compile()
	if err != nil {
		return err
	}
	u.allowlists[spec.ID], compiled.Allowlists = compiled.Allowlists, nil
	if spec.Regex == "" {
		return nil // It only adds allowlists, or it matches file names.
	}
	if err := compiled.Validate(); err != nil {
		return err
	}
	cfg.Rules[spec.ID] = compiled
	for _, word := range compiled.Keywords {
		cfg.Keywords[word] = struct{}{}
	}
	// A user's rule outranks every built-in one except context-kit's.
	u.rules[spec.ID] = &rule{name: spec.ID, rank: len(firstRules)}
	return nil
}

func (u *userRules) addAllowlist(spec allowlistSpec) error {
	allowlist, err := spec.compile()
	if err != nil {
		return err
	}
	if len(spec.TargetRules) == 0 {
		u.allowlists[""] = append(u.allowlists[""], allowlist)
	}
	for _, name := range spec.TargetRules {
		if u.rules[name] == nil && builtin().names[name] == nil {
			return fmt.Errorf("there is no rule %q", name)
		}
		u.allowlists[name] = append(u.allowlists[name], allowlist)
	}
	return nil
}

// apply adds the finds of the user's rules, and drops those that the user allows.
func (u *userRules) apply(text string, finds, personal []find) []find {
	if u.rules == nil {
		return append(finds, personal...)
	}
	// Merge first, so that an allowlist is matched by the rule name that is reported.
	finds = slices.DeleteFunc(append(merge(finds), personal...), func(f find) bool {
		return u.allows(f.rule.name, text, match{wordAround(text, f.span), f.span})
	})
	if u.detector == nil {
		return finds
	}
	for chunk := range chunks(text, span{0, len(text)}) {
		for f, m := range detected(u.detector, text, chunk) {
			if m.value.len() > 0 && !u.allows(f.RuleID, text, m) {
				finds = append(finds, find{m.value, u.rules[f.RuleID]})
			}
		}
	}
	return finds
}

// wordAround stands in for a built-in rule's match: the value with the label before it.
func wordAround(text string, value span) span {
	return span{wordBytes.skipBack(text, paddingBytes.skipBack(text, value.start, 8), 64), value.end}
}

func (u *userRules) allows(name, text string, m match) bool {
	passes := func(a *config.Allowlist) bool {
		target := m.value
		switch a.RegexTarget {
		case "match":
			target = m.whole
		case "line":
			target, _ = lineOf(text, m.value, maxWord)
		}
		byRegex := a.RegexAllowed(target.of(text))
		byWord, _ := a.ContainsStopWord(m.value.of(text))
		if a.MatchCondition == config.AllowlistMatchOr {
			return byRegex || byWord
		}
		// A turn has no path and no commit, so a condition on one fails.
		return len(a.Paths)+len(a.Commits) == 0 && (byRegex || len(a.Regexes) == 0) && (byWord || len(a.StopWords) == 0)
	}
	return slices.ContainsFunc(u.allowlists[""], passes) || slices.ContainsFunc(u.allowlists[name], passes)
}
