package main

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// resultText turns a result into the plain text that hooks and models take. What has no text is named.
func resultText(result *mcp.CallToolResult) string {
	var parts []string
	hasText := false
	for _, content := range result.Content {
		switch c := content.(type) {
		case *mcp.TextContent:
			parts, hasText = append(parts, c.Text), true
		case *mcp.ImageContent:
			parts = append(parts, omitted(c.MIMEType, c.Data))
		case *mcp.AudioContent:
			parts = append(parts, omitted(c.MIMEType, c.Data))
		case *mcp.ResourceLink:
			parts = append(parts, fmt.Sprintf("[resource %s: %s]", c.URI, c.Name))
		case *mcp.EmbeddedResource:
			if c.Resource != nil && c.Resource.Blob != nil {
				parts = append(parts, omitted(c.Resource.URI, c.Resource.Blob))
			} else if c.Resource != nil {
				parts = append(parts, c.Resource.Text)
			}
		}
	}
	// A server that sends both repeats the data in its text.
	if result.StructuredContent != nil && !hasText {
		data, _ := json.Marshal(result.StructuredContent) // It came as JSON.
		parts = append(parts, string(data))
	}
	return strings.Join(parts, "\n")
}

func omitted(what string, data []byte) string {
	return fmt.Sprintf("[%s, %d bytes, not shown]", what, len(data))
}
