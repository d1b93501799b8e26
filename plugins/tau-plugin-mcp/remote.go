package main

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// refusalKey is the context key of an *atomic.Bool, which is set if the server refuses the session of
// a request made with that context, and so does not act on it. An error could not carry this: when
// the SDK's listening stream is refused first, the call gets that stream's error in place of its own.
type refusalKey struct{}

// remote is a server over HTTP.
type remote struct {
	mcp.Transport
	endpoint *url.URL
	headers  http.Header
	life     context.Context // Ends every request.
	end      context.CancelFunc
}

func newRemote(config serverConfig) (*remote, error) {
	var expand expander
	endpoint, err := url.Parse(expand.word(config.URL))
	r := &remote{endpoint: endpoint, headers: http.Header{}}
	for name, value := range config.Headers {
		r.headers.Set(name, expand.value(value.text))
	}
	if expand.err != nil {
		return nil, expand.err
	}
	if err != nil || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return nil, errors.New("its url is not of the form http://HOST/PATH or https://HOST/PATH")
	}
	r.life, r.end = context.WithCancel(context.Background())
	client := &http.Client{Transport: r}
	if strings.EqualFold(config.Type, "sse") {
		r.Transport = &mcp.SSEClientTransport{Endpoint: endpoint.String(), HTTPClient: client}
	} else {
		r.Transport = &mcp.StreamableClientTransport{Endpoint: endpoint.String(), HTTPClient: client, MaxRetries: 2}
	}
	return r, nil
}

// RoundTrip adds the configured headers, unless a redirect has led to another origin.
func (r *remote) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancel(request.Context())
	forget := context.AfterFunc(r.life, cancel)
	context.AfterFunc(ctx, func() { forget() })
	request = request.Clone(ctx)
	if request.URL.Scheme == r.endpoint.Scheme && request.URL.Host == r.endpoint.Host {
		for name, values := range r.headers {
			request.Header[name] = values
		}
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	// For a session that it has forgotten, a server should answer 404, and many answer 400.
	if err == nil && request.Method == http.MethodPost && request.Header.Get("Mcp-Session-Id") != "" &&
		(response.StatusCode == http.StatusNotFound || response.StatusCode == http.StatusBadRequest) {
		response.Body.Close()
		if refused, ok := ctx.Value(refusalKey{}).(*atomic.Bool); ok {
			refused.Store(true)
		}
		return nil, errors.New("the server refused the session")
	}
	return response, err
}

func (r *remote) String() string { return r.endpoint.Scheme + "://" + r.endpoint.Host }

// explain drops the rest of the URL, which may hold a key.
func (r *remote) explain(err error) error {
	text := err.Error()
	if uri := r.endpoint.RequestURI(); uri != "/" {
		text = strings.ReplaceAll(text, r.endpoint.Host+uri, r.endpoint.Host)
	}
	return errors.New(text)
}

func (r *remote) close() { r.end() }
