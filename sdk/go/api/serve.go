package api

import (
	"context"
	"log"
	"os"
	"runtime/debug"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// MaxRequestSize is the largest request that a plugin run by [Serve] accepts.
const MaxRequestSize = 256 << 20

// Serve runs the plugin until the host stops it. Unlike a plugin on plugin.DefaultGRPCServer, it
// accepts requests over 4 MiB, and a panic in a method fails that call alone.
func Serve(extension Extension) {
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: plugin.HandshakeConfig{
			ProtocolVersion:  2,
			MagicCookieKey:   "TAU_PLUGIN",
			MagicCookieValue: "tau",
		},
		Plugins: plugin.PluginSet{"extension": &ExtensionPlugin{Impl: extension}},
		GRPCServer: func(options []grpc.ServerOption) *grpc.Server {
			options = append(options, grpc.MaxRecvMsgSize(MaxRequestSize), grpc.UnaryInterceptor(recoverPanic))
			return grpc.NewServer(options...)
		},
		Logger: hclog.New(&hclog.LoggerOptions{Level: hclog.Info, Output: os.Stderr, JSONFormat: true}),
	})
}

func recoverPanic(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (reply any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			log.Printf("panic: %v\n%s", cause, debug.Stack())
			err = status.Errorf(codes.Unknown, "panic: %v", cause)
		}
	}()
	return handle(ctx, request)
}

// ExtensionPlugin puts an [Extension] in a go-plugin plugin set, under the key "extension", for a
// program that calls plugin.Serve itself.
type ExtensionPlugin struct {
	plugin.NetRPCUnsupportedPlugin
	Impl Extension
}

// GRPCServer implements plugin.GRPCPlugin.
func (p *ExtensionPlugin) GRPCServer(broker *plugin.GRPCBroker, server *grpc.Server) error {
	RegisterExtensionServiceServer(server, &extensionServer{extension: p.Impl, broker: broker})
	if hook, ok := p.Impl.(InputHook); ok {
		RegisterAgentExtensionServiceServer(server, &inputServer{extension: p.Impl, hook: hook})
	}
	return nil
}

// GRPCClient implements plugin.GRPCPlugin. It dispenses an [ExtensionServiceClient].
func (p *ExtensionPlugin) GRPCClient(_ context.Context, _ *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return NewExtensionServiceClient(conn), nil
}
