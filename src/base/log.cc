#include "base/log.h"

#include <fcntl.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/rotating_file_sink.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <sys/stat.h>

#include <array>
#include <memory>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/ids.h"

namespace tau {
namespace {

constexpr size_t kMaxFileBytes = size_t{10} << 20;
constexpr size_t kRotatedFiles = 3;
constexpr size_t kMaxLineBytes = size_t{16} << 10;

std::shared_ptr<spdlog::logger> NewLogger(std::vector<spdlog::sink_ptr> sinks) {
  auto logger = std::make_shared<spdlog::logger>("", sinks.begin(), sinks.end());
  logger->set_pattern("%v");
  logger->flush_on(spdlog::level::info);
  logger->set_error_handler([](const std::string&) {});  // A full disk must not flood stderr.
  return logger;
}

// Replaced only by OpenLog, before other threads start.
std::shared_ptr<spdlog::logger>& Logger() {
  static auto logger = NewLogger({std::make_shared<spdlog::sinks::stderr_sink_mt>()});
  return logger;
}

}  // namespace

LogLevel ParseLogLevel(string_view name) {
  const std::string level = absl::AsciiStrToLower(name);
  if (level == "debug" || level == "trace") return LogLevel::kDebug;
  if (level == "warn" || level == "warning") return LogLevel::kWarn;
  return level == "error" || level == "fatal" ? LogLevel::kError : LogLevel::kInfo;
}

absl::Status OpenLog(const std::string& path, bool also_stderr) {
  spdlog::file_event_handlers handlers;
  handlers.after_open = [](const std::string&, std::FILE* file) {
    fchmod(fileno(file), 0600);
    fcntl(fileno(file), F_SETFD, FD_CLOEXEC);
  };
  try {
    std::vector<spdlog::sink_ptr> sinks = {std::make_shared<spdlog::sinks::rotating_file_sink_mt>(
        path, kMaxFileBytes, kRotatedFiles, false, handlers)};
    if (also_stderr) sinks.push_back(std::make_shared<spdlog::sinks::stderr_sink_mt>());
    Logger() = NewLogger(std::move(sinks));
  } catch (const spdlog::spdlog_ex& error) {
    return absl::FailedPreconditionError(error.what());
  }
  return absl::OkStatus();
}

void Log(LogLevel level, string_view source, string_view text) {
  static constexpr std::array kNames = {"DEBUG", "INFO", "WARN", "ERROR"};
  const std::string line =
      absl::StrCat(Timestamp(), " ", kNames[static_cast<size_t>(level)], " [",
                   PrintableLine(source), "] ", PrintableLine(Abbreviate(text, kMaxLineBytes)));
  Logger()->log(spdlog::level::info, spdlog::string_view_t(line));
}

}  // namespace tau
