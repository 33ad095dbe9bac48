package observer

import (
	_ "embed" // for the tasks
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/sluice/sluice/internal/model"
	"github.com/sluice/sluice/internal/plain"
)

// PromptVersion is stored with each answer. Raise it with any change to the
// tasks that could change what a model finds.
const PromptVersion = "1"

// marker opens every prompt, so that one which reaches an agent's log is never mined.
const marker = "<sluice-observe>"

var (
	//go:embed find.txt
	findTask string
	//go:embed merge.txt
	mergeTask string
)

const (
	findSchema = `{"type":"object","additionalProperties":false,"required":["found"],"properties":{"found":{"type":"array","items":` +
		`{"type":"object","additionalProperties":false,"required":["turn","quote","key","rule","sure"],"properties":{` +
		`"turn":{"type":"string"},"quote":{"type":"string"},"key":{"type":"string"},"rule":{"type":"string"},"sure":{"type":"boolean"}}}}}}`
	keyGroupsSchema = `{"type":"array","items":{"type":"array","items":{"type":"string"}}}`
	mergeSchema     = `{"type":"object","additionalProperties":false,"required":["same","opposed"],` +
		`"properties":{"same":` + keyGroupsSchema + `,"opposed":` + keyGroupsSchema + `}}`
)

// turnLine and ruleLine are the only forms in which stored text enters a prompt.
type (
	turnLine struct {
		Turn  string `json:"turn"`
		Text  string `json:"text"`
		After string `json:"after,omitempty"`
	}
	ruleLine struct {
		Key  string `json:"key"`
		Rule string `json:"rule"`
	}
)

// Claude Code sends the file that @path names, and Codex the skill that $name
// does. Neither expands a JSON escape, and a model reads it as the character.
var expansionEscaper = strings.NewReplacer("@", `\u0040`, "$", `\u0024`)

func encodeLine[T turnLine | ruleLine](line T) string {
	text, _ := plain.JSONLine(line) // strings always encode
	return expansionEscaper.Replace(text)
}

// label names the turn at an index of its batch. No id leaves the machine.
func label(index int) string { return "t" + strconv.Itoa(index+1) }

func (t *turn) line(index int) string { return encodeLine(turnLine{label(index), t.sent, t.after}) }

// findQuestion asks for the rules in a batch.
func findQuestion(known []knownRule, b batch) model.Question {
	var prompt strings.Builder
	prompt.WriteString(marker + "\n" + findTask + "\n# Known rules\n\n")
	writeRules(&prompt, known)
	prompt.WriteString("\n# Turns, newest session first\n")
	sessions, projects := 0, map[string]int{}
	for i, t := range b {
		if i == 0 || t.session() != b[i-1].session() {
			sessions++
			if projects[t.Anchor.Repository] == 0 {
				projects[t.Anchor.Repository] = len(projects) + 1
			}
			fmt.Fprintf(&prompt, "\nSession %d, project %d\n", sessions, projects[t.Anchor.Repository])
		}
		prompt.WriteString(t.line(i))
	}
	prompt.WriteString("\nThat was the last turn. Answer now, with the JSON object alone.\n")
	return model.Question{Prompt: prompt.String(), Schema: json.RawMessage(findSchema)}
}

// mergeQuestion asks which rules are the same, and which are opposed.
func mergeQuestion(known []knownRule) model.Question {
	var prompt strings.Builder
	prompt.WriteString(marker + "\n" + mergeTask + "\n# Rules\n\n")
	writeRules(&prompt, known)
	return model.Question{Prompt: prompt.String(), Schema: json.RawMessage(mergeSchema)}
}

func writeRules(prompt *strings.Builder, known []knownRule) {
	if len(known) == 0 {
		prompt.WriteString("None yet.\n")
	}
	for _, k := range known {
		prompt.WriteString(k.line())
	}
}
