#include "cli/context.h"

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <iterator>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "cli/daemon.h"
#include "cli/present.h"

namespace tau::cli {

absl::StatusOr<Client> Context::Connect() const {
  TAU_ASSIGN_OR_RETURN(RunningDaemon daemon, FindOrStartDaemon(paths));
  if (const std::string warning = VersionWarning(daemon.status); !warning.empty()) {
    err.Print(NoticeLines(MakeNotice("warn", warning), err.width()));
  }
  return std::move(daemon.client);
}

api::ClientContext Context::Where() const {
  api::ClientContext client;
  std::error_code deleted;
  client.set_cwd(std::filesystem::current_path(deleted).string());
  for (std::string& entry : environment.Entries()) client.add_environment(std::move(entry));
  return client;
}

void Context::PrintResult(const Json& value, string_view text) const {
  if (json) {
    out.PrintJson(value);
  } else {
    out.Print(text);
  }
}

void Context::PrintNotices(const google::protobuf::RepeatedPtrField<api::Notice>& notices) const {
  for (const api::Notice& notice : notices) err.Print(NoticeLines(notice, err.width()));
}

absl::Status Context::PrintReport(const api::Report& report) const {
  if (json) {
    out.PrintJson(ToJson(report.items()));
  } else {
    out.Print(ReportLines(report, out.width()));
  }
  const auto failed = std::ranges::count(report.items(), "fail", &api::Report::Item::outcome);
  if (failed == 0) return absl::OkStatus();
  return absl::FailedPreconditionError(Plural(failed, "check") + " failed");
}

absl::StatusOr<std::string> ExistingPath(const std::string& path, const Environment& environment) {
  std::error_code error;
  const std::filesystem::path absolute =
      std::filesystem::absolute(ExpandHome(path, environment), error).lexically_normal();
  if (!std::filesystem::exists(absolute, error)) {
    return absl::NotFoundError(absl::StrCat("there is no file or folder ", path));
  }
  return (absolute.has_filename() ? absolute : absolute.parent_path()).string();
}

std::string ArgumentOrStdin(const std::string& argument) {
  if (argument != "-") return ValidUtf8(argument);
  const std::string input(std::istreambuf_iterator<char>(std::cin), {});
  return ValidUtf8(absl::StripPrefix(input, kUtf8Bom));
}

}  // namespace tau::cli
