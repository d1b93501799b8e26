#include "web/site.h"

#include <openssl/crypto.h>

#include <span>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/embedded.h"

namespace tau {

std::span<const EmbeddedFile> WebPageFiles();
std::span<const EmbeddedFile> WebLibraryFiles();

namespace web {
namespace {

// The name is what defeats DNS rebinding. The port may be that of an SSH tunnel.
bool NamesLoopback(string_view host) {
  const string_view name = host.substr(0, host.find(':'));
  return name == "127.0.0.1" || absl::EqualsIgnoreCase(name, "localhost");
}

bool ConsumeToken(string_view& path, string_view token) {
  if (!absl::ConsumePrefix(&path, "/") || path.size() < token.size()) return false;
  if (CRYPTO_memcmp(path.data(), token.data(), token.size()) != 0) return false;
  path.remove_prefix(token.size());
  return path.empty() || path.front() == '/';
}

string_view ContentType(string_view path) {
  if (absl::EndsWith(path, ".js")) return "text/javascript; charset=utf-8";
  if (absl::EndsWith(path, ".css")) return "text/css; charset=utf-8";
  if (absl::EndsWith(path, ".svg")) return "image/svg+xml";
  return "text/html; charset=utf-8";
}

Response Asset(string_view path) {
  for (const std::span<const EmbeddedFile> files : {WebPageFiles(), WebLibraryFiles()}) {
    for (const EmbeddedFile& file : files) {
      if (file.path == path) return {.body = file.content, .content_type = ContentType(path)};
    }
  }
  return {.status = 404, .body = "There is no such page.\n"};
}

}  // namespace

Response Route(const Request& request, string_view token) {
  if (!NamesLoopback(request.host)) {
    return {.status = 403, .body = "taud answers only as 127.0.0.1 or localhost.\n"};
  }
  if ((request.websocket || !request.origin.empty()) &&
      request.origin != absl::StrCat("http://", request.host)) {
    return {.status = 403, .body = "taud answers only its own page.\n"};
  }
  string_view path = request.target.substr(0, request.target.find('?'));
  if (!ConsumeToken(path, token)) {
    return {.status = 403,
            .body = "This address has no valid token. Run `tauctl web` for the current one.\n"};
  }
  if (request.method != "GET") return {.status = 405, .body = "Only GET is served.\n"};
  if (path.empty()) return {.status = 307, .location = absl::StrCat("/", token, "/")};
  if (path == "/socket" && request.websocket) return {.status = Response::kSwitchToWebSocket};
  return Asset(path == "/" ? "index.html" : path.substr(1));
}

}  // namespace web
}  // namespace tau
