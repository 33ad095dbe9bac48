package serve

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sluice/sluice/internal/contextrepo"
)

// maxBodyBytes is several times the longest call.
const maxBodyBytes = 64 << 10

type loadArguments struct {
	Task   string `json:"task"`
	About  string `json:"about"`
	Budget int    `json:"budget"`
}

// newMCPHandler keeps no sessions, so each call has the tier of the token that it
// carries. What it says of itself is the same for every caller.
func newMCPHandler(version string) http.Handler {
	server := mcp.NewServer(&mcp.Implementation{Name: "sluice-context", Version: version}, &mcp.ServerOptions{
		Instructions: "Call load_context before a task, to learn the user's boundaries, decisions and ways of working.",
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
	})
	mcp.AddTool(server, &mcp.Tool{
		Name: "load_context",
		Description: "Load the user's personal context for a task. Where entries disagree, the earlier one wins. " +
			"The result also lists the tasks and subjects that you can ask for, and what was left out.",
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false)},
		InputSchema: json.RawMessage(fmt.Sprintf(`{"type": "object", "properties": {
			"task": {"type": "string", "description": "A task's name, or a sentence that describes the work."},
			"about": {"type": "string", "description": "Whom the task concerns, if not the user."},
			"budget": {"type": "integer", "minimum": 1, "maximum": %d, "description": "The most tokens to load (default %d)."}}}`,
			contextrepo.MaxBudget, contextrepo.DefaultBudget)),
	}, loadContext)
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true, MaxRequestBodyBytes: maxBodyBytes, PropagateRequestCancellation: true,
		// The broker has checked Host, and knows the names that its owner allows.
		DisableLocalhostProtection: true,
	})
}

// loadContext gives the REST reply as structured content. The SDK takes an output of type any to have no schema.
func loadContext(ctx context.Context, _ *mcp.CallToolRequest, args loadArguments) (*mcp.CallToolResult, any, error) {
	x, ok := ctx.Value(exchangeKey{}).(*exchange)
	if !ok {
		return nil, nil, errors.New("the call has no caller")
	}
	reply, err := x.load(args.Task, args.About, args.Budget)
	if err != nil {
		return nil, nil, err
	}
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: string(reply.json)}}, StructuredContent: json.RawMessage(reply.json)}, nil, nil
}
