package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"taud/plugins/internal/settings"
	"taud/sdk/api"
)

// separator joins a server's name to its tool's. No server's name holds it, so the first one splits them.
const separator = "__"

var serverName = regexp.MustCompile(`^[^\s_]+(_[^\s_]+)*$`)

// serverConfig is one entry of plugins.mcp.servers.
type serverConfig struct {
	Type     string                `json:"type"`
	Command  string                `json:"command"`
	Args     settings.List[scalar] `json:"args"`
	Env      map[string]scalar     `json:"env"`
	Cwd      string                `json:"cwd"`
	URL      string                `json:"url"`
	Headers  map[string]scalar     `json:"headers"`
	Tools    settings.List[string] `json:"tools"`
	Disabled bool                  `json:"disabled"`
}

// scalar is text that YAML may have taken for something else, such as the 8080 in a list of arguments.
type scalar struct {
	text             string
	isNumber, isNull bool
}

func (s *scalar) UnmarshalJSON(data []byte) error {
	var value any
	if err := json.Unmarshal(data, &value); err != nil {
		return err
	}
	switch value.(type) {
	case nil:
		s.isNull = true
	case float64:
		s.text, s.isNumber = string(data), true
	case bool:
		s.text = string(data)
	default:
		return json.Unmarshal(data, &s.text)
	}
	return nil
}

// loadConfig returns the servers that are not disabled, by name.
func loadConfig(ctx context.Context, host api.Host) (map[string]serverConfig, error) {
	var block struct {
		Servers map[string]json.RawMessage `json:"servers"`
	}
	if err := settings.Load(ctx, host, &block); err != nil {
		return nil, err
	}
	configs := map[string]serverConfig{}
	for _, name := range slices.Sorted(maps.Keys(block.Servers)) {
		var config serverConfig
		err := settings.Decode(block.Servers[name], &config)
		if err = cmp.Or(err, config.check(name)); err != nil {
			return nil, fmt.Errorf("server %q: %w", name, err)
		}
		if !config.Disabled {
			configs[name] = config
		}
	}
	return configs, nil
}

func (c serverConfig) check(name string) error {
	switch {
	case !serverName.MatchString(name):
		return errors.New("a name has no spaces, and underscores only singly between words")
	case (c.Command == "") == (c.URL == ""):
		return errors.New("it needs either a command or a url")
	case !slices.Contains([]string{"", "stdio", "http", "streamable-http", "sse"}, strings.ToLower(c.Type)):
		return fmt.Errorf("unknown type %q (the types are stdio, http and sse)", c.Type)
	}
	return nil
}

// respelt names the values that may not be what the user wrote: 0755 arrives as 493, 1.10 as 1.1 and
// a lone ~ as nothing. It leaves out the values themselves, which may be secrets.
func (c serverConfig) respelt() (places []string) {
	for i, argument := range c.Args {
		if argument.isNumber || argument.isNull {
			places = append(places, fmt.Sprintf("argument %d", i+1))
		}
	}
	for key, values := range map[string]map[string]scalar{"env": c.Env, "headers": c.Headers} {
		for name, value := range values {
			if value.isNumber {
				places = append(places, key+"."+name)
			}
		}
	}
	slices.Sort(places)
	return places
}
