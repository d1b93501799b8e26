#include "cli/output.h"

#include <google/protobuf/util/json_util.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdlib>

#include "absl/strings/str_cat.h"
#include "base/files.h"
#include "render/layout.h"

namespace tau::cli {
namespace {

constexpr int kDefaultColumns = 80;

std::string ProtoJson(const google::protobuf::Message& message, bool with_defaults) {
  google::protobuf::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
  options.always_print_primitive_fields = with_defaults;
  std::string text;
  return google::protobuf::util::MessageToJsonString(message, &text, options).ok() ? text : "null";
}

}  // namespace

Output::Output(int fd, const Environment& environment)
    : fd_(fd),
      is_terminal_(isatty(fd)),
      palette_(render::ChoosePalette(is_terminal_, environment)) {
  // Only the chat needs bold and faint text to stay legible without colour.
  if (palette_ == render::Palette::kNoColor) palette_ = render::Palette::kPlain;
}

void Output::Write(string_view bytes) const {
  const absl::Status written = WriteAll(fd_, bytes);
  if (written.ok() || fd_ != STDOUT_FILENO) return;
  // A script must not take a cut-off result for a whole one.
  WriteAll(STDERR_FILENO, absl::StrCat("tauctl: output: ", written.message(), "\n")).IgnoreError();
  std::_Exit(EXIT_FAILURE);
}

void Output::Print(string_view text) const {
  std::string printable = Printable(text);
  if (!printable.empty() && !printable.ends_with('\n')) printable += '\n';
  Write(printable);
}

void Output::Print(const render::Line& line) const { Print(render::Lines{line}); }

void Output::Print(const render::Lines& lines) const { Write(render::ToAnsi(lines, palette_)); }

void Output::Print(const render::Table& table) const { Print(table.Render(width())); }

void Output::PrintPart(string_view text) const { Write(Printable(text)); }

void Output::PrintJson(const Json& value) const {
  Write(value.dump(2, ' ', /*ensure_ascii=*/is_terminal_, Json::error_handler_t::replace) + "\n");
}

void Output::PrintJsonLine(const google::protobuf::Message& message, string_view key) const {
  const std::string json = ProtoJson(message, false);
  Write(key.empty() ? json + "\n" : absl::StrCat("{\"", key, "\":", json, "}\n"));
}

int Output::width() const {
  if (!is_terminal_) return render::kUnlimitedWidth;
  winsize size{};
  return ioctl(fd_, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : kDefaultColumns;
}

int Output::panel_width() const {
  return is_terminal_ ? render::BoxWidth(width()) : kDefaultColumns;
}

Json ToJson(const google::protobuf::Message& message) {
  return Json::parse(ProtoJson(message, true), nullptr, /*allow_exceptions=*/false);
}

}  // namespace tau::cli
