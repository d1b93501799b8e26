// Command tau-plugin-guard is a policy plugin: it denies tool calls or asks about them, redacts
// secrets from results, and adds to the system prompt. docs/guard.md describes its config.
package main

import (
	"context"
	"errors"
	"fmt"

	"taud/docs"
	"taud/plugins/internal/settings"
	"taud/sdk/api"
)

func main() { api.Serve(&guard{}) }

// guard is fixed once SetHost has run: a reload starts a new process.
type guard struct {
	api.Base
	host   api.Host
	policy *policy
	fault  error // Why there is no policy.
}

func (g *guard) Metadata() (string, []*api.Command) {
	return "guard", []*api.Command{{Name: "guard", Description: "Show the guard's policy", ExtensionName: "guard"}}
}

func (g *guard) Capabilities() []string {
	return []string{
		api.CapabilityGuard, api.CapabilityCommands, api.CapabilityEvents,
		api.CapabilityEvent(api.EventSessionStart), api.CapabilityEvent(api.EventContext),
		api.CapabilityEvent(api.EventBeforeToolExec), api.CapabilityEvent(api.EventAfterToolExec),
	}
}

func (g *guard) Docs() string { return docs.Guard }

func (g *guard) SetHost(host api.Host) {
	g.host = host
	var c config
	err := settings.Load(context.Background(), host, &c)
	if err == nil {
		g.policy, err = c.compile()
	}
	if err != nil {
		g.fault = fmt.Errorf("every tool is blocked because of a mistake under plugins.guard in config.yaml: "+
			"%w. Correct it and run `tauctl reload`", err)
	}
}

func (g *guard) Reload(context.Context) ([]*api.Diagnostic, []*api.Command, error) {
	return g.diagnostics(), nil, nil
}

func (g *guard) diagnostics() (all []*api.Diagnostic) {
	if g.fault != nil {
		return []*api.Diagnostic{{ExtensionName: "guard", Severity: "error", Message: g.fault.Error()}}
	}
	for _, warning := range g.policy.warnings {
		all = append(all, &api.Diagnostic{ExtensionName: "guard", Severity: "warn", Message: warning})
	}
	return all
}

func (g *guard) RunCommand(context.Context, string, string) (string, *api.View, error) {
	if g.fault != nil {
		return "", nil, g.fault
	}
	return g.policy.String(), nil, nil
}

func (g *guard) DispatchEvent(ctx context.Context, event, _ string, payload *api.EventPayload) *api.EventResponse {
	switch {
	case event == api.EventSessionStart:
		return &api.EventResponse{Diagnostics: g.diagnostics()}
	case event == api.EventBeforeToolExec:
		if err := g.judge(ctx, payload.GetBeforeToolExec()); err != nil {
			return &api.EventResponse{BlockToolExecution: true, BlockReason: err.Error()}
		}
	case event == api.EventAfterToolExec && g.fault != nil:
		// A call that began before the reload has a result that nothing can redact.
		return &api.EventResponse{ModifiedToolResult: g.fault.Error()}
	case event == api.EventAfterToolExec:
		if redacted, changed := g.policy.redactor.redact(payload.GetAfterToolExec().GetResult()); changed {
			return &api.EventResponse{ModifiedToolResult: redacted}
		}
	case event == api.EventContext && g.fault == nil:
		return &api.EventResponse{InjectSystemPrompt: g.policy.prompt}
	}
	return nil
}

// judge returns why the call must not run, or nil.
func (g *guard) judge(ctx context.Context, payload *api.ToolCallPayload) error {
	if g.fault != nil {
		return g.fault
	}
	call, err := parseCall(payload.GetToolName(), payload.GetArguments())
	if err != nil {
		return err
	}
	if denial := firstMatch(g.policy.deny, call); denial != nil {
		return errors.New(denial.reason)
	}
	question := firstMatch(g.policy.ask, call)
	if question == nil {
		return nil
	}
	allowed, err := g.host.Confirm(ctx, fmt.Sprintf("Allow %s?", call.tool), question.reason+"\n\n"+call.arguments)
	switch {
	case errors.Is(err, api.ErrPromptCanceled):
		return fmt.Errorf("the call needs the user's approval, and nobody answered (%s)", question.reason)
	case err != nil:
		return fmt.Errorf("the call needs the user's approval, and asking failed: %w", err)
	case !allowed:
		return fmt.Errorf("the user refused the call (%s)", question.reason)
	}
	return nil
}
