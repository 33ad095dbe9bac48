package model

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"
)

// KeyVariable names the variable that holds an endpoint's key. No provider's own
// variable is read, so a key never goes to a server that it was not meant for.
const KeyVariable = "SLUICE_API_KEY"

// Endpoint is a server that speaks OpenAI's API, such as Ollama or llama.cpp.
type Endpoint struct {
	base  *url.URL
	model string
	key   string
}

// NewEndpoint takes the server's address, with or without /v1 or a route after it.
func NewEndpoint(address, model string, getenv func(string) string) (*Endpoint, error) {
	base, err := url.Parse(strings.TrimSpace(address))
	switch {
	case err != nil, base.Scheme != "http" && base.Scheme != "https", base.Host == "":
		return nil, errors.New("not a URL that starts with http:// or https://")
	case base.User != nil:
		return nil, errors.New("the URL holds a user or a password; put the key in " + KeyVariable)
	}
	for _, route := range []string{"/", "/chat/completions", "/embeddings"} {
		base.Path = strings.TrimSuffix(base.Path, route)
	}
	base.Path = cmp.Or(base.Path, "/v1")
	return &Endpoint{base, model, strings.TrimSpace(getenv(KeyVariable))}, nil
}

// Host is the server's name and port.
func (e *Endpoint) Host() string { return e.base.Host }

// client follows no redirect, so that a request reaches only the server that was named.
var client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// post sends one JSON request to a route, and decodes the response.
func post[Response, Request any](ctx context.Context, e *Endpoint, route string, request Request) (response Response, err error) {
	body, _ := json.Marshal(request) // requests are plain data
	data, err := e.exchange(ctx, route, body)
	if err == nil && json.Unmarshal(data, &response) != nil {
		err = fmt.Errorf("%s did not answer as an OpenAI-compatible server does", e.Host())
	}
	return response, err
}

func (e *Endpoint) exchange(ctx context.Context, route string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.base.JoinPath(route).String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if e.key != "" {
		request.Header.Set("Authorization", "Bearer "+e.key)
	}
	response, err := client.Do(request)
	if err != nil {
		// The inner error leaves out the URL, whose query may hold a key.
		return nil, cmp.Or(stopped(ctx), fmt.Errorf("%w: %w", ErrUnreachable, errors.Unwrap(err)))
	}
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer+1))
	switch {
	case err != nil:
		return nil, cmp.Or(stopped(ctx), fmt.Errorf("the answer from %s broke off: %w", e.Host(), err))
	case len(data) > maxAnswer:
		return nil, errTooLarge
	case response.StatusCode != http.StatusOK, gjson.GetBytes(data, "error").String() != "":
		return nil, e.failure(response.StatusCode, data)
	}
	return data, nil
}

var statusCauses = map[int]error{
	http.StatusUnauthorized:          ErrLoggedOut,
	http.StatusForbidden:             ErrLoggedOut,
	http.StatusTooManyRequests:       ErrRateLimited,
	http.StatusRequestEntityTooLarge: ErrOverflow,
}

func (e *Endpoint) failure(status int, body []byte) error {
	message := cmp.Or(gjson.GetBytes(body, "error.message").String(), gjson.GetBytes(body, "error").String(), string(body))
	if e.key != "" {
		message = strings.ReplaceAll(message, e.key, "[redacted:key]")
	}
	other := fmt.Errorf("%s answered %d %s", e.Host(), status, http.StatusText(status))
	return withDetail(cmp.Or(statusCauses[status], causeOf(message), other), message)
}
