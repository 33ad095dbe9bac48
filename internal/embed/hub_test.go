package embed

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

const weights = "the pinned bytes"

var pinned = Pinned{"acme/tiny", "abc123", []PinnedFile{{"sub/weights", int64(len(weights)), fmt.Sprintf("%x", sha256.Sum256([]byte(weights)))}}}

func testHub(t *testing.T, offline string, handler http.HandlerFunc) *Hub {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	env := map[string]string{"HF_ENDPOINT": server.URL + "/mirror/", "HF_HUB_OFFLINE": offline}
	hub, err := NewHub(func(name string) string { return env[name] })
	if err != nil {
		t.Fatal(err)
	}
	return hub
}

func TestDownloadFetchesOnlyWhatIsMissingOrDamaged(t *testing.T) {
	var fetched atomic.Int32
	hub := testHub(t, "0", func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/mirror/acme/tiny/resolve/abc123/sub/weights":
			http.Redirect(w, r, "/blob", http.StatusFound)
		case "/blob":
			fetched.Add(1)
			fmt.Fprint(w, weights)
		}
	})
	dir := t.TempDir()
	download := func(wantFetched int32) {
		t.Helper()
		var told int64
		err := hub.Download(t.Context(), pinned, dir, func(n int64) { told += n })
		got, _ := os.ReadFile(filepath.Join(dir, "sub", "weights"))
		if err != nil || string(got) != weights || fetched.Load() != wantFetched || told != pinned.Size() {
			t.Fatalf("got %q after %d requests, with progress %d: %v", got, fetched.Load(), told, err)
		}
	}
	download(1)
	download(1)
	write(t, dir, "sub/weights", []byte("the pinned bytez"))
	download(2)
}

func TestAFailedDownloadLeavesNoFile(t *testing.T) {
	for _, c := range []struct {
		want, offline string
		handler       http.HandlerFunc
	}{
		{"checksum", "", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "other bytes") }},
		{"checksum", "", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, weights+" and more") }},
		{"404 Not Found", "", http.NotFound},
		{"nothing came", "", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }},
		{"HF_HUB_OFFLINE", "True", func(http.ResponseWriter, *http.Request) { t.Error("a request was made offline") }},
	} {
		hub, dir := testHub(t, c.offline, c.handler), t.TempDir()
		if c.want == "nothing came" {
			hub.idleTimeout = time.Millisecond
		}
		err := hub.Download(t.Context(), pinned, dir, func(int64) {})
		if left, _ := os.ReadDir(filepath.Join(dir, "sub")); err == nil || !strings.Contains(err.Error(), c.want) || len(left) > 0 {
			t.Errorf("got %v and the files %v, want %q", err, left, c.want)
		}
	}
}
