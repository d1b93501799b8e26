package main

import (
	"strings"
	"testing"

	"taud/plugins/internal/settings"
)

func compileBlock(block string) (*policy, error) {
	var c config
	if err := settings.Decode([]byte(block), &c); err != nil {
		return nil, err
	}
	return c.compile()
}

func mustCompile(t *testing.T, block string) *policy {
	t.Helper()
	p, err := compileBlock(block)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestRulesMatch(t *testing.T) {
	for _, c := range []struct {
		rule, tool, arguments string
		want                  bool
	}{
		{`"rm -rf"`, "shell", `{"command":"rm -rf x"}`, true},
		{`"rm -rf"`, "shell", `{"command":"rm\u0020-rf x"}`, true},
		{`"rm -rf"`, "shell", `{"command":"ls"}`, false},
		{`"rm\\s+-rf"`, "shell", `{"command":"rm\t-rf"}`, true},
		{`"\\brm\\b"`, "shell", `{"command":"cd x\nrm y"}`, true},
		{`"^git push$"`, "exec", `{"argv":["git","push"]}`, true},
		{`"^key$"`, "edit", `{"edits":[{"new_text":"key"}]}`, true},
		{`"\"force\":true"`, "deploy", `{"force":true}`, true},
		{`"12345678901234567890"`, "pay", `{"account":12345678901234567890}`, true},
		{`{"tool":"write"}`, "write", `{}`, true},
		{`{"tool":"write"}`, "rewrite", `{}`, false},
		{`{"tool":["read","GitHub_*"]}`, "github_issues/delete", `{}`, true},
		{`{"tool":"a.b"}`, "axb", `{}`, false},
		{`{"tool":"bash"}`, "shell", `{}`, true},
		{`{"Argument":"path","Pattern":"\\.env$"}`, "write", `{"PATH":"a/.env"}`, true},
		{`{"argument":"path","pattern":"\\.env$"}`, "write", `{"path":"a","content":".env"}`, false},
		{`{"argument":"force","pattern":"true"}`, "deploy", `{"force":true}`, true},
		{`{"tool":"shell\n","argument":"command\n","pattern":"rm -rf\n"}`, "shell", `{"command":"rm -rf x"}`, true},
		{`{"tool":"shell, write"}`, "write", `{}`, true},
		{`{"tool":"shell, write,"}`, "read", `{}`, false},
	} {
		call, err := parseCall(c.tool, c.arguments)
		if err != nil {
			t.Fatal(err)
		}
		if got := firstMatch(mustCompile(t, `{"deny":`+c.rule+`}`).deny, call) != nil; got != c.want {
			t.Errorf("rule %s on %s %s: got %v", c.rule, c.tool, c.arguments, got)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for block, want := range map[string]string{
		`"strict"`:                               "expected keys with values",
		`{"denny":[]}`:                           `unknown key "denny" (the keys are deny, ask,`,
		`{"deny":["a"],"Deny":["b"]}`:            "is given twice",
		`{"deny":["ok","("]}`:                    "deny rule 2: error parsing regexp: missing closing )",
		`{"ask":[{"tol":"x"}]}`:                  `ask rule 1: unknown key "tol"`,
		`{"deny":[null]}`:                        "deny rule 1: it needs a tool or a pattern",
		`{"deny":[{"pattern":["a"]}]}`:           "deny rule 1: pattern: expected text",
		`{"deny":["\brm"]}`:                      "single quotes",
		`{"deny":[{"pattern":511}]}`:             "pattern: expected text; put the pattern in single quotes",
		`{"ask":[true]}`:                         "single quotes",
		`{"redact":[42798]}`:                     "redact: expected text; put the pattern in single quotes",
		`{"deny":{"tool":"shell write"}}`:        "tool: put commas",
		`{"deny":{"tool":"shell|write"}}`:        "tool: put commas",
		`{"ask":{"tool":"a","argument":"b, c"}}`: "argument: it takes one name",
		`{"redact":["hunter2("]}`:                "redact pattern 1 is not",
		`{"redact_secrets":"sometimes"}`:         "redact_secrets: expected true or false",
	} {
		if _, err := compileBlock(block); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", block, err, want)
		}
	}
}

func TestEmptyBlocksAreNoMistake(t *testing.T) {
	for _, block := range []string{`null`, `{}`, `{"deny":null,"ask":[],"redact":null,"prompt":null}`} {
		if p := mustCompile(t, block); len(p.deny)+len(p.ask) > 0 || len(p.redactor) != len(commonSecrets) {
			t.Errorf("%s gives:\n%s", block, p)
		}
	}
}

func TestRedaction(t *testing.T) {
	t.Setenv("LONG", "open.sesame")
	t.Setenv("SHORT", "1")
	filler := strings.Repeat("A1", 8)
	r := mustCompile(t, `{"redact":["abcd","cdef\n","x*","pin (?P<secret>\\d+)"],"redact_env":["LONG","SHORT","UNSET"]}`).redactor
	for _, c := range [][2]string{
		{"id AKIA" + filler + ".", "id #."},
		{"ghp_" + filler + filler + " sk-ant-" + filler + filler, "# #"},
		{"a\n-----BEGIN RSA PRIVATE KEY-----\nMII\n-----END RSA PRIVATE KEY-----\nb", "a\n#\nb"},
		{"-----BEGIN PRIVATE KEY-----\nMII, and then cut", "#"},
		{"eyJ" + filler + ".eyJ" + filler + ".sig", "#"},
		{"Authorization: Bearer " + filler, "Authorization: Bearer #"},
		{"postgres://app:pa55@db/main", "postgres://app:#@db/main"},
		{"DB_PASSWORD=\"hunter2hunter2\"\nA=b", "DB_PASSWORD=\"#\"\nA=b"},
		{`DB_PASSWORD="correct \"horse\" battery" ./run`, `DB_PASSWORD="#" ./run`},
		{"env APP_SECRET='$a b' API_TOKEN='one two three'", "env APP_SECRET='#' API_TOKEN='#'"},
		{"env DB_PASSWORD=hunter2 ./run", "env DB_PASSWORD=# ./run"},
		{"A=b\r\nDB_PASSWORD=it's a horse\r\nC=d", "A=b\r\nDB_PASSWORD=#\r\nC=d"},
		{filler + filler + "\r\nAA==\r\n-----END RSA PRIVATE KEY-----\r\nb", "#\r\nb"},
		{"[cut]\nA1\n" + filler + "\n-----END OPENSSH PRIVATE KEY-----", "[cut]\n#"},
		{"  " + filler + "\n  AA==\n  -----END PRIVATE KEY-----", "  #"},
		{filler + `\nAA==\n-----END PRIVATE KEY-----\n"`, `#\n"`},
		{"abcdef", "#"},
		{"pin 42", "pin #"},
		{"say open.sesame 1 time", "say # 1 time"},
	} {
		want := strings.ReplaceAll(c[1], "#", redactedMark)
		if got, changed := r.redact(c[0]); got != want || !changed {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	for _, harmless := range []string{
		"", "API_TOKEN=$FROM_THE_VAULT", "http://localhost:8080/a@b", "a-risk-assessment-of-the-whole-thing",
		`DB_PASSWORD="$OTHER"`, "DB_PASSWORD=\nA=b", `DB_PASSWORD=""`, "SORT_KEY=name",
		filler + "\n-----END CERTIFICATE-----",
	} {
		if got, changed := r.redact(harmless); changed {
			t.Errorf("%q became %q", harmless, got)
		}
	}
}
