#include "coordinator/notices.h"

#include "absl/strings/str_cat.h"
#include "base/log.h"

namespace tau {
namespace {

constexpr size_t kMaxNoticeBytes = size_t{16} << 10;

api::Notice NewNotice(LogLevel level, string_view text) {
  api::Notice notice;
  notice.set_level(level == LogLevel::kError  ? "error"
                   : level == LogLevel::kWarn ? "warn"
                                              : "info");
  notice.set_text(ValidUtf8(Abbreviate(text, kMaxNoticeBytes)));
  notice.set_diagnostic(true);
  return notice;
}

}  // namespace

api::Notice Info(string_view text) { return NewNotice(LogLevel::kInfo, text); }

api::Notice Warning(string_view text) { return NewNotice(LogLevel::kWarn, text); }

api::Notice NoticeOf(const std::string& plugin, const wire::Diagnostic& diagnostic) {
  std::string text;
  if (!diagnostic.extension_name().empty() && diagnostic.extension_name() != plugin) {
    absl::StrAppend(&text, diagnostic.extension_name(), ": ");
  }
  if (!diagnostic.path().empty()) absl::StrAppend(&text, diagnostic.path(), ": ");
  api::Notice notice = NewNotice(ParseLogLevel(diagnostic.severity()), text + diagnostic.message());
  notice.set_source(plugin);
  return notice;
}

std::string NoticeText(const api::Notice& notice) {
  return absl::StrCat(notice.level(), ": ",
                      notice.source().empty() ? "" : absl::StrCat("[", notice.source(), "] "),
                      notice.text());
}

void LogNotice(const api::Notice& notice) {
  Log(ParseLogLevel(notice.level()), notice.source().empty() ? "taud" : notice.source(),
      notice.text());
}

}  // namespace tau
