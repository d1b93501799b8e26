// Command tau-plugin-@NAME@ is a plugin for taud, with one tool and one hook.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"taud/sdk/api"
)

func main() { api.Serve(plugin{}) }

// The methods of plugin may be called concurrently. api.Base supplies those that it leaves out.
type plugin struct{ api.Base }

func (plugin) Metadata() (string, []*api.Command) { return "@NAME@", nil }

func (plugin) Capabilities() []string {
	return []string{api.CapabilityTools, api.CapabilityEvents, api.CapabilityEvent("before_tool_exec")}
}

func (plugin) Tools(context.Context) ([]*api.ToolDefinition, error) {
	return []*api.ToolDefinition{{
		Name:        "@TOOL@",
		Description: "Counts the words in a text.",
		InputSchema: `{"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}`,
	}}, nil
}

func (plugin) ExecuteTool(_ context.Context, _, arguments string) (string, bool, error) {
	var input struct{ Text string }
	if err := json.Unmarshal([]byte(arguments), &input); err != nil {
		return "", true, err
	}
	return fmt.Sprintf("%d words", len(strings.Fields(input.Text))), false, nil
}

func (plugin) DispatchEvent(_ context.Context, _, _ string, payload *api.EventPayload) *api.EventResponse {
	call := payload.GetBeforeToolExec()
	if call.GetToolName() == "shell" && strings.Contains(call.GetArguments(), "push --force") {
		return &api.EventResponse{BlockToolExecution: true, BlockReason: "no forced pushes"}
	}
	return nil
}
