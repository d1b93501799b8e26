// Package chat has the types that travel as JSON inside the strings of events and replies.
package chat

import "time"

// ChatRole says who a message is from.
type ChatRole string

const (
	ChatRoleSystem    ChatRole = "system"
	ChatRoleUser      ChatRole = "user"
	ChatRoleAssistant ChatRole = "assistant"
	ChatRoleTool      ChatRole = "tool"
)

// ChatMessage is an item of a payload's Messages, or of a response's InjectMessages.
type ChatMessage struct {
	ID               string         `json:"id,omitempty"`
	Role             ChatRole       `json:"role"`
	Content          string         `json:"content,omitempty"`
	ReasoningContent string         `json:"reasoning_content,omitempty"`
	ToolCalls        []ChatToolCall `json:"tool_calls,omitempty"`
	ToolCallID       string         `json:"tool_call_id,omitempty"`
	CreatedAt        time.Time      `json:"created_at,omitzero"`
}

// ChatToolCall is a call that the model made. Its Type is "function".
type ChatToolCall struct {
	ID       string           `json:"id"`
	Type     string           `json:"type"`
	Function ChatFunctionCall `json:"function"`
}

// ChatFunctionCall holds a tool's name, and its arguments as JSON text.
type ChatFunctionCall struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// ChatUsage is the Usage of after_llm_call.
type ChatUsage struct {
	PromptTokens        int `json:"prompt_tokens,omitempty"`
	CompletionTokens    int `json:"completion_tokens,omitempty"`
	TotalTokens         int `json:"total_tokens,omitempty"`
	CachedTokens        int `json:"cached_tokens,omitempty"`
	CacheCreationTokens int `json:"cache_creation_tokens,omitempty"`
}

// ChatParameters is the Parameters of before_llm_call. MaxTokens 0 is the provider's default.
type ChatParameters struct {
	MaxTokens       int     `json:"max_tokens"`
	Temperature     float64 `json:"temperature"`
	ReasoningEffort string  `json:"reasoning_effort,omitempty"`
}

// ChatModelRef names a model and where it is served.
type ChatModelRef struct {
	ID            string `json:"id"`
	URL           string `json:"url"`
	ContextWindow int    `json:"context_window,omitempty"`
}

// ChatSessionStatus says what a session is doing.
type ChatSessionStatus string

const (
	ChatSessionIdle       ChatSessionStatus = "idle"
	ChatSessionStreaming  ChatSessionStatus = "streaming"
	ChatSessionCancelling ChatSessionStatus = "cancelling"
	ChatSessionClosed     ChatSessionStatus = "closed"
)

// ChatSessionState is what Host.GetSessionState returns.
type ChatSessionState struct {
	SessionID        string            `json:"session_id"`
	ProviderName     string            `json:"provider,omitempty"`
	Model            ChatModelRef      `json:"model"`
	SystemPrompt     string            `json:"system_prompt"`
	Parameters       ChatParameters    `json:"parameters"`
	Status           ChatSessionStatus `json:"status"`
	Messages         []ChatMessage     `json:"messages"`
	PendingAssistant string            `json:"pending_assistant,omitempty"`
	LastFinishReason string            `json:"last_finish_reason,omitempty"`
	LastError        string            `json:"last_error,omitempty"`
	LastUsage        ChatUsage         `json:"last_usage"`
	CreatedAt        time.Time         `json:"created_at"`
	UpdatedAt        time.Time         `json:"updated_at"`
}
