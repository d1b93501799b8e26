// Command tau-plugin-snippets expands a prompt that starts with ";name" from config.yaml. It shows
// the input hook.
//
//	plugins:
//	  snippets:
//	    review: "Review this file for bugs, worst first:"
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"taud/sdk/api"
)

func main() { api.Serve(&snippets{}) }

type snippets struct {
	api.Base
	host api.Host
}

func (s *snippets) Metadata() (string, []*api.Command) { return "snippets", nil }

// Capabilities is empty: the SDK declares what the input hook needs.
func (s *snippets) Capabilities() []string { return nil }

func (s *snippets) SetHost(host api.Host) { s.host = host }

func (s *snippets) HandleInput(ctx context.Context, _ string, input api.Input) api.InputVerdict {
	word, rest, _ := strings.Cut(input.Text, " ")
	name, isSnippet := strings.CutPrefix(word, ";")
	if !isSnippet || name == "" {
		return api.InputVerdict{}
	}
	value, _, err := s.host.GetConfig(ctx, name)
	var text string
	if err != nil || json.Unmarshal([]byte(value), &text) != nil {
		message := fmt.Sprintf("There is no snippet %q. Add it under plugins.snippets in config.yaml.", name)
		return api.InputVerdict{Handled: true, Message: message}
	}
	return api.InputVerdict{Text: strings.TrimSpace(text + " " + rest)}
}
