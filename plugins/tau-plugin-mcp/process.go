package main

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// inherited matches what a server gets of the environment without asking: no keys, no tokens.
var inherited = regexp.MustCompile(`^(HOME|PATH|USER|LOGNAME|SHELL|TERM|TZ|TMPDIR|LANG|LC_\w+|XDG_\w+|(WAYLAND_)?DISPLAY|` +
	`(?i:(https?|all|no)_proxy)|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|REQUESTS_CA_BUNDLE)=`)

const (
	linesKept     = 3
	keptLineBytes = 300
)

var errOversize = fmt.Errorf("it sent a message of more than %d MiB", mcp.DefaultMaxLineLength>>20)

// process is a server on its standard streams. The SDK's own transport would not see the server die
// while a child of it holds the pipe, and ends the session at the first line of chatter on stdout.
type process struct {
	mcp.IOTransport
	name    string
	command *exec.Cmd
	exited  chan struct{} // Closed when the process has ended and its output has been read.

	mu        sync.Mutex
	lastLines []string
}

func startProcess(name string, config serverConfig) (*process, error) {
	var expand expander
	command := exec.Command(expand.word(config.Command))
	for _, argument := range config.Args {
		command.Args = append(command.Args, expand.word(argument.text))
	}
	command.Dir = expand.word(config.Cwd)
	command.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return !inherited.MatchString(entry) })
	for variable, value := range config.Env {
		command.Env = append(command.Env, variable+"="+expand.value(value.text))
	}
	if expand.err != nil {
		return nil, expand.err
	}

	stdout, stdoutWriter := io.Pipe()
	stderr, stderrWriter := io.Pipe()
	command.Stdout, command.Stderr = stdoutWriter, stderrWriter
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.WaitDelay = closeGrace / 2
	stdin, err := command.StdinPipe()
	if err = cmp.Or(err, command.Start()); err != nil {
		return nil, fmt.Errorf("cannot start it: %w", err)
	}

	messages, messageWriter := io.Pipe()
	p := &process{IOTransport: mcp.IOTransport{Reader: messages, Writer: stdin}, name: name, command: command, exited: make(chan struct{})}
	var readers sync.WaitGroup
	readers.Go(func() { p.readMessages(stdout, messageWriter) })
	readers.Go(func() { p.readLog(stderr) })
	go func() {
		_ = command.Wait() // ProcessState has the outcome.
		p.signalGroup(syscall.SIGKILL)
		stdoutWriter.Close()
		stderrWriter.Close()
		readers.Wait()
		close(p.exited)
	}()
	return p, nil
}

func (p *process) readMessages(stdout *io.PipeReader, messages *io.PipeWriter) {
	defer stdout.Close()
	lines := bufio.NewScanner(stdout)
	lines.Buffer(nil, mcp.DefaultMaxLineLength)
	for lines.Scan() {
		line := bytes.TrimSpace(lines.Bytes())
		var envelope struct{ JSONRPC string }
		if json.Unmarshal(line, &envelope) != nil || envelope.JSONRPC == "" {
			p.logLine(line)
		} else if _, err := fmt.Fprintf(messages, "%s\n", line); err != nil {
			return
		}
	}
	if lines.Err() != nil {
		messages.CloseWithError(errOversize)
	}
	messages.Close()
}

func (p *process) readLog(stderr io.Reader) {
	lines := bufio.NewReader(stderr)
	for {
		line, _, err := lines.ReadLine()
		if err != nil {
			return
		}
		p.logLine(bytes.TrimSpace(line))
	}
}

func (p *process) logLine(line []byte) {
	if len(line) == 0 {
		return
	}
	log.Printf("[INFO] %s: %s", p.name, line)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lastLines = append(p.lastLines, strings.ToValidUTF8(string(line[:min(len(line), keptLineBytes)]), ""))
	p.lastLines = p.lastLines[max(len(p.lastLines)-linesKept, 0):]
}

func (p *process) String() string { return fmt.Sprintf("pid %d", p.command.Process.Pid) }

// explain puts the end of the process in place of the broken pipe that gave it away.
func (p *process) explain(err error) error {
	var answer *jsonrpc.Error
	if errors.As(err, &answer) || errors.Is(err, errOversize) || !p.exitsSoon() {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.lastLines) == 0 {
		return fmt.Errorf("its process ended (%v)", p.command.ProcessState)
	}
	return fmt.Errorf("its process ended (%v) after printing: %s", p.command.ProcessState, strings.Join(p.lastLines, " | "))
}

func (p *process) close() {
	p.Writer.Close()
	p.Reader.Close()
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		if p.exitsSoon() {
			return
		}
		p.signalGroup(signal)
	}
	p.exitsSoon()
}

func (p *process) exitsSoon() bool {
	select {
	case <-p.exited:
		return true
	case <-time.After(closeGrace):
		return false
	}
}

func (p *process) signalGroup(signal syscall.Signal) {
	_ = syscall.Kill(-p.command.Process.Pid, signal) // The group may be empty by now.
}
