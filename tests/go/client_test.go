package contract

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/proto"

	"taud/sdk/api"
)

// loaded is a plugin process under the real go-plugin client, which the Go Tau is built on.
type loaded struct {
	plugin.NetRPCUnsupportedPlugin
	api.ExtensionServiceClient
	protoPackage string
	command      *exec.Cmd
	client       *plugin.Client
	broker       *plugin.GRPCBroker
	conn         *grpc.ClientConn
	host         recordingHost
}

type launch struct {
	protocol     uint
	protoPackage string
	program      string // In the build folder.
	args         []string
	answers      map[string]proto.Message // The host's, by method.
}

// load starts a plugin, and calls Init on it.
func load(t *testing.T, l launch) *loaded {
	path := filepath.Join(cmp.Or(os.Getenv("TAU_BUILD_DIR"), "../../build"), l.program)
	p := &loaded{protoPackage: l.protoPackage, command: exec.Command(path, l.args...), host: recordingHost{answers: l.answers}}
	p.ExtensionServiceClient = api.NewExtensionServiceClient(p)
	p.client = plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig:  plugin.HandshakeConfig{ProtocolVersion: l.protocol, MagicCookieKey: "TAU_PLUGIN", MagicCookieValue: "tau"},
		Plugins:          plugin.PluginSet{"extension": p},
		Cmd:              p.command,
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		Logger:           hclog.NewNullLogger(),
	})
	t.Cleanup(p.client.Kill)
	session, err := p.client.Client()
	check(t, err)
	check(t, session.Ping())
	_, err = session.Dispense("extension")
	check(t, err)

	id := p.broker.NextId()
	go p.broker.AcceptAndServe(id, func(options []grpc.ServerOption) *grpc.Server {
		server := grpc.NewServer(append(options, grpc.UnaryInterceptor(p.host.answer))...)
		service := api.HostService_ServiceDesc
		service.ServiceName = l.protoPackage + ".HostService"
		server.RegisterService(&service, api.UnimplementedHostServiceServer{})
		return server
	})
	_, err = p.Init(t.Context(), &api.InitRequest{HostBrokerId: id, PluginName: "loaded"})
	check(t, err)
	return p
}

func (p *loaded) GRPCServer(*plugin.GRPCBroker, *grpc.Server) error { return errors.ErrUnsupported }

func (p *loaded) GRPCClient(_ context.Context, broker *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	p.broker, p.conn = broker, conn
	return p, nil
}

// Invoke moves a call of the generated client to the plugin's package.
func (p *loaded) Invoke(ctx context.Context, method string, request, reply any, options ...grpc.CallOption) error {
	return p.conn.Invoke(ctx, strings.Replace(method, "tau.plugin.v1", p.protoPackage, 1), request, reply, options...)
}

func (p *loaded) NewStream(context.Context, *grpc.StreamDesc, string, ...grpc.CallOption) (grpc.ClientStream, error) {
	return nil, errors.ErrUnsupported
}

// run runs a command as the call "call-7".
func (p *loaded) run(t *testing.T, name, args string) *api.RunCommandResponse {
	t.Helper()
	ctx := metadata.AppendToOutgoingContext(t.Context(), "tau-call-id", "call-7")
	reply, err := p.RunCommand(ctx, &api.RunCommandRequest{Name: name, Args: args})
	check(t, err)
	return reply
}

// recordingHost keeps each request, and gives the answers that a test has set.
type recordingHost struct {
	mu       sync.Mutex
	requests []proto.Message
	callIDs  []string
	answers  map[string]proto.Message
}

func (h *recordingHost) answer(ctx context.Context, request any, info *grpc.UnaryServerInfo, _ grpc.UnaryHandler) (any, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.requests = append(h.requests, request.(proto.Message))
	h.callIDs = metadata.ValueFromIncomingContext(ctx, "tau-call-id")
	if answer, ok := h.answers[filepath.Base(info.FullMethod)]; ok {
		return answer, nil
	}
	return &api.LogResponse{}, nil // On the wire, every empty message is the same.
}

func (h *recordingHost) lastCallID() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return strings.Join(h.callIDs, ",")
}

// last returns the latest request of a type.
func last[T proto.Message](t *testing.T, h *recordingHost) (found T) {
	t.Helper()
	h.mu.Lock()
	defer h.mu.Unlock()
	for i := len(h.requests) - 1; i >= 0; i-- {
		if request, ok := h.requests[i].(T); ok {
			return request
		}
	}
	t.Fatalf("the host got no %T", found)
	return found
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func expectText(t *testing.T, got, part string) {
	t.Helper()
	if !strings.Contains(got, part) {
		t.Errorf("%q is not in %q", part, got)
	}
}
