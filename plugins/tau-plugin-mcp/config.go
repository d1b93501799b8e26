package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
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
	Type     string                       `json:"type"`
	Command  string                       `json:"command"`
	Args     settings.List[settings.Text] `json:"args"`
	Env      map[string]settings.Text     `json:"env"`
	Cwd      string                       `json:"cwd"`
	URL      string                       `json:"url"`
	Headers  map[string]settings.Text     `json:"headers"`
	Tools    settings.List[string]        `json:"tools"`
	Disabled bool                         `json:"disabled"`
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

// expander fills in environment variables, and remembers the first that was not set.
type expander struct{ err error }

var (
	bracedVariable = regexp.MustCompile(`\$\{\w+\}`)
	anyVariable    = regexp.MustCompile(`\$\{\w+\}|\$[A-Za-z_]\w*`)
)

// word expands a command, argument, folder or URL. A bare $NAME stays, since it may be for a shell.
func (e *expander) word(text string) string {
	if text == "~" || strings.HasPrefix(text, "~/") {
		text = "${HOME}" + text[1:]
	}
	return bracedVariable.ReplaceAllStringFunc(text, e.lookUp)
}

// value expands the value of a variable or a header.
func (e *expander) value(text settings.Text) string {
	return anyVariable.ReplaceAllStringFunc(string(text), e.lookUp)
}

func (e *expander) lookUp(reference string) string {
	name := strings.Trim(reference, "${}")
	value, ok := os.LookupEnv(name)
	if !ok && e.err == nil {
		e.err = fmt.Errorf("%s is not set; export it and run `tauctl reload`", name)
	}
	return value
}
