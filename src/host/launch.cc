#include "host/launch.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <filesystem>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/files.h"
#include "base/log.h"

namespace tau {
namespace {

// What a sandboxed plugin gets without asking: enough to run, resolve names and verify TLS.
constexpr auto kPlainVariables = std::to_array<string_view>(
    {"PATH", "HOME", "USER", "LOGNAME", "LANG", "LANGUAGE", "TZ", "HTTP_PROXY", "HTTPS_PROXY",
     "ALL_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "all_proxy", "no_proxy"});
// Each names a path, which the plugin may read too.
constexpr std::array kCertificateVariables = {"SSL_CERT_FILE", "SSL_CERT_DIR", "CURL_CA_BUNDLE",
                                              "REQUESTS_CA_BUNDLE", "NODE_EXTRA_CA_CERTS"};
// clang-format off
constexpr std::array kSystemPaths = {
    "/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache",
    "/etc/ssl/certs", "/etc/ssl/openssl.cnf", "/etc/pki/tls/certs", "/etc/pki/ca-trust",
    "/etc/resolv.conf", "/etc/hosts", "/etc/nsswitch.conf", "/etc/gai.conf", "/etc/services",
    "/etc/passwd", "/etc/group", "/etc/localtime", "/etc/mime.types",
    "/dev/zero", "/dev/random", "/dev/urandom", "/proc/self", "/proc/cpuinfo", "/proc/meminfo",
    "/sys/devices/system/cpu", "/sys/kernel/mm/transparent_hugepage"};
// clang-format on

// The socket root, the runtime directory, and the folder that holds those of all daemons.
constexpr int kPrivateLevels = 3;

Environment GrantedEnvironment(const Environment& all, const SandboxConfig& sandbox) {
  const auto lists = [](const auto& names, const std::string& name) {
    return std::ranges::any_of(names, [&](string_view listed) { return listed == name; });
  };
  Environment granted;
  for (const auto& [name, value] : all.variables()) {
    if (name.starts_with("LC_") || lists(kPlainVariables, name) ||
        lists(kCertificateVariables, name) || lists(sandbox.env, name)) {
      granted.Set(name, value);
    }
  }
  return granted;
}

void Confine(const LaunchSpec& spec, const std::string& socket_folder, ChildOptions& options) {
  const SandboxConfig& sandbox = *spec.plugin.settings.sandbox;
  options.environment = GrantedEnvironment(options.environment, sandbox);
  options.environment.Set("TMPDIR", socket_folder);
  for (const auto* paths : {&sandbox.read, &sandbox.write}) {
    for (const std::string& path : *paths) {
      if (access(path.c_str(), F_OK) == 0) continue;
      Log(LogLevel::kWarn, spec.plugin.file,
          absl::StrCat("the sandbox cannot grant ", path, ", which does not exist"));
    }
  }

  Confinement& confinement = options.confinement.emplace(
      Confinement{sandbox.read, sandbox.write, sandbox.network, sandbox.memory_bytes});
  confinement.read.insert(confinement.read.end(), kSystemPaths.begin(), kSystemPaths.end());
  confinement.read.insert(confinement.read.end(), {options.executable, spec.plugin.path});
  for (const char* name : kCertificateVariables) {
    confinement.read.push_back(options.environment.Get(name));
  }
  confinement.write.insert(confinement.write.end(), {socket_folder, "/dev/null"});
}

absl::Status MakePrivateFolder(const std::filesystem::path& folder, int levels_above) {
  if (levels_above > 0) {
    TAU_RETURN_IF_ERROR(MakePrivateFolder(folder.parent_path(), levels_above - 1));
  }
  struct stat info{};
  if ((mkdir(folder.c_str(), 0700) != 0 && errno != EEXIST) || lstat(folder.c_str(), &info) != 0) {
    return ErrnoError(absl::StrCat("cannot create ", folder.string()));
  }
  if (S_ISDIR(info.st_mode) && info.st_uid == geteuid()) return absl::OkStatus();
  return absl::PermissionDeniedError(
      absl::StrCat(folder.string(), " is no longer a folder of yours. Restart taud"));
}

}  // namespace

absl::Status MakeSocketFolder(const std::string& folder) {
  return MakePrivateFolder(folder, kPrivateLevels);
}

ChildOptions ChildOptionsFor(const LaunchSpec& spec, const std::string& socket_folder) {
  ChildOptions options{.executable = spec.plugin.executable->path,
                       .arguments = spec.plugin.arguments,
                       .cwd = spec.placement.cwd,
                       .environment = spec.placement.environment,
                       .own_session = spec.plugin.settings.sandbox.has_value()};
  options.arguments.insert(options.arguments.begin(), spec.plugin.path);
  if (spec.plugin.settings.sandbox) Confine(spec, socket_folder, options);
  options.environment.Set("TAU_PLUGIN", "tau");
  options.environment.Set("PLUGIN_PROTOCOL_VERSIONS", "1,2");
  options.environment.Set("PLUGIN_UNIX_SOCKET_DIR", socket_folder);
  // The first two would switch the transport. The last is the daemon's line to systemd.
  for (const char* name : {"PLUGIN_MULTIPLEX_GRPC", "PLUGIN_CLIENT_CERT", "NOTIFY_SOCKET"}) {
    options.environment.Unset(name);
  }
  return options;
}

std::string LikelyCause(const LaunchSpec& spec, ChildExit exit, const std::string& last_words) {
  const std::string said = absl::AsciiStrToLower(last_words);
  const auto says = [&](string_view text) { return absl::StrContains(said, text); };
  if (says("this binary is a plugin")) {
    return "It is a go-plugin plugin for another host: its magic cookie must be TAU_PLUGIN=tau.";
  }
  if (spec.plugin.settings.sandbox && (says("permission denied") || says("memory"))) {
    return "Its sandbox may withhold a path, the network or the memory that it needs.";
  }
  if (says("error while loading shared libraries")) {
    return "A library is missing. If it lies beside the plugin, set `private_copy: false`.";
  }
  if (spec.plugin.python) return "Check that this Python has taud's package and its libraries.";
  if (says("panic: ") || says("traceback")) return "It has a bug in its start-up code.";
  if (exit.signal == SIGILL) return "It was probably built for a newer processor.";
  if (exit.signal == SIGKILL) return "The system may have run out of memory.";
  if (exit.signal != 0) return "The file may be incomplete or damaged.";
  return "It may be no Tau plugin, or lack a setting that it needs.";
}

}  // namespace tau
