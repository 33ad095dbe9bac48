package redact

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/zricethezav/gitleaks/v8/config"
)

// rulesFile is gitleaks' TOML format. Gitleaks' own loader compiles every rule
// at once, panics on a bad pattern, keeps global state and follows paths.
type rulesFile struct {
	Title, Description, MinVersion string
	Extend                         struct {
		UseDefault    bool
		Path, URL     string
		DisabledRules []string
	}
	Rules []ruleSpec
	allowlistSpecs
}

type ruleSpec struct {
	ID, Description, Regex, Path string
	SecretGroup                  int
	Entropy                      float64
	Keywords, Tags               []string
	SkipReport                   bool
	Required                     []struct {
		ID                         string
		WithinLines, WithinColumns *int
	}
	allowlistSpecs
}

// allowlistSpecs holds both spellings that gitleaks accepts.
type allowlistSpecs struct {
	Allowlist  *allowlistSpec
	Allowlists []allowlistSpec
}

func (a allowlistSpecs) all() []allowlistSpec {
	if a.Allowlist == nil {
		return a.Allowlists
	}
	return append(slices.Clone(a.Allowlists), *a.Allowlist)
}

type allowlistSpec struct {
	Description, Condition, RegexTarget             string
	Commits, Paths, Regexes, StopWords, TargetRules []string
}

func (s ruleSpec) compile() (config.Rule, error) {
	r := config.Rule{RuleID: s.ID, SecretGroup: s.SecretGroup, Entropy: s.Entropy, SkipReport: s.SkipReport}
	var err error
	if r.Regex, err = regexp.Compile(s.Regex); err != nil {
		return r, err
	}
	if s.Path != "" {
		if r.Path, err = regexp.Compile(s.Path); err != nil {
			return r, err
		}
	}
	for _, word := range s.Keywords {
		if word == "" {
			return r, errors.New("a keyword is empty")
		}
		r.Keywords = append(r.Keywords, strings.ToLower(word))
	}
	for _, other := range s.Required {
		r.RequiredRules = append(r.RequiredRules,
			&config.Required{RuleID: other.ID, WithinLines: other.WithinLines, WithinColumns: other.WithinColumns})
	}
	for _, spec := range s.all() {
		allowlist, err := spec.compile()
		if err != nil {
			return r, fmt.Errorf("allowlist: %w", err)
		}
		r.Allowlists = append(r.Allowlists, allowlist)
	}
	return r, nil
}

// compile does not call Allowlist.Validate, which would spend megabytes on an
// index of stop words that few scans consult.
func (s allowlistSpec) compile() (*config.Allowlist, error) {
	a := &config.Allowlist{Commits: s.Commits, RegexTarget: s.RegexTarget}
	switch strings.ToUpper(s.Condition) {
	case "AND", "&&":
		a.MatchCondition = config.AllowlistMatchAnd
	case "", "OR", "||":
	default:
		return nil, fmt.Errorf("condition %q is neither AND nor OR", s.Condition)
	}
	if !slices.Contains([]string{"", "secret", "match", "line"}, s.RegexTarget) {
		return nil, fmt.Errorf("regexTarget %q is not secret, match or line", s.RegexTarget)
	}
	if len(s.Commits)+len(s.Paths)+len(s.Regexes)+len(s.StopWords) == 0 {
		return nil, errors.New("it has no regexes and no stopwords")
	}
	if slices.Contains(s.StopWords, "") || slices.Contains(s.Regexes, "") {
		return nil, errors.New("an empty regex or stop word would allow every credential")
	}
	for _, word := range s.StopWords {
		a.StopWords = append(a.StopWords, strings.ToLower(word))
	}
	var err error
	if a.Regexes, err = compileAll(s.Regexes); err != nil {
		return nil, err
	}
	a.Paths, err = compileAll(s.Paths)
	return a, err
}

func compileAll(patterns []string) ([]*regexp.Regexp, error) {
	var compiled []*regexp.Regexp
	for _, pattern := range patterns {
		re, err := regexp.Compile(pattern)
		if err != nil {
			return nil, err
		}
		compiled = append(compiled, re)
	}
	return compiled, nil
}
