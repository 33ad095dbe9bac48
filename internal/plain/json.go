package plain

import (
	"encoding/json"
	"io"
	"strings"
)

// WriteJSON writes a value as one line, with its line end. It leaves <, > and &
// as they are, since no browser reads it.
func WriteJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// JSONLine returns what [WriteJSON] writes.
func JSONLine[T any](value T) (string, error) {
	var line strings.Builder
	err := WriteJSON(&line, value)
	return line.String(), err
}
