#include "fuzzer.h"
#include "host/handshake.h"

// A line gives an error that is safe to print, or a known protocol at an address on this machine.
void tau::Fuzz(string_view input) {
  const absl::StatusOr<Handshake> handshake = ParseHandshake(input);
  if (!handshake.ok()) {
    const string_view message = handshake.status().message();
    Require(PrintableLine(message) == message);
    return;
  }
  Require(LooksLikeHandshake(input));
  Require(handshake->protocol == 1 || handshake->protocol == 2);
  const bool loopback = handshake->ip == "::1" || handshake->ip.starts_with("127.");
  Require(handshake->socket_path.starts_with('/') || (loopback && handshake->port != 0));
}
