package store

import (
	"unique"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/observe"
)

// shared returns one copy of a string that many files repeat. On a large store
// such strings would otherwise take more memory than what was said.
func shared[S ~string](s S) S { return unique.Make(s).Value() }

func sharedAnchor(a anchor.Anchor) anchor.Anchor { return unique.Make(a).Value() }

// shareStrings also drops the spare capacity that decoding leaves.
func shareStrings(observations []observe.Observation, sessionID string) []observe.Observation {
	if cap(observations) > len(observations) {
		observations = append(make([]observe.Observation, 0, len(observations)), observations...)
	}
	for i := range observations {
		o := &observations[i]
		o.Kind, o.Agent, o.Observer, o.Cue, o.Anchor = shared(o.Kind), shared(o.Agent), shared(o.Observer), shared(o.Cue), sharedAnchor(o.Anchor)
		if o.Kind == observe.Habit {
			o.Quote, o.First, o.Then = shared(o.Quote), shared(o.First), shared(o.Then)
		}
		if o.SessionID == sessionID {
			o.SessionID = sessionID
		}
	}
	return observations
}
