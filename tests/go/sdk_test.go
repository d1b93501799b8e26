package contract

import (
	"fmt"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"taud/sdk/api"
)

func loadStock(t *testing.T, answers map[string]proto.Message) *loaded {
	return load(t, launch{1, "tau.plugin.v1", "tests/tau-sdk-fixture", []string{"stock"}, answers})
}

func loadServed(t *testing.T) *loaded {
	return load(t, launch{protocol: 2, protoPackage: "tau.plugin.v1", program: "tests/tau-sdk-fixture"})
}

func TestAPluginInTheGoTausStyleLoads(t *testing.T) {
	p := loadStock(t, nil)
	metadata, err := p.GetMetadata(t.Context(), &api.GetMetadataRequest{})
	check(t, err)
	expect(t, "name", metadata.Name, "sdk")
	expect(t, "docs", metadata.Docs, "# SDK fixture")
	declared, err := p.GetCapabilities(t.Context(), &api.GetCapabilitiesRequest{})
	check(t, err)
	expect(t, "capabilities", strings.Join(declared.Capabilities, " "), "commands tools events")

	widgets := p.run(t, "sdk", "").View.Widgets
	expect(t, "running, in the package's numbering", widgets[0].GetStatus().State, 1)
	expect(t, "horizontal", widgets[1].GetStack().Direction, 1)

	reply, err := p.DispatchEvent(t.Context(), &api.DispatchEventRequest{Event: "context"})
	check(t, err)
	expect(t, "message", reply.Response.InjectMessages[0], `{"role":"user","content":"injected"}`)
}

func TestHostMethodsSendTheirArgumentsAndTheCallID(t *testing.T) {
	p := loadStock(t, map[string]proto.Message{
		"GetConfig":          &api.GetConfigResponse{Value: "7", Found: true},
		"GetAvailableModels": &api.GetAvailableModelsResponse{Models: []string{"a", "b"}},
		"Confirm":            &api.ConfirmResponse{Confirmed: true},
		"Input":              &api.InputResponse{Value: "typed"},
	})
	entry := &api.LogEntry{Level: "info", Message: "line", Fields: map[string]string{"k": "v"}}
	for _, c := range []struct {
		method, output string
		request        proto.Message
	}{
		{"GetConfig", "[7 true <nil>]", &api.GetConfigRequest{PluginName: "loaded", Key: "key"}},
		{"SetConfig", "[<nil>]", &api.SetConfigRequest{PluginName: "loaded", Key: "key", Value: "value"}},
		{"GetAvailableModels", "[[a b] <nil>]", &api.GetAvailableModelsRequest{}},
		{"Notify", "[<nil>]", &api.NotifyRequest{Level: "warn", Message: "note"}},
		{"Log", "[<nil>]", &api.LogRequest{Entry: entry}},
		{"Confirm", "[true <nil>]", &api.ConfirmRequest{Title: "title", Description: "description"}},
		{"Input", "[typed <nil>]", &api.InputRequest{Title: "title", Placeholder: "placeholder"}},
		{"RenderView", "[<nil>]", &api.RenderViewRequest{PluginName: "loaded", View: p.run(t, "sdk", "").View}},
		{"CloseView", "[<nil>]", &api.CloseViewRequest{PluginName: "loaded", ViewId: "v"}},
	} {
		expect(t, c.method, p.run(t, "sdk", c.method).Output, c.output)
		expect(t, c.method+"'s call id", p.host.lastCallID(), "call-7")
		if got := last[proto.Message](t, &p.host); !proto.Equal(got, c.request) {
			t.Errorf("%s sent %v", c.method, got)
		}
	}
}

func TestACanceledDialogIsAnError(t *testing.T) {
	p := loadStock(t, map[string]proto.Message{
		"Confirm": &api.ConfirmResponse{Confirmed: true, Canceled: true},
		"Input":   &api.InputResponse{Canceled: true},
	})
	expect(t, "Confirm", p.run(t, "sdk", "Confirm").Output, fmt.Sprint([]any{false, api.ErrPromptCanceled}))
	expectText(t, p.run(t, "sdk", "Input").Output, api.ErrPromptCanceled.Error())
}

func TestOnlyServeAcceptsLargeRequests(t *testing.T) {
	request := &api.ExecuteToolRequest{Arguments: strings.Repeat("x", 5<<20)}
	_, err := loadStock(t, nil).ExecuteTool(t.Context(), request)
	expect(t, "stock", status.Code(err), codes.ResourceExhausted)
	reply, err := loadServed(t).ExecuteTool(t.Context(), request)
	check(t, err)
	expect(t, "bytes received", reply.Content, fmt.Sprint(5<<20))
}

func TestServeSurvivesAPanicAndStrayBytes(t *testing.T) {
	p := loadServed(t)
	_, err := p.ExecuteTool(t.Context(), &api.ExecuteToolRequest{ToolName: "panic"})
	expect(t, "error", status.Convert(err).Message(), "panic: on request")
	reply, err := p.ExecuteTool(t.Context(), &api.ExecuteToolRequest{ToolName: "binary"})
	check(t, err)
	expect(t, "content", reply.Content, "a\uFFFDb")
}
