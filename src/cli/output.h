#ifndef TAU_CLI_OUTPUT_H_
#define TAU_CLI_OUTPUT_H_

#include "base/environment.h"
#include "base/json.h"
#include "base/protos.h"
#include "base/text.h"
#include "render/ansi.h"
#include "render/line.h"
#include "render/table.h"

namespace tau::cli {

// Standard output or standard error. Unbuffered. All text is made harmless for a terminal, and is
// styled only on one.
class Output {
 public:
  Output(int fd, const Environment& environment);

  // Ends with a line break, unless `text` is empty.
  void Print(string_view text) const;
  void Print(const render::Line& line) const;
  void Print(const render::Lines& lines) const;
  void Print(const render::Table& table) const;
  // Adds no line break.
  void PrintPart(string_view text) const;
  // Indented. Values are exact.
  void PrintJson(const Json& value) const;
  // One line. With a `key`, the message is that member of an object.
  void PrintJsonLine(const google::protobuf::Message& message, string_view key = "") const;
  // Bytes as they are.
  void Write(string_view bytes) const;

  bool is_terminal() const { return is_terminal_; }
  // The terminal's width. Elsewhere, nothing need wrap.
  int width() const;
  // For what must have a width, such as a panel.
  int panel_width() const;

 private:
  int fd_;
  bool is_terminal_;
  render::Palette palette_;
};

// Protobuf's JSON with the proto's field names. Fields that hold their default are included.
Json ToJson(const google::protobuf::Message& message);

template <typename Message>
Json ToJson(const google::protobuf::RepeatedPtrField<Message>& messages) {
  Json array = Json::array();
  for (const Message& message : messages) array.push_back(ToJson(message));
  return array;
}

}  // namespace tau::cli

#endif  // TAU_CLI_OUTPUT_H_
