package main

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
)

const redactedMark = "[redacted]"

// Shorter values, such as "1" or "true", would blot out text all over a result.
const shortestEnvSecret = 6

// The starts of assignments. Names of the second kind often hold no secret, as in SORT_KEY=name, so
// their values must be long.
const (
	passwordIs = `\b[A-Z0-9_]*(?:SECRET|PASSWORD|PASSWD|PASSPHRASE)=`
	tokenIs    = `\b[A-Z0-9_]*(?:TOKEN|_KEY)=`
)

var commonSecrets = []string{
	// A private key. The result may have been cut before its last line.
	`(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]*-----|\z)`,
	// One that was cut after its first line: the Base64 that leads up to its last.
	`(?m)(?:^[A-Za-z0-9+/]+=*\r?$|[A-Za-z0-9+/]{16})(?:[A-Za-z0-9+/=\s]|\\[rn])*` +
		`-----END [A-Z ]*PRIVATE KEY[A-Z ]*-----`,
	// Keys that are known by their prefix: AWS, GitHub, GitLab, Google, Slack, Stripe, model providers.
	`\b(?:AKIA|ASIA)[A-Z0-9]{16}\b`,
	`\b(?:gh[pousr]_|github_pat_|glpat-|AIza|xox[abeprs]-|[rs]k_live_|sk-|gsk_|xai-)[\w-]{20,}`,
	// A JSON Web Token.
	`\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]+`,
	`(?i)\bauthorization"?: *"?(?:bearer|basic) +(?P<secret>[\w.~+/=-]{8,})`,
	// The password in a URL.
	`://[^\s/:@]*:(?P<secret>[^\s/@$]+)@`,
	// A line of `env` or of a .env file, unless its value is another variable.
	passwordIs + `"(?P<secret>(?:[^"\\\n$]|\\.)(?:[^"\\\n]|\\.)*)`,
	passwordIs + `'(?P<secret>[^'\n]+)`,
	passwordIs + `(?P<secret>[^\s"'$][^\s"']*)`,
	`(?m)^` + passwordIs + `(?P<secret>[^\s"'$][^\r\n]*)`,
	tokenIs + `"(?P<secret>[^"\n$](?:[^"\\\n]|\\.){7,})`,
	tokenIs + `'(?P<secret>[^'\n]{8,})`,
	tokenIs + `(?P<secret>[^\s"'$][^\s"']{7,})`,
}

// redactor hides each match of its patterns, or only the group named "secret" where there is one.
type redactor []*regexp.Regexp

func newRedactor(c config) (r redactor, warnings []string, err error) {
	if c.RedactSecrets == nil || *c.RedactSecrets {
		for _, pattern := range commonSecrets {
			r = append(r, regexp.MustCompile(pattern))
		}
	}
	for i, written := range c.Redact {
		pattern, err := written.compile()
		if err != nil {
			// The cause would quote the pattern, which may be the secret itself.
			return nil, nil, fmt.Errorf("redact pattern %d is not a regular expression in single quotes", i+1)
		}
		r = append(r, pattern)
	}
	for _, name := range splitNames(c.RedactEnv) {
		switch value := strings.ToValidUTF8(os.Getenv(name), "\uFFFD"); {
		case value == "":
			warnings = append(warnings, fmt.Sprintf(
				"redact_env: %s is not set, so it hides nothing; export it and run `tauctl reload`", name))
		case len(value) < shortestEnvSecret:
			warnings = append(warnings, fmt.Sprintf(
				"redact_env: %s has fewer than %d bytes, so it is not hidden; give a pattern under redact",
				name, shortestEnvSecret))
		default:
			r = append(r, regexp.MustCompile(regexp.QuoteMeta(value)))
		}
	}
	return r, warnings, nil
}

// redact searches the original text with every pattern, so that hiding one match spoils no other.
func (r redactor) redact(text string) (redacted string, changed bool) {
	type span struct{ start, end int }
	var spans []span
	for _, pattern := range r {
		group := max(pattern.SubexpIndex("secret"), 0)
		for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
			if s := (span{match[2*group], match[2*group+1]}); s.start < s.end {
				spans = append(spans, s)
			}
		}
	}
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })

	var out strings.Builder
	done := 0
	for _, s := range spans {
		if s.start >= done {
			out.WriteString(text[done:s.start] + redactedMark)
		}
		done = max(done, s.end)
	}
	return out.String() + text[done:], len(spans) > 0
}
