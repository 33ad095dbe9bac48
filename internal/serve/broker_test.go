package serve

import (
	"context"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/sluice/sluice/internal/contextrepo"
	"github.com/sluice/sluice/internal/secrettest"
	"github.com/sluice/sluice/redact"
)

// fixture is a broker over a small repo, and a token of the work tier.
type fixture struct {
	*Broker
	t     testing.TB
	token string
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newFixture(t testing.TB, rate int) fixture {
	scanner, err := redact.New(nil)
	check(t, err)
	state := t.TempDir()
	f := fixture{t: t, Broker: &Broker{opts: Options{
		Dir: t.TempDir(), Scanner: scanner, Tokens: Tokens{filepath.Join(state, "tokens")}, AuditLog: filepath.Join(state, "audit.jsonl"),
		Hosts: []string{"broker.example"}, Rate: rate, Now: time.Now, Warn: func(error) {},
	}}}
	f.write("context.json", `{"always": ["a.md"], "tiers": {"a.md": "work"}}`)
	f.write("a.md", "- Keep commits small.\n")
	f.token, err = f.opts.Tokens.Create(Caller{Name: "My_Editor", Tier: contextrepo.Work})
	check(t, err)
	f.Broker, err = New(f.opts)
	check(t, err)
	return f
}

func (f fixture) write(name, text string) {
	check(f.t, os.WriteFile(filepath.Join(f.opts.Dir, name), []byte(text), 0o600))
}

const loadCall = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"load_context","arguments":{}}}`

// ask posts a body if there is one. Headers are pairs of name and value.
func (f fixture) ask(path, body string, headers ...string) *httptest.ResponseRecorder {
	r := httptest.NewRequest(http.MethodGet, "http://localhost:7584"+path, strings.NewReader(body))
	if body != "" {
		r.Method = http.MethodPost
	}
	r.Header = http.Header{"Authorization": {"Bearer " + f.token}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	if host := r.Header.Get("Host"); host != "" {
		r.Host = host
	}
	w := httptest.NewRecorder()
	f.ServeHTTP(w, r)
	return w
}

func (f fixture) log() []string {
	data, err := os.ReadFile(f.opts.AuditLog)
	check(f.t, err)
	return strings.Split(strings.TrimSpace(string(data)), "\n")
}

func TestEveryRequestIsCheckedAndRecorded(t *testing.T) {
	f := newFixture(t, 0)
	for i, c := range []struct {
		want       int
		path, body string
		headers    []string
	}{
		{200, "/v1/context?task=&about=&budget=", "", nil},
		{200, "/mcp", loadCall, nil},
		{200, "/openapi.json", "", []string{"Authorization", ""}},
		{200, "/v1/context", "", []string{"Host", "[::1]:7584", "Origin", "http://[::1]:7584"}},
		{200, "/mcp", loadCall, []string{"Host", "Broker.example"}},
		{400, "/v1/context?budget=0", "", nil},
		{400, "/v1/context?budget=1000001", "", nil},
		{400, "/v1/context?budget=lots", "", nil},
		{400, "/v1/context?about=a&about=b", "", nil},
		{400, "/v1/context?task=" + strings.Repeat("a", contextrepo.MaxQuery+1), "", nil},
		{401, "/v1/context", "", []string{"Authorization", ""}},
		{401, "/v1/context", "", []string{"Authorization", "Bearer " + f.token + "A"}},
		{401, "/v1/context", "", []string{"Authorization", "Basic " + f.token}},
		{401, "/mcp", loadCall, []string{"Authorization", ""}},
		{403, "/v1/context", "", []string{"Host", "other.example"}},
		{403, "/mcp", loadCall, []string{"Origin", "https://other.example"}},
		{403, "/v1/context", "", []string{"Origin", "http://localhost:3000"}},
		{403, "/v1/context", "", []string{"Origin", "null"}},
		{404, "/a.md", "", nil},
		{405, "/v1/context", "{}", nil},
		{413, "/mcp", strings.Repeat(" ", maxBodyBytes) + loadCall, nil},
	} {
		w, log := f.ask(c.path, c.body, c.headers...), f.log()
		served := strings.Contains(w.Body.String(), "commits")
		if w.Code != c.want || served != (c.want == 200 && c.path != openAPIPath) {
			t.Errorf("case %d: %d %s", i, w.Code, w.Body)
		}
		last := gjson.Parse(log[len(log)-1])
		if len(log) != i+1 || int(last.Get("status").Int()) != w.Code || served != (last.Get("reads.0.files.0").Str == "a.md") {
			t.Errorf("case %d: record %d is %s", i, len(log), last)
		}
	}
	for _, path := range []string{f.opts.AuditLog, filepath.Join(f.opts.Tokens.Dir, "my_editor.json")} {
		data, _ := os.ReadFile(path)
		info, err := os.Stat(path)
		check(t, err)
		if strings.Contains(string(data), "commits") || strings.Contains(string(data), f.token) || info.Mode() != 0o600 && runtime.GOOS != "windows" {
			t.Errorf("%s has mode %v and holds %s", path, info.Mode(), data)
		}
	}
}

func TestNothingIsServedWithoutTheAuditLog(t *testing.T) {
	f := newFixture(t, 0)
	check(t, errors.Join(os.Remove(f.opts.AuditLog), os.Mkdir(f.opts.AuditLog, 0o700)))
	for _, w := range []*httptest.ResponseRecorder{f.ask(contextPath, ""), f.ask(mcpPath, loadCall)} {
		if w.Code != http.StatusServiceUnavailable || strings.Contains(w.Body.String(), "commits") {
			t.Errorf("%d %s", w.Code, w.Body)
		}
	}
	check(t, os.Remove(f.opts.AuditLog))
	if w := f.ask(contextPath, ""); w.Code != http.StatusOK || len(f.log()) != 1 {
		t.Errorf("after the log was mended: %d %s", w.Code, w.Body)
	}
}

func TestStrangersAreCountedPastTheirLimit(t *testing.T) {
	f := newFixture(t, 0)
	f.audit.anonymous.SetBurst(0)
	for range 3 {
		f.ask(contextPath, "", "Authorization", "")
	}
	f.ask(contextPath, "")
	if log := f.log(); len(log) != 1 || gjson.Get(log[0], "unlogged").Int() != 3 {
		t.Errorf("got %s", log)
	}
}

func TestAChangeShowsInTheNextReply(t *testing.T) {
	f := newFixture(t, 0)
	var others sync.WaitGroup
	for range 4 {
		others.Go(func() {
			for range 50 {
				f.ask(contextPath, "")
			}
		})
	}
	for i := range 20 {
		tier := []string{"work", "Work", "private"}[i%3]
		f.write("a.md", "---\ntier: "+tier+"\n---\n- Version "+strconv.Itoa(i)+".\n")
		if body := f.ask(contextPath, "").Body.String(); strings.Contains(body, "Version "+strconv.Itoa(i)+".") == (tier == "private") {
			t.Errorf("version %d, %s: %s", i, tier, body)
		}
	}
	if others.Wait(); len(f.log()) != 220 {
		t.Errorf("%d records of 220 requests", len(f.log()))
	}
}

func TestCredentialsAndCopiedLinesAreFlagged(t *testing.T) {
	f := newFixture(t, 0)
	key := secrettest.Token()
	f.write("diary.md", "# Diary\n\nI am leaving the company in March.\n")
	f.write("a.md", "- I am leaving the  company in March\n- Deploy with "+key+"\n")
	body, log := f.ask(contextPath, "").Body.String(), f.log()[0]
	const want = `[{"kind":"credential","file":"a.md"},{"kind":"higher-tier-line","file":"diary.md","line":3}]`
	if gjson.Get(log, "reads.0.flags").Raw != want || strings.Contains(body+log, key) || strings.Contains(body, "diary") || !strings.Contains(body, "March") {
		t.Errorf("%s\n%s", body, log)
	}
}

func TestRateIsForEachToken(t *testing.T) {
	f := newFixture(t, 1)
	other, err := f.opts.Tokens.Create(Caller{Name: "other", Tier: contextrepo.Public})
	check(t, err)
	refused := false
	for range 10 {
		refused = refused || f.ask(contextPath, "").Code == http.StatusTooManyRequests
	}
	if w := f.ask(contextPath, "", "Authorization", "Bearer "+other); !refused || w.Code != http.StatusOK {
		t.Errorf("the first token refused: %t; the other got %d", refused, w.Code)
	}
}

type bearer struct {
	http.RoundTripper
	token string
}

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+b.token)
	return b.RoundTripper.RoundTrip(r)
}

// writeCertificate saves the certificate of net/http's tests, and returns a transport that trusts it.
func writeCertificate(t *testing.T, path string) http.RoundTripper {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	pair := server.TLS.Certificates[0]
	key, err := x509.MarshalPKCS8PrivateKey(pair.PrivateKey)
	check(t, err)
	check(t, os.WriteFile(path, append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Certificate[0]}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...), 0o600))
	return server.Client().Transport
}

func TestMCPClientOverTLS(t *testing.T) {
	f, path := newFixture(t, 0), filepath.Join(t.TempDir(), "pair.pem")
	client := &http.Client{Transport: bearer{writeCertificate(t, path), f.token}}
	port, err := Endpoint{Address: "127.0.0.1:0", CertFile: path, KeyFile: path}.Listen()
	check(t, err)
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() { stopped <- f.Serve(ctx, port) }()

	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(ctx, &mcp.StreamableClientTransport{Endpoint: port.URL + mcpPath, HTTPClient: client}, nil)
	check(t, err)
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "load_context"})
	check(t, err)
	if got, _ := json.Marshal(result.StructuredContent); gjson.GetBytes(got, "text").Str != "[a.md]\n\n- Keep commits small.\n" {
		t.Errorf("got %s", got)
	}
	check(t, session.Close())
	stop()
	check(t, <-stopped)
}

func TestOpenAPIDescribesTheReply(t *testing.T) {
	document := gjson.ParseBytes(openAPI)
	schemas, parameters := document.Get("components.schemas"), document.Get(`paths./v1/context.get.parameters.#.schema`)
	layers, _ := json.Marshal(contextrepo.Layers())
	for got, want := range map[string]string{
		schemas.Get("Context.required|@ugly").Raw:           gjson.Get(newFixture(t, 0).ask(contextPath, "").Body.String(), "@keys").Raw,
		schemas.Get("File.properties.layer.enum|@ugly").Raw: string(layers),
		parameters.Get("0.maxLength").Raw:                   strconv.Itoa(contextrepo.MaxQuery),
		parameters.Get("2.maximum").Raw:                     strconv.Itoa(contextrepo.MaxBudget),
		parameters.Get("2.default").Raw:                     strconv.Itoa(contextrepo.DefaultBudget),
	} {
		if got != want {
			t.Errorf("the document has %s, and the broker %s", got, want)
		}
	}
}

func BenchmarkContext(b *testing.B) {
	f := newFixture(b, 1e9)
	for b.Loop() {
		f.ask(contextPath, "")
	}
}

func BenchmarkUncachedContext(b *testing.B) {
	f := newFixture(b, 1e9)
	f.write("context.json", `{"load_by_task": {"code": ["a.md"], "writing": ["a.md"], "planning": ["a.md"]}, "tiers": {"a.md": "work"}}`)
	f.write("a.md", strings.Repeat("- Keep the notes of each service beside its own runbook, with their dates.\n", 80))
	for i := 0; b.Loop(); i++ {
		f.ask(contextPath+"?task=fix+bug+"+strconv.Itoa(i), "")
	}
}
