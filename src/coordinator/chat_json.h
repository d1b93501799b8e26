#ifndef TAU_COORDINATOR_CHAT_JSON_H_
#define TAU_COORDINATOR_CHAT_JSON_H_

// The JSON that plugins find inside the contract's strings.

#include <string>
#include <vector>

#include "base/protos.h"
#include "base/status.h"
#include "coordinator/model.h"

namespace tau {

// A ChatMessage.
std::string EncodeChatMessage(const api::Message& message);
// Reads keys in any letter case and ignores unknown ones, as Go does.
absl::StatusOr<api::Message> DecodeChatMessage(string_view json);

// A ChatMessage with the further keys of SessionContext.transcript.
std::string EncodeTranscriptMessage(const api::Message& message);

std::string EncodeChatUsage(const api::Usage& usage);
std::string EncodeChatParameters(const ModelInfo& model);

struct ChatSessionState {
  api::SessionInfo session;
  ModelInfo model;
  std::string system_prompt;
  std::string status;
  std::vector<MessagePtr> messages;
  std::string pending_assistant;
  std::string last_error;
};

std::string EncodeChatSessionState(const ChatSessionState& state);

// JSON Lines: the session, then each message and each entry, told apart by the key `type`.
std::string ExportSession(const api::GetSessionResponse& stored);

}  // namespace tau

#endif  // TAU_COORDINATOR_CHAT_JSON_H_
