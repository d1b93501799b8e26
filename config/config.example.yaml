# Copy this file to ~/.config/tau/config.yaml and keep what you need. Every key is optional, and
# with OPENAI_API_KEY, ANTHROPIC_API_KEY or the like set, so is the file. `tauctl reload` applies
# a change. docs/config.md lists all keys.

default_provider: anthropic
default_model: claude-sonnet-4-6

providers:
  # A vendor that taud knows needs no address, and takes its key from its usual variable.
  anthropic:
    models:
      claude-sonnet-4-6:
        context_window: 200000      # compaction starts at a share of this
        max_tokens: 32000           # the longest reply
        reasoning_effort: medium
        cost: {input: 3, output: 15, cache_read: 0.3, cache_write: 3.75}  # $ per million tokens

  # Any OpenAI-compatible server. Choose it with `--model local:my-model`.
  local:
    base_url: http://127.0.0.1:8080/v1
    idle_timeout: 15m               # a long prompt on a CPU takes a while to start
    models:
      my-model:
        context_window: 32768

  gateway:
    base_url: https://llm.example.com/v1
    api_key: ${GATEWAY_KEY}         # read from the shell that runs tauctl
    headers:
      X-Team: platform
    compat:
      max_tokens_field: max_completion_tokens
    models: [fast, thorough]        # the first is this provider's default

ui:
  show_reasoning: false

auto_compact:
  enabled: true
  threshold_ratio: 0.75             # compact when the context is this full
  target_ratio: 0.35                # and bring it down to this

# Each block goes to the plugin of that name, as it is.
plugins:
  my-plugin:
    endpoint: https://service.example.com
    retries: 3

# How taud runs plugins. The values shown are the defaults.
host:
  plugins_dir: plugins              # relative to this file
  watch: false                      # reload a plugin when its file changes
  start_timeout: 60s
  event_timeout: 10s
  tool_timeout: 30s
  health_interval: 30s
  max_views_per_plugin: 5
  max_steps: 200                    # model calls in one turn
  session_linger: 10m               # how long a chat waits for its client to come back
  trace_redacted_text: false        # keep in traces what a plugin took out of a result
  # python: ~/venvs/tau/bin/python  # another interpreter for extensions

  # Settings for single plugins, by the name of the file.
  # plugins:
  #   tau-plugin-guard:
  #     on_failure: block           # while it is down, no tool runs
  #   tau-plugin-notes:
  #     tool_timeout: 2m
  #     scope: session              # one process for each session, in its directory
  #     reload: stop_first          # it holds a port or a lock
  #     sandbox:
  #       read: [~/Documents]
  #       write: [~/notes]
  #       network: false
  #       env: [NOTES_TOKEN]
  #       memory: 512MiB
