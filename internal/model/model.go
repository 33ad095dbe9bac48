// Package model asks a language model one question and returns its answer,
// through a command, a coding agent's CLI or an OpenAI-compatible endpoint.
// It sorts each way's failures into the same few errors, and knows nothing of
// what is asked.
package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// Asker is one way to reach a model. It is safe for concurrent use.
type Asker interface {
	// Ask returns an answer that is not blank. The context's deadline is the timeout.
	Ask(ctx context.Context, q Question) (string, error)
}

// Question is what a model is asked.
type Question struct {
	Prompt string
	// Schema is the JSON schema of the answer. Only some ways enforce it.
	Schema json.RawMessage
}

// The errors that a failed call wraps, where its cause is known. The rest of the
// message may quote the other side, so scan it before it is shown.
var (
	ErrTimeout     = errors.New("no answer came before the timeout")
	ErrBlank       = errors.New("the answer is blank")
	ErrRateLimited = errors.New("a rate or usage limit was reached")
	ErrLoggedOut   = errors.New("not logged in, or the key was refused")
	ErrOverflow    = errors.New("the prompt and its answer do not fit the model's context")
	ErrUnreachable = errors.New("the model cannot be reached")
)

// maxAnswer bounds what is read from a model, in bytes.
const maxAnswer = 64 << 20

var errTooLarge = fmt.Errorf("the answer is larger than the limit of %d MiB", maxAnswer>>20)

// causes recognises failures by how providers word them. The first match wins.
var causes = []struct {
	err     error
	pattern string
}{
	{ErrOverflow, `context[ _](length|window|size)|(prompt|input) (is|as) too (long|large)|too many tokens|prompt token count|maximum (context|length)`},
	{ErrRateLimited, `\b429\b|rate[ _-]?limit|usage limit|hit your .*limit|too many requests|quota|credit balance`},
	{ErrLoggedOut, `\b401\b|not logged in|unauthori[sz]ed|authenticat|(invalid|incorrect) api key|/login|(log|sign) in again`},
}

// causeOf returns the error that a failure's message describes, or nil.
func causeOf(message string) error {
	for _, c := range causes {
		if regexp.MustCompile("(?i)" + c.pattern).MatchString(message) {
			return c.err
		}
	}
	return nil
}

// withDetail adds the start of the other side's message to err. It cuts between
// words, since a scanner would not recognise half of a credential.
func withDetail(err error, message string) error {
	const longest = 300
	detail := strings.Join(strings.Fields(message), " ")
	if len(detail) > longest {
		detail = detail[:strings.LastIndexByte(detail[:longest], ' ')+1] + "…"
	}
	if detail == "" {
		return err
	}
	return fmt.Errorf("%w: %s", err, detail)
}

// stopped returns the error of a call whose context has ended.
func stopped(ctx context.Context) error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return ErrTimeout
	}
	return ctx.Err()
}

func notBlank(answer string) (string, error) {
	if strings.TrimSpace(answer) == "" {
		return "", ErrBlank
	}
	return answer, nil
}
