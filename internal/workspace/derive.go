package workspace

import "github.com/sluice/sluice/internal/rules"

// derived holds what follows from the content alone, so that snapshots which
// differ only in their decisions share it.
type derived struct {
	input *rules.Input
}

// derive computes the rules.
func (s *Snapshot) derive() rules.Set {
	c := s.content()
	if c.derived.input == nil {
		c.derived.input = &rules.Input{}
		for o, current := range s.Observations() {
			if current {
				c.derived.input.Observations = append(c.derived.input.Observations, *o)
			} else {
				c.derived.input.Retracted = append(c.derived.input.Retracted, *o)
			}
		}
	}
	input := *c.derived.input
	input.Decisions, input.Today = s.Decisions, s.today
	return rules.Build(input)
}

// instructionCache holds the instructions of each turn text that was read.
type instructionCache struct{}

func (c *instructionCache) save(*Workspace) error { return nil }
