package contextrepo

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Tier says who may read a file. A caller reads its own tier and those below.
type Tier string

// The tiers, lowest first.
const (
	Public  Tier = "public"
	Work    Tier = "work"
	Private Tier = "private"
)

// Tiers lists the tiers, lowest first.
func Tiers() []Tier { return []Tier{Public, Work, Private} }

// ParseTier reads a tier's name in any case. With an error, it returns Private.
func ParseTier(name string) (Tier, error) {
	if tier := Tier(strings.ToLower(strings.TrimSpace(name))); slices.Contains(Tiers(), tier) {
		return tier, nil
	}
	return Private, fmt.Errorf("the tier %q is not public, work or private", name)
}

// Below reports whether more callers may read t than other.
func (t Tier) Below(other Tier) bool { return slices.Index(Tiers(), t) < slices.Index(Tiers(), other) }

// MayReadRule reports whether an agent at tier t is told an approved rule that was
// given that tier and subject, either of which may be empty. A rule about someone
// else is never told unasked. Unlike a file, a rule with no tier is for every agent.
func (t Tier) MayReadRule(tier, about string) bool {
	needed, _ := ParseTier(tier) // an unknown one is private
	return (about == "" || Subject(about) == Owner) && (tier == "" || !t.Below(needed))
}

// Owner is the subject that stands for the person whose repo it is.
const Owner = "me"

// Subject is the form in which the name of whom a file is about is stored and
// compared: its letters and digits in lower case, with a hyphen between words.
func Subject(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(norm.NFC.String(name)), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark)
	}), "-")
}
