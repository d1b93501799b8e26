package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// closeGrace is the time for each stage of closing. taud allows the whole plugin two seconds.
const closeGrace = 500 * time.Millisecond

// transport is a way to one server, good for one connection.
type transport interface {
	mcp.Transport
	// String says where the server is, without secrets.
	String() string
	// explain adds to an error what is known of its cause.
	explain(err error) error
	// close frees whatever the connection holds, in bounded time. It may be called again.
	close()
}

// link is an open MCP session.
type link struct {
	transport transport
	session   *mcp.ClientSession
	lost      chan struct{} // Closed when the session has ended.
	cause     error         // Why, once it has.
}

// connect opens a session. It gives up when life ends.
func connect(life context.Context, name string, config serverConfig, toolsChanged func(*mcp.ClientSession)) (l *link, err error) {
	l = &link{lost: make(chan struct{})}
	if config.URL != "" {
		l.transport, err = newRemote(config)
	} else {
		l.transport, err = startProcess(name, config)
	}
	if err != nil {
		return nil, err
	}
	var connected atomic.Bool // Until then a change is no news, since the tools are yet to be read.
	client := mcp.NewClient(&mcp.Implementation{Name: "tau-plugin-mcp", Version: "1"}, &mcp.ClientOptions{
		Capabilities: &mcp.ClientCapabilities{},
		ToolListChangedHandler: func(_ context.Context, request *mcp.ToolListChangedRequest) {
			if connected.Load() {
				go toolsChanged(request.Session)
			}
		},
	})
	// Not a deadline, since the SSE transport keeps its stream on this context.
	ctx, abandon := context.WithCancelCause(life)
	timer := time.AfterFunc(connectTimeout, func() { abandon(fmt.Errorf("no answer in %v", connectTimeout)) })
	defer timer.Stop()
	if l.session, err = client.Connect(ctx, l.transport, nil); err != nil {
		defer l.transport.close()
		return nil, l.transport.explain(cmp.Or(context.Cause(ctx), err))
	}
	connected.Store(true)
	go func() {
		l.cause = cmp.Or(l.session.Wait(), errors.New("the server closed the connection"))
		close(l.lost)
	}()
	return l, nil
}

// wait closes the link when the server or life ends it, and returns why.
func (l *link) wait(life context.Context) error {
	defer l.close()
	select {
	case <-l.lost:
		return l.transport.explain(l.cause)
	case <-life.Done():
		return life.Err()
	}
}

// close gives the session only a moment to take its leave, since that waits for the calls in
// flight, which a hung server never answers.
func (l *link) close() {
	go l.session.Close()
	select {
	case <-l.lost:
	case <-time.After(closeGrace):
	}
	l.transport.close()
}
