package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	scriptCommands["embedder"] = cmdEmbedder
}

// embedder NAME FILE starts an endpoint and sets NAME to its URL. It appends each
// text to FILE, and gives speed and looks a dimension each. The model "broken" is
// refused, and "short" gets no vectors. Any other path than /v1/embeddings is not found.
func cmdEmbedder(ts *testscript.TestScript, _ bool, args []string) {
	log, err := os.Create(ts.MkAbs(args[1]))
	ts.Check(err)
	var mu sync.Mutex
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/embeddings", func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		var request struct {
			Model string
			Input []string
		}
		if json.NewDecoder(r.Body).Decode(&request) != nil || request.Model == "broken" {
			http.Error(w, `{"error": "no such model"}`, http.StatusNotFound)
			return
		}
		var rows []string
		for i, text := range request.Input {
			fmt.Fprintln(log, text)
			count := func(a, b string) int { return strings.Count(text, a) + strings.Count(text, b) }
			if request.Model != "short" {
				rows = append(rows, fmt.Sprintf(`{"index": %d, "embedding": [%d, %d, 0.1]}`, i, count("slow", "sluggish"), count("theme", "colour")))
			}
		}
		fmt.Fprintf(w, `{"data": [%s]}`, strings.Join(rows, ","))
	})
	server := httptest.NewServer(mux)
	ts.Defer(func() {
		server.Close()
		log.Close()
	})
	ts.Setenv(args[0], server.URL)
}

// TestRecallWithTheDefaultModel needs the real model, which `make test-model` downloads.
func TestRecallWithTheDefaultModel(t *testing.T) {
	dir := os.Getenv("SLUICE_TEST_MODEL")
	if dir == "" {
		t.Skip("SLUICE_TEST_MODEL does not name the default model's folder")
	}
	testscript.Run(t, testscript.Params{
		Dir:  "testdata/recall_model",
		Cmds: scriptCommands,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, scratchEnv(filepath.Join(env.WorkDir, "home"))...)
			env.Setenv("MODEL", dir)
			return nil
		},
	})
}
