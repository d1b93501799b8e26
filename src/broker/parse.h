#ifndef TAU_BROKER_PARSE_H_
#define TAU_BROKER_PARSE_H_

#include <google/protobuf/message.h>

#include <string>

#include "base/status.h"

namespace tau {

// Reads a message from a plugin. Bytes in its text that are not UTF-8 become U+FFFD, where Protobuf
// alone would refuse the whole message.
bool ParseLeniently(const std::string& bytes, google::protobuf::Message& message);

template <typename Reply>
absl::StatusOr<Reply> ParseReply(const absl::StatusOr<std::string>& bytes) {
  if (!bytes.ok()) return bytes.status();
  Reply reply;
  if (ParseLeniently(*bytes, reply)) return reply;
  return absl::DataLossError("its reply is not a valid Protobuf message, or is nested too deeply");
}

}  // namespace tau

#endif  // TAU_BROKER_PARSE_H_
