// The benchmarks' plugin. It takes every event and changes nothing.
//
// Every host gives it the same environment, so its settings are in its file's name:
// NAME[,delay=DURATION][,tools=COUNT]. The first tool is `shout`.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"taud/sdk/api"
)

const schema = `{"type":"object","properties":{"text":{"type":"string"}},"required":["text"]}`

type benchPlugin struct {
	api.Base
	name  string
	delay time.Duration
	tools int
}

func (p *benchPlugin) Metadata() (string, []*api.Command) { return p.name, nil }

// SetHost makes the SDK dial the host, as most plugins do.
func (p *benchPlugin) SetHost(api.Host) {}

func (p *benchPlugin) Tools(context.Context) ([]*api.ToolDefinition, error) {
	tools := make([]*api.ToolDefinition, p.tools)
	for i := range tools {
		name := "shout"
		if i > 0 {
			name = fmt.Sprintf("shout_%d", i)
		}
		tools[i] = &api.ToolDefinition{Name: name, Description: "Upper-cases a text.", InputSchema: schema}
	}
	return tools, nil
}

func (p *benchPlugin) ExecuteTool(_ context.Context, _, arguments string) (string, bool, error) {
	var parsed struct{ Text string }
	err := json.Unmarshal([]byte(arguments), &parsed)
	return strings.ToUpper(parsed.Text), false, err
}

func (p *benchPlugin) DispatchEvent(context.Context, string, string, *api.EventPayload) *api.EventResponse {
	time.Sleep(p.delay)
	return nil
}

func main() {
	words := strings.Split(filepath.Base(os.Args[0]), ",")
	p := &benchPlugin{name: words[0]}
	for _, word := range words[1:] {
		var err error
		switch key, value, _ := strings.Cut(word, "="); key {
		case "delay":
			p.delay, err = time.ParseDuration(value)
		case "tools":
			p.tools, err = strconv.Atoi(value)
		default:
			err = fmt.Errorf("unknown setting %q", key)
		}
		if err != nil {
			log.Fatalf("the file's name: %v", err)
		}
	}
	api.Serve(p)
}
