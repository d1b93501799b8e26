// Command tau-plugin-mcp offers the tools of MCP servers as its own. docs/mcp.md describes its config.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"maps"
	"slices"
	"strings"
	"sync"
	"text/tabwriter"
	"time"

	"taud/docs"
	"taud/sdk/api"
)

const (
	// Every tauctl command waits for the plugins, so a slower server's tools are added later.
	startWait      = 10 * time.Second
	refreshTimeout = 30 * time.Second
)

func main() {
	log.SetFlags(0)
	b := &bridge{}
	api.Serve(b)
	each(b.servers, (*server).close)
}

// bridge has a fixed set of servers once SetHost has run: a reload starts a new process.
type bridge struct {
	servers []*server
	fault   error // Why there are none.
}

func (b *bridge) Metadata() (string, []*api.Command) {
	return "mcp", []*api.Command{{
		Name: "mcp", Description: "Show or restart MCP servers", ExtensionName: "mcp",
		Subcommands: []*api.Command{
			{Name: "list", Description: "Show each server's state"},
			{Name: "reconnect", Description: "Restart one server, or all", ArgsHint: "[server]"},
		},
	}}
}

func (b *bridge) Capabilities() []string {
	return []string{api.CapabilityCommands, api.CapabilityTools, api.CapabilityEvents, api.CapabilityEvent(api.EventSessionStart)}
}

func (b *bridge) Docs() string { return docs.MCP }

func (b *bridge) SetHost(host api.Host) {
	ctx, cancel := context.WithTimeout(context.Background(), startWait)
	defer cancel()
	configs, err := loadConfig(ctx, host)
	if err != nil {
		b.fault = fmt.Errorf("no server was started because of a mistake under plugins.mcp in config.yaml: "+
			"%w. Correct it and run `tauctl reload`", err)
		return
	}
	changed := make(chan struct{}, 1)
	for _, name := range slices.Sorted(maps.Keys(configs)) {
		b.servers = append(b.servers, &server{name: name, config: configs[name], toolsChanged: changed})
	}
	// A failure is kept in the server, and reported from there.
	each(b.servers, func(s *server) { _, _ = s.connection(ctx) })
	go publishChanges(host.(api.Refresher), changed)
}

func publishChanges(host api.Refresher, changed <-chan struct{}) {
	for range changed {
		ctx, cancel := context.WithTimeout(context.Background(), refreshTimeout)
		if err := host.Refresh(ctx); err != nil {
			log.Printf("[WARN] the tools have changed; run /mcp to have them read again (%v)", err)
		}
		cancel()
	}
}

func each(servers []*server, do func(*server)) {
	var all sync.WaitGroup
	for _, s := range servers {
		all.Go(func() { do(s) })
	}
	all.Wait()
}

func (b *bridge) Tools(context.Context) (tools []*api.ToolDefinition, err error) {
	for _, s := range b.servers {
		for _, tool := range s.status().tools {
			definition := &api.ToolDefinition{Name: s.name + separator + tool.Name, Description: tool.Description}
			if tool.InputSchema != nil {
				schema, _ := json.Marshal(tool.InputSchema) // It came as JSON.
				definition.InputSchema = string(schema)
			}
			tools = append(tools, definition)
		}
	}
	return tools, nil
}

func (b *bridge) ExecuteTool(ctx context.Context, name, arguments string) (string, bool, error) {
	serverName, tool, _ := strings.Cut(name, separator)
	s, err := b.find(serverName)
	if err != nil {
		return err.Error(), true, nil
	}
	result, err := s.call(ctx, tool, arguments)
	if err != nil {
		return fmt.Sprintf("MCP server %s: %v", serverName, err), true, nil
	}
	return resultText(result), result.IsError, nil
}

func (b *bridge) find(name string) (*server, error) {
	if i := slices.IndexFunc(b.servers, func(s *server) bool { return s.name == name }); i >= 0 {
		return b.servers[i], nil
	}
	return nil, fmt.Errorf("there is no MCP server %q; /mcp list shows them", name)
}

func (b *bridge) RunCommand(ctx context.Context, name, args string) (string, *api.View, error) {
	args = strings.TrimSpace(args)
	var err error
	switch {
	case b.fault != nil:
		err = b.fault
	case name == "mcp reconnect":
		err = b.reconnect(ctx, args)
	case args != "":
		err = errors.New("usage: /mcp list, or /mcp reconnect [server]")
	}
	return b.table(), nil, err
}

func (b *bridge) reconnect(ctx context.Context, name string) error {
	servers := b.servers
	if name != "" {
		s, err := b.find(name)
		if err != nil {
			return err
		}
		servers = []*server{s}
	}
	each(servers, func(s *server) { s.reconnect(ctx) })
	return errors.Join(failures(servers)...)
}

func failures(servers []*server) (all []error) {
	for _, s := range servers {
		if err := s.status().err; err != nil {
			all = append(all, fmt.Errorf("MCP server %s: %w", s.name, err))
		}
	}
	return all
}

func (b *bridge) table() string {
	if len(b.servers) == 0 {
		return "No MCP servers. Add them under plugins.mcp.servers in config.yaml."
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "SERVER\tSTATE\tTOOLS\tDETAIL")
	for _, s := range b.servers {
		status := s.status()
		fmt.Fprintf(table, "\n%s\t%s\t%d\t%s", s.name, status.state, len(status.tools), status.detail)
	}
	table.Flush()
	return text.String()
}

func (b *bridge) Reload(context.Context) ([]*api.Diagnostic, []*api.Command, error) {
	return b.diagnostics(), nil, nil
}

func (b *bridge) DispatchEvent(_ context.Context, event, _ string, _ *api.EventPayload) *api.EventResponse {
	if event != api.EventSessionStart {
		return nil
	}
	return &api.EventResponse{Diagnostics: b.diagnostics()}
}

func (b *bridge) diagnostics() (all []*api.Diagnostic) {
	if b.fault != nil {
		return []*api.Diagnostic{{ExtensionName: "mcp", Severity: "error", Message: b.fault.Error()}}
	}
	warn := func(message string) {
		all = append(all, &api.Diagnostic{ExtensionName: "mcp", Severity: "warn", Message: message})
	}
	for _, s := range b.servers {
		if places := s.config.respelt(); len(places) > 0 {
			warn(fmt.Sprintf("MCP server %s: put %s in quotes in config.yaml. Without them, YAML makes "+
				"493 of 0755, 1.1 of 1.10, and nothing of ~", s.name, strings.Join(places, ", ")))
		}
	}
	for _, err := range failures(b.servers) {
		warn(err.Error())
	}
	return all
}
