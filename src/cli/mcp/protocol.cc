#include "cli/mcp/protocol.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/version.h"

namespace tau::cli::mcp {
namespace {

constexpr char kStatelessRevision[] = "2026-07-28";
// Newest first. The revision between the last two is left out: it alone requires batches.
constexpr std::array kHandshakeRevisions = {"2025-11-25", "2025-06-18", "2024-11-05"};

std::string MetaKey(string_view name) { return absl::StrCat("io.modelcontextprotocol/", name); }

bool HasHandshake(const std::string& revision) {
  return std::ranges::find(kHandshakeRevisions, revision) != kHandshakeRevisions.end();
}

Json SupportedRevisions() {
  Json all = kHandshakeRevisions;
  all.insert(all.begin(), kStatelessRevision);
  return all;
}

Json ServerInfo() { return {{"name", "taud"}, {"version", Version()}}; }

Json ServerCapabilities() { return {{"tools", {{"listChanged", true}}}}; }

// A reload can change the result at any moment, and it is one user's.
Json Uncached(const Caller& caller, Json result) {
  if (caller.stateless) result.update({{"ttlMs", 0}, {"cacheScope", "private"}});
  return result;
}

Json Notification(string_view method, Json params, const Json& subscription) {
  if (!subscription.is_null()) params["_meta"][MetaKey("subscriptionId")] = subscription;
  return {{"jsonrpc", "2.0"}, {"method", std::string(method)}, {"params", std::move(params)}};
}

std::variant<Request, Refusal> WithRevision(Request request) {
  const Json& meta = Member(request.params, "_meta");
  const std::string revision = StringMember(meta, MetaKey("protocolVersion"));
  if (request.caller.id.is_null() || revision.empty() || HasHandshake(revision)) return request;
  if (revision != kStatelessRevision) {
    Json response = ErrorResponse(request.caller, ErrorCode::kUnsupportedRevision,
                                  "Unsupported protocol version");
    response["error"]["data"] = {{"supported", SupportedRevisions()}, {"requested", revision}};
    return Refusal{std::move(response)};
  }
  if (!Member(meta, MetaKey("clientCapabilities")).is_object()) {
    return Refusal{ErrorResponse(request.caller, ErrorCode::kInvalidParams,
                                 "_meta lacks " + MetaKey("clientCapabilities"))};
  }
  request.caller.stateless = true;
  return request;
}

}  // namespace

std::variant<Request, Refusal> ParseRequest(string_view line) {
  absl::StatusOr<Json> message = ParseJson(line);
  if (!message.ok()) {
    return Refusal{ErrorResponse({}, ErrorCode::kParse, message.status().message())};
  }
  Request request;
  const Json& id = Member(*message, "id");
  if (id.is_string() || id.is_number()) request.caller.id = id;
  request.method = StringMember(*message, "method");
  if (request.method.empty() || StringMember(*message, "jsonrpc") != "2.0" ||
      (message->contains("id") && request.caller.id.is_null())) {
    return Refusal{ErrorResponse(request.caller, ErrorCode::kInvalidRequest,
                                 "Expected one JSON-RPC 2.0 request or notification on each line")};
  }
  request.params = std::move((*message)["params"]);
  return WithRevision(std::move(request));
}

Json Response(const Caller& caller, Json result) {
  if (caller.stateless) {
    result["resultType"] = "complete";
    result["_meta"][MetaKey("serverInfo")] = ServerInfo();
  }
  return {{"jsonrpc", "2.0"}, {"id", caller.id}, {"result", std::move(result)}};
}

Json ErrorResponse(const Caller& caller, ErrorCode code, string_view message) {
  Json response = {{"jsonrpc", "2.0"},
                   {"error", {{"code", code}, {"message", std::string(message)}}}};
  if (!caller.id.is_null()) response["id"] = caller.id;
  return response;
}

Json InitializeResponse(const Request& request) {
  const std::string asked = StringMember(request.params, "protocolVersion");
  return Response(request.caller,
                  {{"protocolVersion", HasHandshake(asked) ? asked : kHandshakeRevisions.front()},
                   {"capabilities", ServerCapabilities()},
                   {"serverInfo", ServerInfo()}});
}

Json DiscoverResponse(const Caller& caller) {
  return Response(caller, Uncached(caller, {{"supportedVersions", SupportedRevisions()},
                                            {"capabilities", ServerCapabilities()}}));
}

Json ToolListResponse(const Caller& caller, const api::ListToolsResponse& list) {
  Json tools = Json::array();
  for (const api::Tool& tool : list.tools()) {
    Json schema = ParseJson(tool.input_schema()).value_or(Json::object());
    schema["type"] = "object";
    tools.push_back({{"name", tool.name()},
                     {"description", tool.description()},
                     {"inputSchema", std::move(schema)}});
  }
  return Response(caller, Uncached(caller, {{"tools", std::move(tools)}}));
}

Json ToolResultResponse(const Caller& caller, const api::Message& result) {
  const Json text = {{"type", "text"}, {"text", result.content()}};
  return Response(caller, {{"content", Json::array({text})}, {"isError", result.is_error()}});
}

Json SubscriptionAcknowledged(const Json& subscription, bool tools) {
  Json honoured = Json::object();
  if (tools) honoured["toolsListChanged"] = true;
  return Notification("notifications/subscriptions/acknowledged",
                      {{"notifications", std::move(honoured)}}, subscription);
}

Json ToolsChanged(const Json& subscription) {
  return Notification("notifications/tools/list_changed", Json::object(), subscription);
}

}  // namespace tau::cli::mcp
