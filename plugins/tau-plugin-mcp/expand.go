package main

import (
	"fmt"
	"os"
	"regexp"
	"strings"
)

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
func (e *expander) value(text string) string {
	return anyVariable.ReplaceAllStringFunc(text, e.lookUp)
}

func (e *expander) lookUp(reference string) string {
	name := strings.Trim(reference, "${}")
	value, ok := os.LookupEnv(name)
	if !ok && e.err == nil {
		e.err = fmt.Errorf("%s is not set; export it and run `tauctl reload`", name)
	}
	return value
}
