package mcpserver_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/sluice/sluice/internal/contextkit"
	"github.com/sluice/sluice/internal/mcpserver"
	"github.com/sluice/sluice/internal/workspace"
)

func newServer(dir string) *mcpserver.Server {
	ws, err := workspace.Open(workspace.Options{Dir: dir})
	if err != nil {
		panic(err)
	}
	memory := contextkit.Home{Dir: dir, Env: func(string) string { return "" }, Now: time.Now, Scanner: ws.Scanner}
	return &mcpserver.Server{Version: "1", Workspace: ws, Memory: memory, Project: "acme/api"}
}

func ExampleServer_Serve() {
	in := strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"ping"}`)
	fmt.Println(newServer("no-store").Serve(context.Background(), in, os.Stdout))
	// Output:
	// {"jsonrpc":"2.0","id":1,"result":{}}
	// <nil>
}

func TestTheSDKsClientCanCallATool(t *testing.T) {
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	served := make(chan error, 1)
	go func() { served <- newServer(t.TempDir()).Serve(t.Context(), serverIn, serverOut) }()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.IOTransport{Reader: clientIn, Writer: clientOut}, nil)
	if err != nil {
		t.Fatal(err)
	}
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "memory_review"})
	if err != nil || result.IsError || gjson.Get(result.Content[0].(*mcp.TextContent).Text, "records").Raw != "[]" {
		t.Errorf("the result is %+v, %v", result, err)
	}
	if err := session.Close(); err != nil {
		t.Error(err)
	}
	if err := <-served; err != nil {
		t.Error(err)
	}
}

func TestEveryCallIsAnsweredInOrder(t *testing.T) {
	var in, out strings.Builder
	var want []string
	for id := range 30 {
		fmt.Fprintf(&in, `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"memory_recall","arguments":{"query":"x"}}}`+"\r\n", id)
		want = append(want, fmt.Sprint(id))
		switch id {
		case 10:
			in.WriteString(strings.Repeat("x", 5<<20) + "\n")
			want = append(want, "null")
		case 20:
			in.WriteString(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":20}}` + "\n")
		}
	}
	if err := newServer(t.TempDir()).Serve(t.Context(), strings.NewReader(in.String()), &out); err != nil {
		t.Fatal(err)
	}
	if got := gjson.Get(out.String(), "..#.id").Raw; got != "["+strings.Join(want, ",")+"]" {
		t.Errorf("the answers are %s", got)
	}
}
