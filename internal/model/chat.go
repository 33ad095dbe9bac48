package model

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
)

type chatRequest struct {
	Model    string        `json:"model,omitempty"`
	Messages []chatMessage `json:"messages"`
	Format   chatFormat    `json:"response_format,omitzero"`
}

type chatMessage struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

type chatFormat struct {
	Type   string     `json:"type"`
	Schema chatSchema `json:"json_schema"`
}

type chatSchema struct {
	Name   string          `json:"name"`
	Strict bool            `json:"strict"`
	Schema json.RawMessage `json:"schema"`
}

type chatResponse struct {
	Choices []struct {
		Message      chatMessage `json:"message"`
		FinishReason string      `json:"finish_reason"`
	} `json:"choices"`
	Usage struct {
		PromptTokens int `json:"prompt_tokens"`
	} `json:"usage"`
}

// maxBytesPerToken is about twice what a tokeniser averages on prose.
const maxBytesPerToken = 8

// Ask requests one chat completion.
func (e *Endpoint) Ask(ctx context.Context, q Question) (string, error) {
	request := chatRequest{Model: e.model, Messages: []chatMessage{{"user", q.Prompt}}}
	if q.Schema != nil {
		request.Format = chatFormat{"json_schema", chatSchema{"answer", true, q.Schema}}
	}
	response, err := post[chatResponse](ctx, e, "chat/completions", request)
	if err != nil && q.Schema != nil && strings.Contains(err.Error(), "response_format") {
		// Not every server takes a schema, and the prompt describes the answer too.
		return e.Ask(ctx, Question{Prompt: q.Prompt})
	}
	// Ollama cuts a prompt that is too long without an error, and only its count
	// shows it. No context is under minContext, so a lower count is a placeholder.
	const minContext = 256
	switch read := response.Usage.PromptTokens; {
	case err != nil:
		return "", err
	case len(response.Choices) == 0:
		return "", ErrBlank
	case response.Choices[0].FinishReason == "length":
		return "", fmt.Errorf("%w: the answer was cut off", ErrOverflow)
	case read >= minContext && read < len(q.Prompt)/maxBytesPerToken:
		return "", fmt.Errorf("%w: the server read only %d tokens", ErrOverflow, read)
	}
	return notBlank(response.Choices[0].Message.Content)
}
