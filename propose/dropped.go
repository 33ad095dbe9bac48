package propose

import (
	"maps"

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

func (t dropCounts) add(other dropCounts) {
	for reason, n := range other {
		t[reason] += n
	}
}

// reported returns the counts with context-kit's eight always among them.
func (t dropCounts) reported() map[string]int {
	counts := map[string]int{}
	for _, reason := range []attribution.Reason{
		attribution.UserSubagentPrompt, attribution.UserGeneratedContext, attribution.UserEmpty,
		attribution.AssistantToolNested, attribution.AssistantSubagent, attribution.AssistantEmpty,
		attribution.NonConversationalEvent, attribution.UnparsableLine,
	} {
		counts[string(reason)] = 0
	}
	maps.Copy(counts, t)
	return counts
}
