package main

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	connectTimeout = 2 * time.Minute // npx and uvx may download the server first.
	firstRetry     = time.Second
	maxRetries     = 5
	// A connection that lasted this long ends a run of failures.
	stableAfter = time.Minute
)

// server is one configured MCP server, through all its connections. It is safe for concurrent use.
//
// A lost connection is made again with back-off, up to maxRetries times in a row; a call tries at
// once in any case. The tools stay listed meanwhile, so the model's view does not change.
type server struct {
	name         string
	config       serverConfig
	toolsChanged chan<- struct{}

	listing sync.Mutex // Keeps an older tool list from replacing a newer one.

	mu       sync.Mutex
	current  *attempt // Nil while disconnected.
	tools    []*mcp.Tool
	err      error // Why the last connection ended, until the next is made.
	failures int
	closed   bool
}

// attempt is a connection that is being made, or has been.
type attempt struct {
	settled chan struct{} // Once closed, link or err is set.
	link    *link
	err     error
	end     context.CancelFunc
	ended   chan struct{} // Closed when nothing of the connection is left.
}

// connection returns the live connection, and makes one if need be.
func (s *server) connection(ctx context.Context) (*attempt, error) {
	s.mu.Lock()
	if s.closed {
		s.mu.Unlock()
		return nil, errors.New("the plugin is stopping")
	}
	if s.current == nil {
		life, end := context.WithCancel(context.Background())
		s.current = &attempt{settled: make(chan struct{}), ended: make(chan struct{}), end: end}
		go s.run(life, s.current)
	}
	a := s.current
	s.mu.Unlock()
	select {
	case <-a.settled:
		return a, a.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// run sees one connection through its life.
func (s *server) run(life context.Context, a *attempt) {
	defer close(a.ended)
	defer a.end()
	if a.link, a.err = s.open(life); a.err != nil {
		s.lose(life, a, a.err, 0)
		close(a.settled)
		return
	}
	close(a.settled)
	since := time.Now()
	err := a.link.wait(life)
	s.lose(life, a, err, time.Since(since))
}

func (s *server) open(life context.Context) (*link, error) {
	l, err := connect(life, s.name, s.config, func(session *mcp.ClientSession) {
		if err := s.readTools(life, session); err != nil && life.Err() == nil {
			log.Printf("[WARN] %s: cannot read its changed tools: %v", s.name, err)
		}
	})
	if err != nil {
		return nil, err
	}
	if err := s.readTools(life, l.session); err != nil {
		defer l.close()
		return nil, l.transport.explain(err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.err = nil
	return l, nil
}

func (s *server) readTools(life context.Context, session *mcp.ClientSession) error {
	ctx, cancel := context.WithTimeout(life, connectTimeout)
	defer cancel()
	s.listing.Lock()
	defer s.listing.Unlock()
	var tools []*mcp.Tool
	if offers := session.InitializeResult().Capabilities; offers != nil && offers.Tools != nil {
		for tool, err := range session.Tools(ctx, nil) {
			if err != nil {
				return err
			}
			if len(s.config.Tools) == 0 || slices.Contains(s.config.Tools, tool.Name) {
				tools = append(tools, tool)
			}
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !reflect.DeepEqual(tools, s.tools) {
		s.tools = tools
		select {
		case s.toolsChanged <- struct{}{}:
		default: // A change is already waiting to be published.
		}
	}
	return nil
}

// lose records the end of a connection, and plans the next unless the end was asked for.
func (s *server) lose(life context.Context, a *attempt, err error, lasted time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current == a {
		s.current = nil
	}
	if life.Err() != nil {
		return
	}
	log.Printf("[WARN] %s: %v", s.name, err)
	s.err = err
	if lasted >= stableAfter {
		s.failures = 0
	}
	if s.failures < maxRetries {
		time.AfterFunc(firstRetry<<s.failures, func() { _, _ = s.connection(context.Background()) })
	}
	s.failures++
}

// call runs a tool. It turns to a new connection only if the server cannot have run it on the old.
func (s *server) call(ctx context.Context, tool, arguments string) (*mcp.CallToolResult, error) {
	var refused atomic.Bool
	ctx = context.WithValue(ctx, refusalKey{}, &refused)
	for retried := false; ; retried = true {
		a, err := s.connection(ctx)
		if err != nil {
			return nil, err
		}
		result, err := a.link.session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
		if err == nil {
			return result, nil
		}
		if retried || !refused.Load() && !neverSent(err) {
			return nil, a.link.transport.explain(err)
		}
		a.stop()
	}
}

// neverSent tells whether the SDK turned a call away, as it does from the moment that a connection
// fails, which is before its session is seen to end. It reports a server's own error -32003 as
// ErrConnectionClosed too, and only the words tell the two apart.
func neverSent(err error) bool {
	return errors.Is(err, mcp.ErrConnectionClosed) && strings.Contains(err.Error(), `"tools/call": client is closing`)
}

// stop returns when the server has gone, so that its successor finds its locks and ports free.
func (a *attempt) stop() {
	if a != nil {
		a.end()
		<-a.ended
	}
}

// reconnect leaves its outcome in the status.
func (s *server) reconnect(ctx context.Context) {
	s.mu.Lock()
	a := s.current
	s.failures = 0
	s.mu.Unlock()
	a.stop()
	_, _ = s.connection(ctx)
}

func (s *server) close() {
	s.mu.Lock()
	a := s.current
	s.closed = true
	s.mu.Unlock()
	a.stop()
}

type status struct {
	state, detail string
	tools         []*mcp.Tool
	err           error
}

func (s *server) status() status {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := status{state: "connecting", tools: s.tools, err: s.err}
	if s.err != nil {
		now.detail = s.err.Error()
	}
	if s.current == nil {
		now.state = "failed"
		return now
	}
	select {
	case <-s.current.settled:
		now.state, now.detail = "ready", s.current.link.transport.String()
	default:
	}
	return now
}
