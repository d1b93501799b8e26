// Package api is the Go SDK for taud plugins. A plugin implements [Extension], and any of the
// optional interfaces beside it, and passes itself to [Serve].
//
// The message types are generated from proto/tau/plugin/v1.
package api

import (
	"context"
	"errors"
)

// Extension is what every plugin implements. Its methods may be called concurrently.
type Extension interface {
	// Metadata names the plugin and its slash commands. It is called before SetHost and again after.
	Metadata() (name string, commands []*Command)
	// RunCommand runs a slash command. A declared subcommand is part of the name: "todo add".
	RunCommand(ctx context.Context, name, args string) (output string, view *View, err error)
	// Reload is called on the new process during a reload. No commands means no change.
	Reload(ctx context.Context) (diagnostics []*Diagnostic, commands []*Command, err error)
	// Tools lists what the model may call. It is read again after each of the plugin's commands.
	Tools(ctx context.Context) ([]*ToolDefinition, error)
	// ExecuteTool runs a tool on a JSON object. Both isError and err make a failed call.
	ExecuteTool(ctx context.Context, toolName, arguments string) (content string, isError bool, err error)
	// DispatchEvent handles an event. A nil response changes nothing.
	DispatchEvent(ctx context.Context, event string, sessionID string, payload *EventPayload) *EventResponse
}

// Capable is an Extension that says what it provides. Any other has commands, tools and events.
type Capable interface {
	Capabilities() []string
}

// Documented is an Extension with a Markdown page for the docs tool.
type Documented interface {
	Docs() string
}

// HostAware is an Extension that calls the host. SetHost is called once, before any command, tool
// or event, and may use the host at once.
type HostAware interface {
	SetHost(h Host)
}

// What a [Capable] plugin may declare.
const (
	CapabilityCommands    = "commands"
	CapabilityTools       = "tools"
	CapabilityEvents      = "events"
	CapabilityViews       = "views"
	CapabilityInteractive = "interactive"
	// CapabilityGuard makes taud block whatever the plugin should have judged and could not.
	CapabilityGuard = "guard"
)

// CapabilityEvent subscribes to one event. A plugin that declares any gets no others.
func CapabilityEvent(event string) string { return "events:" + event }

// Base does nothing for every method of [Extension] but Metadata. Embed it to write only the
// methods that the plugin needs.
type Base struct{}

func (Base) RunCommand(context.Context, string, string) (string, *View, error) {
	return "", nil, errors.New("this plugin has no commands")
}

func (Base) Reload(context.Context) ([]*Diagnostic, []*Command, error) { return nil, nil, nil }

func (Base) Tools(context.Context) ([]*ToolDefinition, error) { return nil, nil }

func (Base) ExecuteTool(context.Context, string, string) (string, bool, error) {
	return "", true, errors.New("this plugin has no tools")
}

func (Base) DispatchEvent(context.Context, string, string, *EventPayload) *EventResponse {
	return nil
}
