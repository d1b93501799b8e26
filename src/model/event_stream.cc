#include "model/event_stream.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace tau {

absl::Status EventStreamParser::Feed(string_view bytes) {
  while (!bytes.empty()) {
    if (std::exchange(after_carriage_return_, false) && absl::ConsumePrefix(&bytes, "\n")) continue;
    const size_t length =
        std::ranges::find_if(bytes, [](char c) { return c == '\n' || c == '\r'; }) - bytes.begin();
    if (data_.size() + line_.size() + length > kMaxStreamEventBytes) {
      return absl::ResourceExhaustedError(absl::StrCat(
          "one event of the reply is over the limit of ", kMaxStreamEventBytes >> 20, " MiB."));
    }
    line_.append(bytes.data(), length);
    if (length == bytes.size()) break;
    after_carriage_return_ = bytes[length] == '\r';
    bytes.remove_prefix(length + 1);
    TAU_RETURN_IF_ERROR(EndLine());
    line_.clear();
  }
  return absl::OkStatus();
}

absl::Status EventStreamParser::EndLine() {
  string_view line = absl::StripPrefix(line_, kUtf8Bom);
  if (absl::ConsumePrefix(&line, "data:")) {
    absl::StrAppend(&data_, data_.empty() ? "" : "\n", absl::StripPrefix(line, " "));
  } else if (absl::ConsumePrefix(&line, "event:")) {
    name_ = std::string(absl::StripPrefix(line, " "));
  } else if (line.empty()) {
    if (!data_.empty()) TAU_RETURN_IF_ERROR(handler_(name_, data_));
    name_.clear();
    data_.clear();
  }
  return absl::OkStatus();
}

}  // namespace tau
