package api

import (
	"context"
	"slices"
	"strings"
)

// InputHook is an Extension that sees each prompt before a turn starts from it. Registered slash
// commands do not pass it. The Go Tau never calls it.
type InputHook interface {
	HandleInput(ctx context.Context, sessionID string, input Input) InputVerdict
}

// Input is a prompt, as the plugins earlier in the load order left it.
type Input struct {
	Text string
	// Source is "interactive", or "extension" for a message that a plugin sent.
	Source string
	// Delivery is "steer" or "follow_up" while a turn is running, and otherwise empty.
	Delivery string
}

// InputVerdict says what becomes of a prompt. The zero value leaves it alone.
type InputVerdict struct {
	// Text replaces the prompt, unless it is empty.
	Text string
	// Handled means that no turn starts, and the user is shown Message.
	Handled bool
	Message string
}

const eventInput = "input"

// withInputHook adds what the hook needs. Naming one event ends the delivery of the others, so a
// plugin that wanted them all must now name them all.
func withInputHook(declared []string) []string {
	capabilities := append(slices.Clone(declared), "agent", CapabilityEvent(eventInput))
	namesEvent := func(capability string) bool { return strings.HasPrefix(capability, CapabilityEvent("")) }
	if slices.Contains(declared, CapabilityEvents) && !slices.ContainsFunc(declared, namesEvent) {
		for _, event := range allEvents {
			capabilities = append(capabilities, CapabilityEvent(event))
		}
	}
	return capabilities
}

// inputServer serves the one method of AgentExtensionService that carries the input hook. taud then
// sends every event through it.
type inputServer struct {
	UnimplementedAgentExtensionServiceServer
	extension Extension
	hook      InputHook
}

func (s *inputServer) HandleEvent(ctx context.Context, request *HandleEventRequest) (*HandleEventResponse, error) {
	if request.Event != eventInput {
		response := s.extension.DispatchEvent(ctx, request.Event, request.SessionId, request.Payload)
		return &HandleEventResponse{Response: response}, nil
	}
	detail := request.GetDetail()
	verdict := s.hook.HandleInput(ctx, request.SessionId,
		Input{Text: detail.GetText(), Source: detail.GetSource(), Delivery: detail.GetStreamingBehavior()})
	reply := &HandleEventResponse{InputHandled: verdict.Handled, InputMessage: verdict.Message}
	if verdict.Text != "" {
		reply.InputText = &verdict.Text
	}
	return reply, nil
}
