#include "host/handshake.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/files.h"

namespace tau {
namespace {

constexpr timeval kConnectTimeout{.tv_sec = 5};

std::vector<string_view> HandshakeFields(string_view line) {
  absl::ConsumePrefix(&line, kUtf8Bom);
  return absl::StrSplit(absl::StripAsciiWhitespace(line), absl::MaxSplits('|', 7));
}

bool IsNumber(string_view text) {
  return !text.empty() && std::ranges::all_of(text, absl::ascii_isdigit);
}

template <typename... Parts>
absl::Status BadHandshake(const Parts&... parts) {
  return absl::FailedPreconditionError(absl::StrCat("its handshake ", parts...));
}

std::string Quoted(string_view field) {
  return absl::StrCat("\"", PrintableLine(Abbreviate(field, 200)), "\"");
}

absl::Status ReadTcpAddress(string_view address, Handshake& handshake) {
  const size_t colon = address.rfind(':');
  const string_view host = address.substr(0, colon);
  handshake.ip = host == "localhost" ? "127.0.0.1" : host == "[::1]" ? "::1" : std::string(host);
  in_addr ipv4{};
  const bool loopback =
      handshake.ip == "::1" || (inet_pton(AF_INET, handshake.ip.c_str(), &ipv4) == 1 &&
                                ntohl(ipv4.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET);
  int port = 0;
  if (!loopback || colon == string_view::npos ||
      !absl::SimpleAtoi(address.substr(colon + 1), &port) || port < 1 || port > UINT16_MAX) {
    return BadHandshake("names the address ", Quoted(address),
                        ". Listen on a loopback port, such as 127.0.0.1:4000");
  }
  handshake.port = port;
  return absl::OkStatus();
}

template <typename Address>
absl::StatusOr<UniqueFd> ConnectTo(int family, const Address& address, string_view name) {
  UniqueFd fd(socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const int on = 1;
  if (!fd ||
      setsockopt(fd.get(), SOL_SOCKET, SO_SNDTIMEO, &kConnectTimeout, sizeof(timeval)) != 0 ||
      (family != AF_UNIX && setsockopt(fd.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) != 0) ||
      connect(fd.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
      fcntl(fd.get(), F_SETFL, O_NONBLOCK) != 0) {
    return ErrnoError(absl::StrCat("it does not listen on ", Quoted(name), ", as it announced"));
  }
  return fd;
}

}  // namespace

bool LooksLikeHandshake(string_view line) {
  const auto fields = HandshakeFields(line);
  return fields.size() >= 4 && IsNumber(fields[0]) && IsNumber(fields[1]) && !IsNumber(fields[2]);
}

absl::StatusOr<Handshake> ParseHandshake(string_view line) {
  if (!LooksLikeHandshake(line)) return BadHandshake("is not CORE|APP|NETWORK|ADDRESS|PROTOCOL");
  auto fields = HandshakeFields(line);
  fields.resize(6);
  if (fields[0] != "1") {
    return BadHandshake("has go-plugin's core version ", Quoted(fields[0]), "; taud speaks 1");
  }
  if (fields[1] != "1" && fields[1] != "2") {
    return BadHandshake("announces protocol version ", Quoted(fields[1]),
                        "; taud speaks 1 and 2. Set ProtocolVersion to one of them");
  }
  if (fields[4] != "grpc") {
    return BadHandshake("does not offer gRPC. Set GRPCServer to plugin.DefaultGRPCServer");
  }
  if (!fields[5].empty()) return BadHandshake("offers TLS, which taud does not use for plugins");

  Handshake handshake{.protocol = fields[1][0] - '0'};
  const string_view address = fields[3];
  if (fields[2] == "tcp") {
    TAU_RETURN_IF_ERROR(ReadTcpAddress(address, handshake));
  } else if (fields[2] != "unix") {
    return BadHandshake("names the network ", Quoted(fields[2]), ", which is not unix or tcp");
  } else if (!absl::StartsWith(address, "/") || address.size() >= sizeof sockaddr_un::sun_path) {
    return BadHandshake("names the socket ", Quoted(address),
                        ". Listen in the folder $PLUGIN_UNIX_SOCKET_DIR, and give the whole path");
  } else {
    handshake.socket_path = std::string(address);
  }
  return handshake;
}

absl::StatusOr<UniqueFd> Dial(const Handshake& handshake) {
  if (!handshake.socket_path.empty()) {
    sockaddr_un address{.sun_family = AF_UNIX};
    handshake.socket_path.copy(address.sun_path, sizeof address.sun_path - 1);
    return ConnectTo(AF_UNIX, address, handshake.socket_path);
  }
  const std::string name = absl::StrCat(handshake.ip, " port ", handshake.port);
  if (handshake.ip == "::1") {
    const sockaddr_in6 address{
        .sin6_family = AF_INET6, .sin6_port = htons(handshake.port), .sin6_addr = in6addr_loopback};
    return ConnectTo(AF_INET6, address, name);
  }
  sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(handshake.port)};
  inet_pton(AF_INET, handshake.ip.c_str(), &address.sin_addr);
  return ConnectTo(AF_INET, address, name);
}

}  // namespace tau
