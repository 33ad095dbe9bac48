package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

// maxLine is far above the largest record, however it is escaped.
const maxLine = 4 << 20

var errLongLine = fmt.Errorf("the message exceeds the limit of %d MiB", maxLine>>20)

// stream is the transport. The SDK's own ends at a bad line, drops the calls in
// progress when its input ends, and runs calls concurrently. This one answers a
// bad line and goes on, and answers every call in order, with or without a handshake.
type stream struct {
	lines chan line
	// idle holds a token while no call is in progress.
	idle   chan struct{}
	closed chan struct{}
	close  func()

	// initialized says that the SDK has had a handshake, and waiting is a call that needs one first.
	initialized bool
	waiting     *jsonrpc.Request

	mu  sync.Mutex
	out io.Writer
	// current is the call in progress, and implicit says that the client did not make it.
	current  *jsonrpc.Request
	implicit bool
}

type line struct {
	data []byte
	err  error
}

func newStream(in io.Reader, out io.Writer) *stream {
	s := &stream{lines: make(chan line), idle: make(chan struct{}, 1), closed: make(chan struct{}), out: out}
	s.close = sync.OnceFunc(func() { close(s.closed) })
	s.idle <- struct{}{}
	// A read of standard input cannot be interrupted, so it has a goroutine.
	go func() {
		for reader := bufio.NewReaderSize(in, maxLine); ; {
			select {
			case s.lines <- readLine(reader):
			case <-s.closed:
				return
			}
		}
	}()
	return s
}

func readLine(reader *bufio.Reader) line {
	data, err := reader.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		for errors.Is(err, bufio.ErrBufferFull) {
			_, err = reader.ReadSlice('\n')
		}
		return line{err: errLongLine}
	}
	if len(data) > 0 {
		err = nil // the last line may lack its end
	}
	return line{bytes.Clone(bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff")))), err}
}

func (s *stream) Connect(context.Context) (mcp.Connection, error) { return s, nil }

func (s *stream) SessionID() string { return "" }

func (s *stream) Close() error {
	s.close()
	return nil
}

func receive[T any](ctx context.Context, s *stream, from <-chan T) (value T, err error) {
	select {
	case value = <-from:
		return value, nil
	case <-s.closed:
		return value, io.EOF
	case <-ctx.Done():
		return value, ctx.Err()
	}
}

// Read returns the next message. A call waits until the one before it is
// answered; a notification, which may cancel that one, does not.
func (s *stream) Read(ctx context.Context) (jsonrpc.Message, error) {
	if call := s.waiting; call != nil {
		s.waiting = nil
		return call, s.begin(ctx, call, false)
	}
	message, err := s.next(ctx)
	call, ok := message.(*jsonrpc.Request)
	switch {
	case !ok || !call.IsCall() || call.Method == "subscriptions/listen": // which is never answered
		return message, err
	case call.Method == "initialize":
		s.initialized = true
	case !s.initialized && needsHandshake(call):
		s.initialized, s.waiting = true, call
		handshake := &jsonrpc.Request{ID: call.ID, Method: "initialize", Params: json.RawMessage(`{"protocolVersion":"2025-06-18","capabilities":{}}`)}
		return handshake, s.begin(ctx, handshake, true)
	}
	return call, s.begin(ctx, call, false)
}

// needsHandshake is false for what may come before one, and for the calls of newer
// protocols, which each name their version.
func needsHandshake(call *jsonrpc.Request) bool {
	return call.Method != "ping" && call.Method != "server/discover" &&
		!gjson.GetBytes(call.Params, "_meta."+gjson.Escape(mcp.MetaKeyProtocolVersion)).Exists()
}

func (s *stream) begin(ctx context.Context, call *jsonrpc.Request, implicit bool) error {
	if _, err := receive(ctx, s, s.idle); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.current, s.implicit = call, implicit
	return nil
}

// next returns the next line that is a message, and answers those that are not.
func (s *stream) next(ctx context.Context) (jsonrpc.Message, error) {
	for {
		l, err := receive(ctx, s, s.lines)
		if err != nil {
			return nil, err
		}
		if l.err == nil && len(l.data) == 0 {
			continue
		}
		message, err := jsonrpc.DecodeMessage(l.data)
		if err == nil && json.Valid(l.data) {
			return message, nil
		}
		// Neither an error nor the end may overtake the call in progress.
		if _, err := receive(ctx, s, s.idle); err != nil {
			return nil, err
		}
		s.idle <- struct{}{}
		if err := s.refuse(l); err != nil {
			return nil, err
		}
	}
}

// refuse answers a line that is no message, or returns the error that ended the input.
func (s *stream) refuse(l line) error {
	code, message := jsonrpc.CodeInvalidRequest, "the line is not a JSON-RPC 2.0 message"
	switch {
	case errors.Is(l.err, errLongLine):
		message = l.err.Error()
	case l.err != nil:
		return l.err
	case !json.Valid(l.data):
		code, message = jsonrpc.CodeParseError, "the line is not valid JSON"
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	_, err := fmt.Fprintf(s.out, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`+"\n", code, message)
	return err
}

func (s *stream) Write(_ context.Context, message jsonrpc.Message) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if response, ok := message.(*jsonrpc.Response); ok && s.current != nil && response.ID == s.current.ID {
		call := s.current
		s.current = nil
		defer func() { s.idle <- struct{}{} }()
		if s.implicit {
			return nil
		}
		// The SDK leaves out an isError that is false; clients of context-kit's server read it.
		if call.Method == "tools/call" && response.Error == nil && !gjson.GetBytes(response.Result, "isError").Exists() {
			message = &jsonrpc.Response{ID: response.ID, Result: append([]byte(`{"isError":false,`), response.Result[1:]...)}
		}
	}
	data, err := jsonrpc.EncodeMessage(message)
	if err == nil {
		_, err = s.out.Write(append(data, '\n'))
	}
	return err
}
