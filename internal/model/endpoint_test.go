package model_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/sluice/sluice/internal/model"
)

const (
	testKey = "plain-words-as-a-key"
	hello   = `{"choices":[{"message":{"content":"hello"},"finish_reason":"stop"}]}`
)

func ExampleEndpoint_Ask() {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, hello) }))
	defer server.Close()

	endpoint, err := model.NewEndpoint(server.URL, "small", func(string) string { return "" })
	if err != nil {
		panic(err)
	}
	fmt.Println(endpoint.Ask(context.Background(), model.Question{Prompt: "Say hello."}))
	// Output: hello <nil>
}

func askServer(t *testing.T, path string, q model.Question, handler http.HandlerFunc) (string, error) {
	t.Helper()
	server := httptest.NewServer(handler)
	defer server.Close()
	endpoint, err := model.NewEndpoint(server.URL+path, "small", func(name string) string {
		return map[string]string{model.KeyVariable: testKey + "\n"}[name]
	})
	if err != nil {
		t.Fatal(err)
	}
	return endpoint.Ask(t.Context(), q)
}

func TestEndpointAddresses(t *testing.T) {
	for path, want := range map[string]string{
		"": "/v1", "/": "/v1", "/v1": "/v1", "/v1/": "/v1", "/v1/chat/completions": "/v1", "/api/v2": "/api/v2",
	} {
		_, err := askServer(t, path, model.Question{}, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != want+"/chat/completions" || r.Header.Get("Authorization") != "Bearer "+testKey {
				t.Errorf("%q: asked %s with %q", path, r.URL.Path, r.Header.Get("Authorization"))
			}
			fmt.Fprint(w, hello)
		})
		if err != nil {
			t.Errorf("%q: %v", path, err)
		}
	}
}

func TestEndpointFailures(t *testing.T) {
	for _, c := range []struct {
		status int
		body   string
		want   error
	}{
		{401, `{"error":{"message":"wrong: ` + testKey + `"}}`, model.ErrLoggedOut},
		{429, `slow down`, model.ErrRateLimited},
		{200, `{"error":"Rate limit exceeded"}`, model.ErrRateLimited},
		{400, `{"error":{"message":"the request exceeds the available context size"}}`, model.ErrOverflow},
		{200, `{"choices":[{"message":{"content":"{"},"finish_reason":"length"}]}`, model.ErrOverflow},
		{200, `{"choices":[{"message":{"content":"{}"}}],"usage":{"prompt_tokens":2048}}`, model.ErrOverflow},
		{200, `{"choices":[{"message":{"content":null}}]}`, model.ErrBlank},
		{200, `{"choices":[]}`, model.ErrBlank},
	} {
		_, err := askServer(t, "", model.Question{Prompt: strings.Repeat("word ", 10_000)}, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		})
		if !errors.Is(err, c.want) || strings.Contains(err.Error(), testKey) {
			t.Errorf("%s: got %v, want %v", c.body, err, c.want)
		}
	}
}

func TestEndpointFollowsNoRedirect(t *testing.T) {
	_, err := askServer(t, "", model.Question{}, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/elsewhere" {
			t.Error("the redirect was followed")
		}
		http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
	})
	if err == nil || !strings.Contains(err.Error(), "307") {
		t.Errorf("got %v", err)
	}
}

func TestEndpointWithoutSchemas(t *testing.T) {
	got, err := askServer(t, "", model.Question{Schema: []byte(`{}`)}, func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), "response_format") {
			http.Error(w, "this response_format is not supported", http.StatusBadRequest)
			return
		}
		fmt.Fprint(w, hello)
	})
	if got != "hello" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}
