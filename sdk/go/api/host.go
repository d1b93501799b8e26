package api

import (
	"context"
	"errors"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
)

// ErrPromptCanceled means that a dialog got no answer: the user dismissed it, or nobody was there.
var ErrPromptCanceled = errors.New("the dialog was canceled")

// Host is the plugin's way back into taud. It is safe for concurrent use.
//
// Pass it the context of the call being served: that tells taud which session a dialog or a
// notification belongs to.
type Host interface {
	// GetConfig returns what SetConfig stored under the key, else the key's value in the plugin's
	// block of config.yaml, as JSON. The empty key is the whole block.
	GetConfig(ctx context.Context, key string) (value string, found bool, err error)
	// SetConfig stores a value. It is on disk when the call returns.
	SetConfig(ctx context.Context, key, value string) error
	// GetSessionState returns a chat.ChatSessionState as JSON. The empty id is the active session.
	GetSessionState(ctx context.Context, sessionID string) (stateJSON string, found bool, err error)
	GetAvailableModels(ctx context.Context) ([]string, error)
	// Notify shows a message at the level "info", "warn" or "error".
	Notify(ctx context.Context, level, message string) error
	// Log writes to tau.log.
	Log(ctx context.Context, level, message string, fields map[string]string) error
	// Confirm asks a yes-or-no question. The wait does not count against the call's timeout.
	Confirm(ctx context.Context, title, description string) (bool, error)
	// Input asks for a line of text, likewise.
	Input(ctx context.Context, title, placeholder string) (string, error)
	// RenderView opens a panel, or replaces the one with the same id. It needs CapabilityViews.
	RenderView(ctx context.Context, view *View) error
	CloseView(ctx context.Context, viewID string) error
}

// Refresher is implemented by every Host that the SDK hands out. The Go Tau fails the call.
type Refresher interface {
	// Refresh makes taud read the plugin's commands and tools again, before it returns.
	Refresh(ctx context.Context) error
}

const callIDKey = "tau-call-id"

// echoCallID sends back the id of the call whose context this is.
func echoCallID(ctx context.Context, method string, request, reply any, conn *grpc.ClientConn,
	invoke grpc.UnaryInvoker, options ...grpc.CallOption,
) error {
	for _, id := range metadata.ValueFromIncomingContext(ctx, callIDKey) {
		ctx = metadata.AppendToOutgoingContext(ctx, callIDKey, id)
	}
	return invoke(ctx, method, request, reply, conn, options...)
}

type remoteHost struct {
	service HostServiceClient
	agent   AgentHostServiceClient
	plugin  string
}

func (h remoteHost) GetConfig(ctx context.Context, key string) (string, bool, error) {
	reply, err := h.service.GetConfig(ctx, &GetConfigRequest{PluginName: h.plugin, Key: key})
	return reply.GetValue(), reply.GetFound(), err
}

func (h remoteHost) SetConfig(ctx context.Context, key, value string) error {
	_, err := h.service.SetConfig(ctx, &SetConfigRequest{PluginName: h.plugin, Key: key, Value: value})
	return err
}

func (h remoteHost) GetSessionState(ctx context.Context, sessionID string) (string, bool, error) {
	reply, err := h.service.GetSessionState(ctx, &GetSessionStateRequest{SessionId: sessionID})
	return reply.GetStateJson(), reply.GetFound(), err
}

func (h remoteHost) GetAvailableModels(ctx context.Context) ([]string, error) {
	reply, err := h.service.GetAvailableModels(ctx, &GetAvailableModelsRequest{})
	return reply.GetModels(), err
}

func (h remoteHost) Notify(ctx context.Context, level, message string) error {
	_, err := h.service.Notify(ctx, &NotifyRequest{Level: level, Message: message})
	return err
}

func (h remoteHost) Log(ctx context.Context, level, message string, fields map[string]string) error {
	_, err := h.service.Log(ctx, &LogRequest{Entry: &LogEntry{Level: level, Message: message, Fields: fields}})
	return err
}

func (h remoteHost) Confirm(ctx context.Context, title, description string) (bool, error) {
	reply, err := h.service.Confirm(ctx, &ConfirmRequest{Title: title, Description: description})
	if reply.GetCanceled() {
		return false, ErrPromptCanceled
	}
	return reply.GetConfirmed(), err
}

func (h remoteHost) Input(ctx context.Context, title, placeholder string) (string, error) {
	reply, err := h.service.Input(ctx, &InputRequest{Title: title, Placeholder: placeholder})
	if reply.GetCanceled() {
		return "", ErrPromptCanceled
	}
	return reply.GetValue(), err
}

func (h remoteHost) RenderView(ctx context.Context, view *View) error {
	_, err := h.service.RenderView(ctx, &RenderViewRequest{PluginName: h.plugin, View: view})
	return err
}

func (h remoteHost) CloseView(ctx context.Context, viewID string) error {
	_, err := h.service.CloseView(ctx, &CloseViewRequest{PluginName: h.plugin, ViewId: viewID})
	return err
}

func (h remoteHost) Refresh(ctx context.Context) error {
	_, err := h.agent.Refresh(ctx, &RefreshRequest{})
	return err
}
