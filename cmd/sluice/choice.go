package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// choice is a flag that takes one of a few words, or is empty. Another is a usage error.
type choice struct {
	value   *string
	allowed []string
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return strings.Join(c.allowed, "|") }

func (c choice) Set(value string) error {
	if value != "" && !slices.Contains(c.allowed, value) {
		return fmt.Errorf("invalid choice; choose from %s", strings.Join(c.allowed, ", "))
	}
	*c.value = value
	return nil
}

func choiceFlag(cmd *cobra.Command, value *string, name, usage string, allowed ...string) {
	cmd.Flags().Var(choice{value, allowed}, name, usage)
	complete(cmd, name, allowed...)
}
