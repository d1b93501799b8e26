#ifndef TAU_CLI_MCP_PROTOCOL_H_
#define TAU_CLI_MCP_PROTOCOL_H_

// The messages of the Model Context Protocol that a server of tools needs. It has two eras: up to
// revision 2025-11-25 a client begins with `initialize`; from 2026-07-28 on there is no handshake,
// and each request names its revision.

#include <string>
#include <variant>

#include "base/json.h"
#include "base/protos.h"
#include "base/text.h"

namespace tau::cli::mcp {

enum class ErrorCode {
  kParse = -32700,
  kInvalidRequest = -32600,
  kMethodNotFound = -32601,
  kInvalidParams = -32602,
  kInternal = -32603,
  kUnsupportedRevision = -32022,
};

// What an answer needs to know of its request.
struct Caller {
  // Null for a notification.
  Json id;
  // The request named a revision that has no handshake.
  bool stateless = false;
};

struct Request {
  Caller caller;
  std::string method;
  Json params;
};

struct Refusal {
  Json response;
};

std::variant<Request, Refusal> ParseRequest(string_view line);

// Each of these is a whole message.
Json Response(const Caller& caller, Json result);
Json ErrorResponse(const Caller& caller, ErrorCode code, string_view message);
Json InitializeResponse(const Request& request);
Json DiscoverResponse(const Caller& caller);
Json ToolListResponse(const Caller& caller, const api::ListToolsResponse& list);
Json ToolResultResponse(const Caller& caller, const api::Message& result);
Json SubscriptionAcknowledged(const Json& subscription, bool tools);
// `subscription` is null in the era of `initialize`.
Json ToolsChanged(const Json& subscription);

}  // namespace tau::cli::mcp

#endif  // TAU_CLI_MCP_PROTOCOL_H_
