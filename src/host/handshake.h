#ifndef TAU_HOST_HANDSHAKE_H_
#define TAU_HOST_HANDSHAKE_H_

#include <cstdint>
#include <string>

#include "base/status.h"
#include "base/text.h"
#include "base/unique_fd.h"

namespace tau {

// The line that a go-plugin plugin prints: CORE|APP|NETWORK|ADDRESS|PROTOCOL[|CERT[|MUX]].
struct Handshake {
  // 1 or 2.
  int protocol = 0;
  // Either this is set, or a loopback address and a port are.
  std::string socket_path;
  std::string ip;
  uint16_t port = 0;
};

// Tells a handshake, sound or not, from other output.
bool LooksLikeHandshake(string_view line);

absl::StatusOr<Handshake> ParseHandshake(string_view line);

// A non-blocking socket. It blocks for a few seconds at most.
absl::StatusOr<UniqueFd> Dial(const Handshake& handshake);

}  // namespace tau

#endif  // TAU_HOST_HANDSHAKE_H_
