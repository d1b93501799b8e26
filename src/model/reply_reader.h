#ifndef TAU_MODEL_REPLY_READER_H_
#define TAU_MODEL_REPLY_READER_H_

#include <string>

#include "base/json.h"
#include "coordinator/model.h"
#include "model/event_stream.h"

namespace tau {

// Turns the body of one successful response into a message, telling the listener of text as it
// comes. A subclass reads one API's events. Errors have the codes of failure.h.
class ReplyReader {
 public:
  // `listener` must outlive the reader.
  explicit ReplyReader(const ModelListener& listener);
  ReplyReader(const ReplyReader&) = delete;
  ReplyReader& operator=(const ReplyReader&) = delete;
  virtual ~ReplyReader() = default;

  // Returns false once the reply has ended or failed.
  bool Feed(string_view bytes);

  // Call it once. `transport` is why the body broke off, if it did.
  absl::StatusOr<api::Message> Finish(const absl::Status& transport);

 protected:
  // Takes an event that is no error, or the whole reply of a server that does not stream.
  virtual absl::Status OnEvent(const Json& event) = 0;
  // Adds the tool calls and the opaque fields.
  virtual void Assemble(api::Message& message) = 0;

  void AddText(const std::string& text);
  void AddReasoning(const std::string& text);
  // Counts bytes that the subclass keeps against the reply's limit.
  void Keep(size_t bytes) { kept_bytes_ += bytes; }
  void SetFinishReason(const std::string& reason) { message_.set_finish_reason(reason); }
  void End() { ended_ = true; }
  api::Usage& usage() { return *message_.mutable_usage(); }

  // `count` if it is a plausible count, else `otherwise`.
  static int CountOr(const Json& count, int otherwise);

 private:
  absl::Status Take(string_view bytes);
  absl::Status Dispatch(string_view name, string_view data);
  absl::Status CheckEnded(const absl::Status& transport);
  absl::Status TidyCalls();

  const ModelListener& listener_;
  EventStreamParser parser_;
  absl::Status status_;
  api::Message message_;
  // The body, for as long as no event has shown it to be a stream.
  std::string plain_body_;
  bool streaming_ = false;
  bool ended_ = false;
  size_t received_bytes_ = 0;
  size_t kept_bytes_ = 0;
};

}  // namespace tau

#endif  // TAU_MODEL_REPLY_READER_H_
