// Package secrets joins a store to the scanner, since neither may import the other.
package secrets

import (
	"fmt"

	"github.com/sluice/sluice/internal/store"
	"github.com/sluice/sluice/redact"
)

// Scanner returns a scanner that has the store's own rules as well as the built-in ones.
func Scanner(s store.Store) (*redact.Scanner, error) {
	rules, err := s.SecretRules()
	if err != nil {
		return nil, err
	}
	scanner, err := redact.New(rules.Data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.Path(store.SecretRulesFile), err)
	}
	return scanner, nil
}
