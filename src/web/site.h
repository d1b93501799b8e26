#ifndef TAU_WEB_SITE_H_
#define TAU_WEB_SITE_H_

// Who may fetch what. The token is the first part of every path, and never a cookie: browsers send
// a host's cookies to all its ports.

#include <array>
#include <string>
#include <utility>

#include "base/text.h"

namespace tau::web {

struct Request {
  string_view method;
  string_view target;
  string_view host;
  string_view origin;
  bool websocket = false;
};

struct Response {
  static constexpr int kSwitchToWebSocket = 101;

  int status = 200;
  // Both outlive the request.
  string_view body;
  string_view content_type = "text/plain; charset=utf-8";
  std::string location;
};

Response Route(const Request& request, string_view token);

// Every response carries these.
inline constexpr auto kSecurityHeaders = std::to_array<std::pair<const char*, const char*>>({
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
     "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
     "require-trusted-types-for 'script'; trusted-types 'none'"},
    {"Cache-Control", "no-store"},
    {"Cross-Origin-Opener-Policy", "same-origin"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "no-referrer"},
    {"X-Content-Type-Options", "nosniff"},
});

}  // namespace tau::web

#endif  // TAU_WEB_SITE_H_
