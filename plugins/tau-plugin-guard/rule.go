package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"taud/plugins/internal/settings"
)

// rule picks out tool calls. A part that is not set matches every call.
type rule struct {
	tools    []string
	toolName *regexp.Regexp
	argument string
	pattern  *regexp.Regexp
	reason   string
}

func compileRules(list string, written []json.RawMessage) ([]rule, error) {
	rules := make([]rule, len(written))
	for i, data := range written {
		var err error
		if rules[i], err = compileRule(data); err != nil {
			return nil, fmt.Errorf("%s rule %d: %w", list, i+1, err)
		}
	}
	return rules, nil
}

func compileRule(data []byte) (r rule, err error) {
	var written struct {
		Tool     settings.List[string] `json:"tool"`
		Argument string                `json:"argument"`
		Pattern  patternText           `json:"pattern"`
		Reason   string                `json:"reason"`
	}
	if !bytes.HasPrefix(data, []byte("{")) {
		data = fmt.Appendf(nil, `{"pattern":%s}`, data)
	}
	if err := settings.Decode(data, &written); err != nil {
		return r, err
	}
	r = rule{tools: splitNames(written.Tool), argument: strings.TrimSpace(written.Argument)}
	switch {
	case len(r.tools) == 0 && written.Pattern == "":
		return r, errors.New("it needs a tool or a pattern")
	case strings.ContainsAny(strings.Join(r.tools, ""), " |"):
		return r, errors.New("tool: put commas between the names")
	case strings.ContainsAny(r.argument, ",|\n"):
		return r, errors.New("argument: it takes one name; write a rule for each")
	}
	r.toolName = anyOfGlobs(r.tools)
	if r.pattern, err = written.Pattern.compile(); err != nil {
		return r, err
	}
	r.reason = cmp.Or(strings.TrimSpace(written.Reason), "the policy covers "+r.String())
	return r, nil
}

// splitNames takes apart items such as "shell, write", which YAML reads as one.
func splitNames(items []string) (names []string) {
	for _, name := range strings.Split(strings.ReplaceAll(strings.Join(items, ","), "\n", ","), ",") {
		if name = strings.TrimSpace(name); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// patternText is a regular expression as the user wrote it.
type patternText string

// UnmarshalJSON refuses a number, whose spelling is lost: 0777 arrives as other digits. It drops
// the line break that ends a YAML block, which nothing would match.
func (p *patternText) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) != nil {
		return errors.New("expected text; put the pattern in single quotes")
	}
	*p = patternText(strings.TrimRight(text, "\r\n"))
	return nil
}

// compile refuses a backspace, which is what YAML makes of "\b": the rule would never match.
func (p patternText) compile() (*regexp.Regexp, error) {
	if strings.Contains(string(p), "\b") {
		return nil, fmt.Errorf(`in %q, YAML has read \b as a backspace; put the pattern in single quotes`, p)
	}
	return regexp.Compile(string(p))
}

// anyOfGlobs matches whole tool names in any letter case.
func anyOfGlobs(globs []string) *regexp.Regexp {
	var alternatives []string
	for _, glob := range globs {
		alternatives = append(alternatives, strings.ReplaceAll(regexp.QuoteMeta(glob), `\*`, ".*"))
		if strings.EqualFold(glob, "bash") { // The shell tool's name in Python extensions.
			alternatives = append(alternatives, "shell")
		}
	}
	return regexp.MustCompile("(?is)^(?:" + cmp.Or(strings.Join(alternatives, "|"), ".*") + ")$")
}

func (r rule) String() string {
	text := cmp.Or(strings.Join(r.tools, ", "), "any tool")
	if r.pattern.String() != "" {
		text += fmt.Sprintf(" with %s matching `%s`", cmp.Or(r.argument, "arguments"), r.pattern)
	} else if r.argument != "" {
		text += " with " + r.argument
	}
	return text
}

func firstMatch(rules []rule, c call) *rule {
	for i, r := range rules {
		if r.toolName.MatchString(c.tool) && slices.ContainsFunc(c.texts(r.argument), r.pattern.MatchString) {
			return &rules[i]
		}
	}
	return nil
}

type call struct {
	tool, arguments string
	values          map[string][]string // By top-level key, in lower case.
}

func parseCall(tool, arguments string) (call, error) {
	decoder := json.NewDecoder(strings.NewReader(arguments))
	decoder.UseNumber()
	var object map[string]any
	if err := decoder.Decode(&object); err != nil {
		return call{}, errors.New("the arguments are not a JSON object")
	}
	c := call{tool, arguments, map[string][]string{}}
	for key, value := range object {
		key = strings.ToLower(key)
		c.values[key] = appendValues(c.values[key], value)
	}
	return c, nil
}

// appendValues adds each value as the tool will read it, with JSON's escapes undone. A list of
// strings also counts as one line, since that is how ["git", "push"] runs.
func appendValues(texts []string, value any) []string {
	switch v := value.(type) {
	case map[string]any:
		for _, member := range v {
			texts = appendValues(texts, member)
		}
		return texts
	case []any:
		var words []string
		for _, item := range v {
			texts = appendValues(texts, item)
			if word, ok := item.(string); ok {
				words = append(words, word)
			}
		}
		return append(texts, strings.Join(words, " "))
	}
	return append(texts, fmt.Sprint(value))
}

// texts returns what a rule searches: one argument's values, or all values and the JSON itself.
func (c call) texts(argument string) []string {
	if argument != "" {
		return c.values[strings.ToLower(argument)]
	}
	all := []string{c.arguments}
	for _, values := range c.values {
		all = append(all, values...)
	}
	return all
}
