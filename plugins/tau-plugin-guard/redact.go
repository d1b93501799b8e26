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

var commonSecrets = []string{
	// A private key. The result may have been cut before its last line.
	`(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]*-----|\z)`,
	// Keys that are known by their prefix: AWS, GitHub, GitLab, Google, Slack, Stripe, model providers.
	`\b(?:AKIA|ASIA)[A-Z0-9]{16}\b`,
	`\b(?:gh[pousr]_|github_pat_|glpat-|AIza|xox[abeprs]-|[rs]k_live_|sk-|gsk_|xai-)[\w-]{20,}`,
	// A JSON Web Token.
	`\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]+`,
	`(?i)\bauthorization"?: *"?(?:bearer|basic) +(?P<secret>[\w.~+/=-]{8,})`,
	// The password in a URL.
	`://[^\s/:@]*:(?P<secret>[^\s/@$]+)@`,
	// A line of `env` or of a .env file, unless its value is another variable.
	`\b[A-Z0-9_]*(?:SECRET|TOKEN|PASSWORD|_KEY)=["']?(?P<secret>[^\s"'$][^\s"']{7,})`,
}

// redactor hides each match of its patterns, or only the group named "secret" where there is one.
type redactor []*regexp.Regexp

func newRedactor(c config) (r redactor, err error) {
	if c.RedactSecrets == nil || *c.RedactSecrets {
		for _, pattern := range commonSecrets {
			r = append(r, regexp.MustCompile(pattern))
		}
	}
	for i, written := range c.Redact {
		pattern, err := compilePattern(string(written))
		if err != nil {
			// The cause would quote the pattern, which may be the secret itself.
			return nil, fmt.Errorf("redact pattern %d is not a regular expression in single quotes", i+1)
		}
		r = append(r, pattern)
	}
	for _, name := range c.RedactEnv {
		if value := strings.ToValidUTF8(os.Getenv(name), "\uFFFD"); len(value) >= shortestEnvSecret {
			r = append(r, regexp.MustCompile(regexp.QuoteMeta(value)))
		}
	}
	return r, nil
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
