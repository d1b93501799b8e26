#include <algorithm>
#include <filesystem>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/files.h"
#include "base/sha256.h"
#include "cli/author/author.h"
#include "cli/author/download.h"
#include "cli/author/placement.h"
#include "cli/present.h"

namespace tau::cli {
namespace {

constexpr size_t kMaxInstalledBytes = size_t{512} << 20;

// What the user has asked to install.
struct InstallSource {
  enum class Kind { kUrl, kFile, kFolder };

  bool is_extension() const { return kind == Kind::kFolder || name.ends_with(".py"); }

  Kind kind;
  std::string location;
  // What it is called once installed.
  std::string name;
  // In lower case, or empty.
  std::string sha256;
};

absl::StatusOr<InstallSource> UrlSource(const std::string& url) {
  if (!absl::StartsWithIgnoreCase(url, "https://") && !absl::StartsWithIgnoreCase(url, "http://")) {
    return absl::InvalidArgumentError("a URL must start with https:// or http://");
  }
  const std::string path = url.substr(0, url.find_first_of("?#")).substr(url.find("//") + 2);
  const size_t slash = path.rfind('/');
  if (slash == std::string::npos || slash + 1 == path.size()) {
    return absl::InvalidArgumentError("the URL must end in the name of the plugin's file");
  }
  return InstallSource{InstallSource::Kind::kUrl, url, path.substr(slash + 1)};
}

absl::StatusOr<InstallSource> LocalSource(const std::string& argument,
                                          const Environment& environment) {
  TAU_ASSIGN_OR_RETURN(const std::string path, ExistingPath(argument, environment));
  const std::string name = std::filesystem::path(path).filename();
  if (!std::filesystem::is_directory(path)) {
    return InstallSource{InstallSource::Kind::kFile, path, name};
  }
  const std::string manifest = ReadFile(path + "/pyproject.toml", kMaxInstalledBytes).value_or("");
  if (!Exists(path + "/extension.py") && !absl::StrContains(manifest, "tool.tau")) {
    return absl::FailedPreconditionError(absl::StrCat(
        path,
        " is no Python extension: it has neither extension.py nor [tool.tau] in "
        "pyproject.toml. For a compiled plugin, build it and give the path of its program."));
  }
  return InstallSource{InstallSource::Kind::kFolder, path, name};
}

absl::StatusOr<InstallSource> IdentifySource(const std::string& argument, const std::string& sha256,
                                             const Environment& environment) {
  TAU_ASSIGN_OR_RETURN(InstallSource source, absl::StrContains(argument, "://")
                                                 ? UrlSource(argument)
                                                 : LocalSource(argument, environment));
  source.sha256 = absl::AsciiStrToLower(sha256);
  if (sha256.empty() && source.kind == InstallSource::Kind::kUrl) {
    return absl::InvalidArgumentError(
        "a URL needs --sha256, so that only the file that you mean is run. Get the hash from the "
        "plugin's publisher.");
  }
  if (!sha256.empty() && source.kind == InstallSource::Kind::kFolder) {
    return absl::InvalidArgumentError("--sha256 is for a file, and this is a folder");
  }
  if (!sha256.empty() &&
      (sha256.size() != 64 || !std::ranges::all_of(sha256, absl::ascii_isxdigit))) {
    return absl::InvalidArgumentError("--sha256 takes 64 hex digits, as sha256sum prints them");
  }
  if (source.name.starts_with('.') || (source.is_extension() && source.name.starts_with('_'))) {
    return absl::FailedPreconditionError(absl::StrCat(
        "taud skips names that start with ", source.name.substr(0, 1), ". Rename ", source.name));
  }
  if (const std::string place = ExtensionsDir(environment) + "/" + source.name;
      source.is_extension() && IsWithin(source.location, place)) {
    return absl::FailedPreconditionError(
        absl::StrCat(source.location, " is already installed as ", place,
                     ", or is part of it. To load your changes, run `tauctl reload`."));
  }
  return source;
}

absl::Status Fetch(const InstallSource& source, const Staged& staged) {
  if (source.kind == InstallSource::Kind::kFolder) return staged.CopyFolder(source.location);
  TAU_ASSIGN_OR_RETURN(const std::string bytes,
                       source.kind == InstallSource::Kind::kUrl
                           ? Download(source.location, kMaxInstalledBytes)
                           : ReadFile(source.location, kMaxInstalledBytes));
  if (const std::string hash = Sha256Hex(bytes); !source.sha256.empty() && hash != source.sha256) {
    return absl::FailedPreconditionError(absl::StrCat("the SHA-256 of ", source.name, " is ", hash,
                                                      ", not ", source.sha256,
                                                      ". Nothing was run or installed."));
  }
  return WriteFileAtomically(staged.path(), bytes, source.is_extension() ? 0644 : 0755);
}

// Shows only what is not in order, unless the check fails.
absl::Status CheckStaged(const Context& context, const Client& client, const Staged& staged) {
  api::CheckPluginRequest request;
  *request.mutable_client() = context.Where();
  request.set_path(staged.path());
  TAU_ASSIGN_OR_RETURN(const api::Report report, client.Call(rpc::kCheckPlugin, request));
  if (std::ranges::count(report.items(), "fail", &api::Report::Item::outcome) > 0) {
    return absl::FailedPreconditionError(absl::StrCat(
        context.PrintReport(report).message(), ", so ", staged.name(), " was not installed"));
  }
  api::Report warnings;
  for (const api::Report::Item& item : report.items()) {
    if (item.outcome() == "warn") *warnings.add_items() = item;
  }
  context.err.Print(ReportLines(warnings, context.err.width()));
  return absl::OkStatus();
}

absl::Status Place(const Context& context, const InstallSource& source, const Staged& staged) {
  if (!source.is_extension() || !Exists(staged.destination())) return staged.Commit();
  TAU_ASSIGN_OR_RETURN(const std::string aside, staged.ReplaceExtension(context.environment));
  context.err.Print("The version before is kept in " + aside);
  return absl::OkStatus();
}

// Why the reload did not start this plugin, or empty. Another plugin's failure does not count.
std::string LoadProblem(const api::ReloadResponse& reload, const std::string& file) {
  const auto& plugins = reload.plugins();
  const auto has_error = [](const api::Plugin& plugin) { return !plugin.error().empty(); };
  if (reload.failed() && std::ranges::none_of(plugins, has_error)) {
    return "the reload failed. Mend the cause, then run `tauctl reload`.";
  }
  const auto plugin = std::ranges::find(plugins, file, &api::Plugin::file);
  if (plugin == plugins.end()) return "taud takes its name for that of a backup. Rename it.";
  if (plugin->state() != "disabled") return plugin->error();
  return absl::StrCat("it is disabled. Run `tauctl plugin enable ", file, "`.");
}

absl::Status InstallPlugin(const Context& context, const std::string& argument,
                           const std::string& sha256) {
  TAU_ASSIGN_OR_RETURN(const InstallSource source,
                       IdentifySource(argument, sha256, context.environment));
  TAU_ASSIGN_OR_RETURN(const Client client, context.Connect());
  TAU_ASSIGN_OR_RETURN(const api::StatusResponse status, client.Call(rpc::kStatus));
  const std::string folder =
      source.is_extension() ? ExtensionsDir(context.environment) : status.plugins_dir();
  TAU_ASSIGN_OR_RETURN(const auto staged, Staged::For(folder, source.name));
  TAU_RETURN_IF_ERROR(Fetch(source, *staged));
  TAU_RETURN_IF_ERROR(CheckStaged(context, client, *staged));
  TAU_RETURN_IF_ERROR(Place(context, source, *staged));

  TAU_ASSIGN_OR_RETURN(const api::ReloadResponse reload, ReloadAfterChange(context, client));
  const std::string path = staged->destination();
  if (const std::string problem = LoadProblem(reload, source.name);
      !source.is_extension() && !problem.empty()) {
    return absl::FailedPreconditionError(
        absl::StrCat(path, " is in place, but has not loaded: ", problem));
  }
  context.PrintResult({{"path", path}}, "Installed " + path);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<api::ReloadResponse> ReloadAfterChange(const Context& context,
                                                      const Client& client) {
  api::ReloadRequest request;
  *request.mutable_client() = context.Where();
  TAU_ASSIGN_OR_RETURN(api::ReloadResponse reload, client.Call(rpc::kReload, request));
  context.PrintNotices(reload.notices());
  return reload;
}

void AddInstallCommand(Command plugin) {
  Command command = plugin.Add("install", "Check a plugin, copy it into place, and reload");
  auto& source = command.Keep<std::string>();
  auto& sha256 = command.Keep<std::string>();
  command
      .Argument("SOURCE", source,
                "A plugin's program, a Python extension's file or folder, or the URL of a file")
      .Option("--sha256", "HASH", sha256, "Refuse a file with any other hash. A URL needs it")
      .Footer("The check runs the plugin, so install only what you trust.")
      .Run([&](const Context& context) { return InstallPlugin(context, source, sha256); });
}

}  // namespace tau::cli
