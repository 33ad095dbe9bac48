// Package mcpserver offers one project's memory to an agent, as MCP tools on a
// pair of streams. The agent can read what a person approved, and propose more.
// It cannot activate anything or choose the project.
package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sluice/sluice/internal/contextkit"
	"github.com/sluice/sluice/internal/contextrepo"
	"github.com/sluice/sluice/internal/plain"
	"github.com/sluice/sluice/internal/workspace"
)

// Server is what the person who started the server chose.
type Server struct {
	Version string
	// Workspace has the approved rules, the turns and the secret rules.
	Workspace *workspace.Workspace
	Memory    contextkit.Home
	Provider  *contextkit.Provider
	// Project is the one project served. Without it, each call is served the
	// project that its session is bound to.
	Project string
	// Tier is the highest that the agent may read. It keeps back only rules that were given a higher one.
	Tier contextrepo.Tier
	// Turns lets recall return what was said in the project's sessions, which nobody reviewed.
	Turns bool
}

const instructions = "Call memory_recall before you decide something that this project may have settled already. " +
	"Call memory_capture for a lasting fact or decision; a person reviews it before any agent is told."

// Serve answers the messages of in, one to a line, until that ends.
func (s *Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	server := mcp.NewServer(&mcp.Implementation{Name: "sluice", Version: s.Version}, &mcp.ServerOptions{
		Instructions: instructions, Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
	})
	addTool(s, server, recallTool(s.Turns), s.recall)
	addTool(s, server, captureTool(), s.capture)
	addTool(s, server, reviewTool(), s.review)
	server.AddReceivingMiddleware(contextKitCompatibility)
	return server.Run(ctx, newStream(in, out))
}

// addTool gives a tool its project, and masks its result or its error. The
// stream passes on one call at a time, so the workspace needs no lock.
func addTool[In, Out any](s *Server, server *mcp.Server, tool *mcp.Tool, call func(context.Context, string, In) (Out, error)) {
	answer := func(ctx context.Context, meta mcp.Meta, in In) (string, error) {
		// The secret rules may have changed since the session began.
		if err := s.reload(); err != nil {
			return "", err
		}
		project, err := s.project(meta)
		if err != nil {
			return "", err
		}
		out, err := call(ctx, project, in)
		if err == nil {
			out, err = workspace.Masked(s.Memory.Scanner, out)
		}
		if err != nil {
			return "", err
		}
		line, err := plain.JSONLine(out)
		return strings.TrimSpace(line), err
	}
	mcp.AddTool(server, tool, func(ctx context.Context, request *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
		text, err := answer(ctx, request.Params.Meta, in)
		if err != nil {
			text = err.Error()
			return nil, nil, errors.Join(s.Memory.Scanner.Mask(&text), errors.New(text))
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, nil
	})
}

func (s *Server) reload() error {
	err := s.Workspace.Reload()
	if err == nil {
		s.Memory.Scanner = s.Workspace.Scanner
	}
	return err
}

// contextKitCompatibility keeps two things that clients of context-kit's server see: the
// order of the tools, and a protocol error for arguments that are no object.
func contextKitCompatibility(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if call, ok := request.(*mcp.CallToolRequest); ok && len(call.Params.Arguments) > 0 {
			if json.Unmarshal(call.Params.Arguments, &struct{}{}) != nil {
				return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "the arguments must be an object"}
			}
		}
		result, err := next(ctx, method, request)
		if list, ok := result.(*mcp.ListToolsResult); ok && list != nil {
			order := []string{recallName, captureName, reviewName}
			slices.SortFunc(list.Tools, func(a, b *mcp.Tool) int { return slices.Index(order, a.Name) - slices.Index(order, b.Name) })
		}
		return result, err
	}
}
