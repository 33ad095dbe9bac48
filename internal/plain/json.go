package plain

import (
	"encoding/json"
	"strings"
)

// JSONLine encodes a value as one line, with its line end. It leaves <, > and &
// as they are, since a person or a model reads it, and no browser.
func JSONLine[T any](value T) (string, error) {
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return line.String(), err
}
