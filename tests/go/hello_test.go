package contract

import (
	"fmt"
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"

	"taud/sdk/api"
)

// loadHello loads the C++ plugin as a Go Tau of protocol 1 does.
func loadHello(t *testing.T, answers map[string]proto.Message) *loaded {
	return load(t, launch{protocol: 1, protoPackage: "proto", program: "bin/tau-plugin-hello", answers: answers})
}

func TestHelloDescribesItselfAndRunsItsTool(t *testing.T) {
	p := loadHello(t, map[string]proto.Message{"GetConfig": &api.GetConfigResponse{Value: `{"greeting":"Ahoy"}`, Found: true}})
	metadata, err := p.GetMetadata(t.Context(), &api.GetMetadataRequest{})
	check(t, err)
	expect(t, "name", metadata.Name, "hello")
	expect(t, "command", metadata.Commands[0].Name, "hello")
	expectText(t, metadata.Docs, "/hello")

	declared, err := p.GetCapabilities(t.Context(), &api.GetCapabilitiesRequest{})
	check(t, err)
	for _, capability := range []string{"commands", "tools", "events", "views"} {
		expect(t, capability, slices.Contains(declared.Capabilities, capability), true)
	}

	tools, err := p.GetTools(t.Context(), &api.GetToolsRequest{})
	check(t, err)
	expect(t, "tool", tools.Tools[0].Name, "hello_greet")
	result, err := p.ExecuteTool(t.Context(), &api.ExecuteToolRequest{ToolName: "hello_greet", Arguments: `{"name":"Go"}`})
	check(t, err)
	expect(t, "result, with the host's config", result.Content, "Ahoy, Go!")
	expect(t, "output", p.run(t, "hello", "you").Output, "Ahoy, you!")
	_, err = p.Reload(t.Context(), &api.ReloadRequest{})
	check(t, err)
}

func TestHelloCallsTheHost(t *testing.T) {
	p := loadHello(t, map[string]proto.Message{"Input": &api.InputResponse{Value: "typed"}})
	expect(t, "output", p.run(t, "hello ask", "").Output, "Hello, typed!")
	expect(t, "call id", p.host.lastCallID(), "call-7")

	p.run(t, "hello watch", "")
	opened := last[*api.RenderViewRequest](t, &p.host).View
	expect(t, "running, in protocol 1's numbering", opened.Widgets[0].GetStatus().State, 0)
	_, err := p.DispatchEvent(t.Context(), &api.DispatchEventRequest{Event: "turn_end"})
	check(t, err)
	expect(t, "the event changed the panel", proto.Equal(last[*api.RenderViewRequest](t, &p.host).View, opened), false)
	p.run(t, "hello close", "")
	expect(t, "closed view", last[*api.CloseViewRequest](t, &p.host).ViewId, opened.Id)
}

func TestHelloNumbersStatesAsProtocolOneDoes(t *testing.T) {
	states := map[string]int{}
	for _, widget := range loadHello(t, nil).run(t, "hello panel", "").View.Widgets {
		for _, each := range append(widget.GetStack().GetChildren(), widget) {
			if status := each.GetStatus(); status != nil {
				states[status.Label] = int(status.State)
			}
		}
	}
	expect(t, "states", fmt.Sprint(states), "map[Failed:2 Idle:3 Passed:1 Running:0]")
}

func TestHelloExitsWhenAsked(t *testing.T) {
	p := loadHello(t, nil)
	p.client.Kill() // It asks first, and kills only a plugin that stays.
	expect(t, "outcome", p.command.ProcessState.String(), "exit status 0")
}
