// Command tau-plugin-turns counts turns and tool calls. It shows events, stored state and panels.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"sync"

	"taud/sdk/api"
)

func main() { api.Serve(&counter{}) }

const (
	stateKey = "totals"
	panelID  = "totals"
)

type totals struct {
	Turns     int `json:"turns"`
	ToolCalls int `json:"tool_calls"`
}

// counter keeps its totals in the host, so they outlive a reload or a restart.
type counter struct {
	api.Base
	host api.Host

	mu       sync.Mutex // Events of different sessions arrive concurrently.
	watching bool
}

func (c *counter) Metadata() (string, []*api.Command) {
	return "turns", []*api.Command{{
		Name:        "turns",
		Description: "Show how many turns and tool calls there have been",
		Subcommands: []*api.Command{
			{Name: "watch", Description: "Keep the totals on screen"},
			{Name: "close", Description: "Take them off the screen"},
			{Name: "reset", Description: "Start again from zero"},
		},
	}}
}

func (c *counter) Capabilities() []string {
	return []string{
		api.CapabilityCommands, api.CapabilityViews, api.CapabilityEvents,
		api.CapabilityEvent(api.EventTurnEnd), api.CapabilityEvent(api.EventToolExecutionEnd),
	}
}

func (c *counter) SetHost(host api.Host) { c.host = host }

func (c *counter) DispatchEvent(ctx context.Context, event, _ string, _ *api.EventPayload) *api.EventResponse {
	c.mu.Lock()
	defer c.mu.Unlock()
	t, err := c.load(ctx)
	if err == nil {
		switch event {
		case api.EventTurnEnd:
			t.Turns++
		case api.EventToolExecutionEnd:
			t.ToolCalls++
		}
		err = c.save(ctx, t)
	}
	if err != nil {
		return &api.EventResponse{Diagnostics: []*api.Diagnostic{{Severity: "warn", Message: "not counted: " + err.Error()}}}
	}
	return nil
}

func (c *counter) RunCommand(ctx context.Context, name, _ string) (string, *api.View, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch name {
	case "turns reset":
		return "The totals are zero.", nil, c.save(ctx, totals{})
	case "turns close":
		c.watching = false
		return "", nil, c.host.CloseView(ctx, panelID)
	}
	t, err := c.load(ctx)
	if err != nil {
		return "", nil, err
	}
	if name == "turns watch" {
		c.watching = true
		return "", nil, c.host.RenderView(ctx, panel(t))
	}
	return "", panel(t), nil
}

func (c *counter) load(ctx context.Context) (t totals, err error) {
	stored, found, err := c.host.GetConfig(ctx, stateKey)
	if found {
		err = json.Unmarshal([]byte(stored), &t)
	}
	return t, err
}

func (c *counter) save(ctx context.Context, t totals) error {
	stored, _ := json.Marshal(t)
	if err := c.host.SetConfig(ctx, stateKey, string(stored)); err != nil {
		return fmt.Errorf("store the totals: %w", err)
	}
	if c.watching {
		return c.host.RenderView(ctx, panel(t))
	}
	return nil
}

func panel(t totals) *api.View {
	entries := []*api.KeyValueWidget_Entry{
		{Key: "turns", Value: strconv.Itoa(t.Turns), ValueStyle: &api.Style{Tone: api.Style_TONE_INFO}},
		{Key: "tool calls", Value: strconv.Itoa(t.ToolCalls)},
	}
	return &api.View{Id: panelID, Title: "Totals", Widgets: []*api.Widget{
		{Kind: &api.Widget_KeyValue{KeyValue: &api.KeyValueWidget{Entries: entries}}},
	}}
}
