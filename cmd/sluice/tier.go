package main

import (
	"github.com/spf13/cobra"

	"github.com/sluice/sluice/internal/contextrepo"
)

// tierValue is a flag that takes a tier. An empty one, as an unset variable gives, is refused.
type tierValue contextrepo.Tier

func (t *tierValue) String() string { return string(*t) }
func (t *tierValue) Type() string   { return "tier" }

func (t *tierValue) Set(name string) error {
	tier, err := contextrepo.ParseTier(name)
	*t = tierValue(tier)
	return err
}

func tierFlag(cmd *cobra.Command, tier *contextrepo.Tier, usage string) {
	cmd.Flags().Var((*tierValue)(tier), "tier", "the highest `tier` "+usage+": public, work or private")
	complete(cmd, "tier", tierNames()...)
}

func tierNames() (names []string) {
	for _, tier := range contextrepo.Tiers() {
		names = append(names, string(tier))
	}
	return names
}
