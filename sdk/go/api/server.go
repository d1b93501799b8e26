package api

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
)

// extensionServer serves an Extension as ExtensionService.
type extensionServer struct {
	UnimplementedExtensionServiceServer
	extension Extension
	broker    *plugin.GRPCBroker
}

func (s *extensionServer) GetMetadata(context.Context, *GetMetadataRequest) (*GetMetadataResponse, error) {
	reply := &GetMetadataResponse{}
	reply.Name, reply.Commands = s.extension.Metadata()
	if documented, ok := s.extension.(Documented); ok {
		reply.Docs = documented.Docs()
	}
	return reply, nil
}

func (s *extensionServer) GetCapabilities(context.Context, *GetCapabilitiesRequest) (*GetCapabilitiesResponse, error) {
	var capabilities []string
	if capable, ok := s.extension.(Capable); ok {
		capabilities = capable.Capabilities()
	} else {
		capabilities = []string{CapabilityCommands, CapabilityTools, CapabilityEvents}
	}
	if _, ok := s.extension.(InputHook); ok {
		capabilities = withInputHook(capabilities)
	}
	return &GetCapabilitiesResponse{Capabilities: capabilities}, nil
}

func (s *extensionServer) Init(_ context.Context, request *InitRequest) (*InitResponse, error) {
	if aware, ok := s.extension.(HostAware); ok {
		conn, err := s.broker.DialWithOptions(request.HostBrokerId, grpc.WithUnaryInterceptor(echoCallID))
		if err != nil {
			return nil, fmt.Errorf("connect to the host: %w", err)
		}
		aware.SetHost(remoteHost{NewHostServiceClient(conn), NewAgentHostServiceClient(conn), request.PluginName})
	}
	return &InitResponse{}, nil
}

func (s *extensionServer) GetTools(ctx context.Context, _ *GetToolsRequest) (*GetToolsResponse, error) {
	tools, err := s.extension.Tools(ctx)
	return &GetToolsResponse{Tools: tools}, err
}

func (s *extensionServer) ExecuteTool(ctx context.Context, request *ExecuteToolRequest) (*ExecuteToolResponse, error) {
	content, isError, err := s.extension.ExecuteTool(ctx, request.ToolName, request.Arguments)
	return &ExecuteToolResponse{Content: validText(content), IsError: isError}, err
}

func (s *extensionServer) RunCommand(ctx context.Context, request *RunCommandRequest) (*RunCommandResponse, error) {
	output, view, err := s.extension.RunCommand(ctx, request.Name, request.Args)
	return &RunCommandResponse{Output: validText(output), View: view}, err
}

func (s *extensionServer) Reload(ctx context.Context, _ *ReloadRequest) (*ReloadResponse, error) {
	diagnostics, commands, err := s.extension.Reload(ctx)
	return &ReloadResponse{Diagnostics: diagnostics, Commands: commands}, err
}

func (s *extensionServer) DispatchEvent(ctx context.Context, request *DispatchEventRequest) (*DispatchEventResponse, error) {
	response := s.extension.DispatchEvent(ctx, request.Event, request.SessionId, request.Payload)
	return &DispatchEventResponse{Response: response}, nil
}

// validText keeps a stray byte, as from a file or a program's output, from failing a whole reply.
func validText(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }
