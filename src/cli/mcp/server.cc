#include "cli/mcp/server.h"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <utility>
#include <variant>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"

namespace tau::cli::mcp {
namespace {

constexpr size_t kMaxLineBytes = size_t{16} << 20;
// Each holds a thread here, and one in the daemon.
constexpr size_t kMaxRunningRequests = 256;
// For a script that pipes its requests in, and so closes the input before the answers come.
constexpr absl::Duration kGraceAfterInput = absl::Seconds(2);

}  // namespace

Server::Server(const Context& context, ToolSession::Options options)
    : context_(context),
      session_(context, loop_, std::move(options), [this] { AnnounceToolsChanged(); }) {}

absl::Status Server::Run() {
  TAU_RETURN_IF_ERROR(session_.Open());
  absl::Time end = absl::InfiniteFuture();
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    loop_.OnSignal(signal, [&end] { end = absl::InfinitePast(); });
  }
  while (end == absl::InfiniteFuture()) {
    if (loop_.Wait(STDIN_FILENO) && !ReadInput()) end = absl::Now() + kGraceAfterInput;
  }
  while (!running_.empty() && absl::Now() < end) loop_.Wait(-1, end - absl::Now());
  for (auto& [id, stop] : running_) stop.request_stop();
  session_.Close();
  return absl::OkStatus();
}

bool Server::ReadInput() {
  std::array<char, 65536> buffer{};
  const ssize_t count = read(STDIN_FILENO, buffer.data(), buffer.size());
  if (count < 0) return errno == EINTR || errno == EAGAIN;
  // The last line may lack its line break.
  string_view rest = count > 0 ? string_view(buffer.data(), static_cast<size_t>(count)) : "\n";
  while (true) {
    const size_t line_end = rest.find('\n');
    if (!skipping_line_) absl::StrAppend(&partial_line_, rest.substr(0, line_end));
    if (partial_line_.size() > kMaxLineBytes) {
      Send(ErrorResponse({}, ErrorCode::kInvalidRequest,
                         absl::StrCat("A message may have at most ", kMaxLineBytes >> 20, " MiB")));
      partial_line_.clear();
      skipping_line_ = true;
    }
    if (line_end == string_view::npos) return count > 0;
    HandleLine(std::exchange(partial_line_, {}));
    skipping_line_ = false;
    rest.remove_prefix(line_end + 1);
  }
}

void Server::HandleLine(string_view line) {
  if (absl::StripAsciiWhitespace(line).empty()) return;
  const std::variant<Request, Refusal> parsed = ParseRequest(line);
  if (const auto* refusal = std::get_if<Refusal>(&parsed)) {
    Send(refusal->response);
  } else if (const auto& request = std::get<Request>(parsed); request.caller.id.is_null()) {
    HandleNotification(request);
  } else {
    HandleRequest(request);
  }
}

void Server::HandleNotification(const Request& request) {
  if (request.method != "notifications/cancelled") return;
  const Json& id = Member(request.params, "requestId");
  subscriptions_.erase(id);
  if (auto cancelled = running_.extract(id)) cancelled.mapped().request_stop();
}

void Server::HandleRequest(const Request& request) {
  const Caller& caller = request.caller;
  const std::string& method = request.method;
  if (method == "initialize" && !caller.stateless) {
    initialized_ = true;
    Send(InitializeResponse(request));
  } else if (method == "ping" && !caller.stateless) {
    Send(Response(caller, Json::object()));
  } else if (!initialized_ && !caller.stateless) {
    Send(ErrorResponse(caller, ErrorCode::kInvalidParams,
                       "Name the protocol version in _meta, or send initialize first"));
  } else if (method == "server/discover" && caller.stateless) {
    Send(DiscoverResponse(caller));
  } else if (method == "subscriptions/listen" && caller.stateless) {
    Listen(request);
  } else if (method != "tools/list" && method != "tools/call") {
    Send(ErrorResponse(caller, ErrorCode::kMethodNotFound, "Unknown method: " + method));
  } else if (running_.contains(caller.id)) {
    Send(ErrorResponse(caller, ErrorCode::kInvalidRequest, "A running request has this id"));
  } else if (running_.size() >= kMaxRunningRequests) {
    Send(ErrorResponse(caller, ErrorCode::kInternal,
                       absl::StrCat(kMaxRunningRequests, " requests are running; wait for one")));
  } else {
    RunToolRequest(request);
  }
}

void Server::RunToolRequest(const Request& request) {
  const std::stop_token stop = running_[request.caller.id].get_token();
  const auto answer_with = [&](auto respond) {
    return [this, respond, stop, caller = request.caller](const auto& outcome) {
      if (stop.stop_requested()) return;
      running_.erase(caller.id);
      const absl::Status& status = outcome.status();
      const bool refused = absl::IsNotFound(status) || absl::IsInvalidArgument(status);
      Send(outcome.ok()
               ? respond(caller, *outcome)
               : ErrorResponse(caller, refused ? ErrorCode::kInvalidParams : ErrorCode::kInternal,
                               status.message()));
    };
  };
  if (request.method == "tools/list") {
    session_.List(stop, answer_with(&ToolListResponse));
    return;
  }
  const Json& arguments = Member(request.params, "arguments");
  session_.Call(StringMember(request.params, "name"),
                arguments.is_null() ? "{}" : DumpJson(arguments), stop,
                answer_with(&ToolResultResponse));
}

void Server::Listen(const Request& request) {
  const bool tools = Member(Member(request.params, "notifications"), "toolsListChanged") == true;
  if (tools) subscriptions_.insert(request.caller.id);
  Send(SubscriptionAcknowledged(request.caller.id, tools));
}

void Server::AnnounceToolsChanged() {
  if (initialized_) Send(ToolsChanged(nullptr));
  for (const Json& subscription : subscriptions_) Send(ToolsChanged(subscription));
}

void Server::Send(const Json& message) const { context_.out.Write(DumpJson(message) + "\n"); }

}  // namespace tau::cli::mcp
