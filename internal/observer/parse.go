package observer

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/tidwall/gjson"
)

// ErrMalformed reports an answer that holds no JSON object of the shape asked for.
var ErrMalformed = errors.New("the answer is not the JSON that was asked for")

// findAnswer leaves each finding undecoded, so that a bad one costs only itself.
type findAnswer struct {
	Found []json.RawMessage `json:"found"`
}

func (a findAnswer) complete() bool { return a.Found != nil }

// finding is one entry of an answer, as the model gave it.
type finding struct {
	Turn, Quote, Key, Rule string
	Sure                   bool
}

// parseFinding also takes a number or a truth value of the wrong JSON type, as
// small models give them: the turn is not asked about again, and the quote is checked anyway.
func parseFinding(raw json.RawMessage) finding {
	f := gjson.ParseBytes(raw)
	return finding{f.Get("turn").String(), f.Get("quote").Str, f.Get("key").Str, f.Get("rule").Str, f.Get("sure").Bool()}
}

type mergeAnswer struct {
	Same    [][]string `json:"same"`
	Opposed [][]string `json:"opposed"`
}

func (a mergeAnswer) complete() bool { return a.Same != nil || a.Opposed != nil }

// parseAnswer returns the last complete answer in text. Models put prose, a code
// fence or their reasoning around it, and the reasoning may hold a first attempt.
func parseAnswer[A interface{ complete() bool }](text string) (A, error) {
	var last A
	// A command that echoes its input would otherwise give the task's example.
	if strings.HasPrefix(text, marker) {
		return last, ErrMalformed
	}
	// Each attempt may read to the end, so their number is bounded.
	const maxAttempts = 200
	for range maxAttempts {
		start := strings.IndexByte(text, '{')
		if start < 0 {
			break
		}
		var answer A
		decoder := json.NewDecoder(strings.NewReader(text[start:]))
		if decoder.Decode(&answer) == nil && answer.complete() {
			last = answer
		}
		text = text[start+max(1, int(decoder.InputOffset())):]
	}
	if !last.complete() {
		return last, ErrMalformed
	}
	return last, nil
}
