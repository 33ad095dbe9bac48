package review

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/contextrepo"
	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/redact"
)

// Field is a part of a decision. Its value is the name of its flag and of its
// key in a queue file.
type Field string

// The fields. All but ID can be typed.
const (
	ID      Field = "id"
	Text    Field = "text"
	Scope   Field = "scope"
	Target  Field = "target"
	Expires Field = "expires"
	Reason  Field = "reason"
	About   Field = "about"
	Tier    Field = "tier"
)

// Typed is what a person typed. A field that is absent stays as it stands.
type Typed map[Field]string

// MaxChars bounds a typed value. An agent reads every rule in every session.
const MaxChars = 1000

// check returns a request's values as they will be recorded.
func (p *plan) check(request int, r rules.Rule, req Request) (Typed, bool) {
	typed := Typed{}
	if req.Action == rules.Approve {
		// The store may have gained a secret rule since the text was mined.
		typed[Text] = r.Wording()
	}
	maps.Copy(typed, req.Typed)
	before := len(p.invalid)
	for _, field := range slices.Sorted(maps.Keys(typed)) {
		var err error
		if typed[field], err = p.reviewer.Check(field, typed[field]); err != nil {
			p.refuse(request, field, err)
		}
	}
	// Publishing compares names, so a repository keeps the spelling that it has.
	if scope := typed[Scope]; scope != "" && scope != r.Scope {
		known := scopes(p.rules)
		if i := slices.IndexFunc(known, func(s string) bool { return strings.EqualFold(s, scope) }); i >= 0 {
			typed[Scope] = known[i]
		}
	}
	return typed, len(p.invalid) == before
}

// Check returns a typed value as it would be recorded: cleaned, on one line, and
// in its field's own spelling. An error never quotes the value.
func (d *Reviewer) Check(field Field, value string) (string, error) {
	cleaned := redact.Clean(value)
	value = plain.OneLine(cleaned)
	switch n := utf8.RuneCountInString(value); {
	case n == 0 && field != Reason:
		return "", fmt.Errorf("the value of %s is empty", field)
	case n > MaxChars:
		return "", fmt.Errorf("the %s has %d characters, and the limit is %d", field, n, MaxChars)
	}
	switch field {
	case Target:
		return parseTarget(value)
	case Tier:
		tier, err := contextrepo.ParseTier(value)
		return string(tier), err
	case Expires:
		return parseExpires(value, d.Now())
	}
	// Joining lines can hide a credential from a rule, or complete one.
	_, findings, err := d.Scanner.Redact(cleaned, value)
	switch {
	case err != nil:
		return "", err
	case len(findings) > 0:
		return "", fmt.Errorf("the %s holds a credential (%s); take it out", field, findings[0].Rule)
	case field == Scope:
		return parseScope(value)
	case field == About:
		return parseSubject(value)
	}
	return value, nil
}

func parseScope(value string) (string, error) {
	switch {
	case strings.EqualFold(value, rules.Personal):
		return rules.Personal, nil
	case anchor.ValidRepository(value) && strings.HasPrefix(value, "local/"):
		return value, nil // a folder can have any name
	case !anchor.ValidRepository(value), strings.ContainsAny(value, ":@*,\\\"'“”‘’"), strings.HasSuffix(value, ".git"),
		strings.Contains(value, " /"), strings.Contains(value, "/ "):
		return "", errors.New("the scope must be personal, or one repository as owner/name")
	}
	return value, nil
}

// parseSubject returns a name in the form in which a context repo files it.
func parseSubject(value string) (string, error) {
	subject := contextrepo.Subject(value)
	if subject == "" || len(subject) > 64 || strings.ContainsAny(value, `/\`) {
		return "", errors.New("about must be a short name, such as parents, or me")
	}
	return subject, nil
}

func parseTarget(value string) (string, error) {
	value = strings.NewReplacer(" ", "-", "_", "-").Replace(strings.ToLower(value))
	if !slices.Contains(Targets(), value) {
		return "", errors.New("the target must be one of " + strings.Join(Targets(), ", "))
	}
	return value, nil
}

// Targets lists the values of the Target field.
func Targets() []string {
	var names []string
	for _, target := range rules.Targets() {
		names = append(names, string(target))
	}
	return names
}

// scopes lists Personal, then the repositories that the rules know.
func scopes(set rules.Set) []string {
	known := map[string]bool{}
	for i := range set {
		known[set[i].Scope] = true
		for _, repository := range set[i].Repositories {
			known[repository] = true
		}
	}
	delete(known, rules.Personal)
	return append([]string{rules.Personal}, slices.Sorted(maps.Keys(known))...)
}
