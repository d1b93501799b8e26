package main

import (
	"encoding/json"
	"fmt"
	"strings"

	"taud/plugins/internal/settings"
)

// config is the block plugins.guard.
type config struct {
	Deny          settings.List[json.RawMessage] `json:"deny"`
	Ask           settings.List[json.RawMessage] `json:"ask"`
	Redact        settings.List[patternText]     `json:"redact"`
	RedactEnv     settings.List[string]          `json:"redact_env"`
	RedactSecrets *bool                          `json:"redact_secrets"`
	Prompt        string                         `json:"prompt"`
}

type policy struct {
	deny, ask []rule
	redactor  redactor
	prompt    string
	warnings  []string
}

func (c config) compile() (p *policy, err error) {
	p = &policy{prompt: strings.TrimSpace(c.Prompt)}
	if p.deny, err = compileRules("deny", c.Deny); err != nil {
		return nil, err
	}
	if p.ask, err = compileRules("ask", c.Ask); err != nil {
		return nil, err
	}
	if p.redactor, p.warnings, err = newRedactor(c); err != nil {
		return nil, err
	}
	return p, nil
}

// String is the output of /guard. It counts the redaction patterns only, since they may be secrets.
func (p *policy) String() string {
	var text strings.Builder
	for _, r := range p.deny {
		fmt.Fprintf(&text, "deny    %s\n", r)
	}
	for _, r := range p.ask {
		fmt.Fprintf(&text, "ask     %s\n", r)
	}
	if p.prompt != "" {
		fmt.Fprintf(&text, "prompt  %s\n", p.prompt)
	}
	fmt.Fprintf(&text, "redact  %d patterns", len(p.redactor))
	return text.String()
}
