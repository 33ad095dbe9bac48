package propose

import (
	"slices"

	"github.com/sluice/sluice/attribution"
)

// The reasons for which the batch itself, not attribution, drops a turn.
const (
	dropOverLimit    = "over_limit"
	dropNoAnchors    = "no_anchors"
	dropExcluded     = "excluded_repository"
	dropOtherProject = "other_project"
	dropForgotten    = "forgotten"
	dropRepeated     = string(attribution.RepeatedEvent)
)

// dropCounts counts dropped events by reason.
type dropCounts map[string]int

// add adds other to t, and returns t.
func (t dropCounts) add(other dropCounts) dropCounts {
	for reason, n := range other {
		t[reason] += n
	}
	return t
}

// contextKitReasons are the eight that context-kit reports, even when they are zero.
var contextKitReasons = []attribution.Reason{
	attribution.UserSubagentPrompt, attribution.UserGeneratedContext, attribution.UserEmpty,
	attribution.AssistantToolNested, attribution.AssistantSubagent, attribution.AssistantEmpty,
	attribution.NonConversationalEvent, attribution.UnparsableLine,
}

// reported returns the counts for a report. With contextKit, each other reason
// is counted under the nearest of the eight.
func (t dropCounts) reported(contextKit bool) map[string]int {
	counts := map[string]int{}
	for _, reason := range contextKitReasons {
		counts[string(reason)] = 0
	}
	for name, n := range t {
		reason := attribution.Reason(name)
		switch {
		case !contextKit || slices.Contains(contextKitReasons, reason):
		case reason == attribution.UserUnknownShape, reason == attribution.UserPickedChoice, reason == attribution.UserCommand:
			reason = attribution.UserGeneratedContext
		default:
			reason = attribution.NonConversationalEvent
		}
		counts[string(reason)] += n
	}
	return counts
}

// completeDropped puts all the counts in their reported form. That form is three
// times the size, so it is made last, when the run has freed its sessions.
func (r *Report) completeDropped(contextKit bool) {
	if r == nil {
		return
	}
	r.Dropped = dropCounts(r.Dropped).reported(contextKit)
	for i := range r.Candidates {
		r.Candidates[i].Dropped = dropCounts(r.Candidates[i].Dropped).reported(contextKit)
	}
}
