package review

import (
	"fmt"
	"strings"
)

// ValidationError is one reason for a refusal. Its message quotes no typed value.
type ValidationError struct {
	// Line is the line of a queue file, or 0.
	Line int
	// Field is the part at fault, or "" if it is the decision as a whole.
	Field Field
	Err   error
	// request is the place of the request at fault.
	request int
}

func (m ValidationError) Error() string {
	if m.Line > 0 {
		return fmt.Sprintf("line %d: %v", m.Line, m.Err)
	}
	return m.Err.Error()
}

func (m ValidationError) Unwrap() error { return m.Err }

// ValidationErrors is every reason for a refusal, so that one round mends them all.
type ValidationErrors []ValidationError

func (ms ValidationErrors) Error() string {
	messages := make([]string, len(ms))
	for i, m := range ms {
		messages[i] = m.Error()
	}
	return strings.Join(messages, "; ")
}

// Unwrap lets [errors.Is] look at each mistake.
func (ms ValidationErrors) Unwrap() []error {
	errs := make([]error, len(ms))
	for i, m := range ms {
		errs[i] = m
	}
	return errs
}

func (ms ValidationErrors) orNil() error {
	if len(ms) == 0 {
		return nil
	}
	return ms
}
