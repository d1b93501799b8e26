// Package docs lets the bundled Go plugins carry their own pages of this manual.
package docs

import _ "embed"

//go:embed guard.md
var Guard string

//go:embed mcp.md
var MCP string
