#include "base/paths.h"

#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

#include "absl/strings/str_cat.h"
#include "base/files.h"
#include "base/sha256.h"

namespace tau {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxRuntimeRoot = 47;
constexpr size_t kRuntimeNameLength = 12;

std::string ChooseConfigDir(const std::string& flag, const Environment& environment) {
  for (const std::string& named : {flag, environment.Get("TAU_CONFIG_DIR")}) {
    if (!named.empty()) return ExpandHome(named, environment);
  }
  const std::string xdg = environment.Get("XDG_CONFIG_HOME");
  return (xdg.empty() ? HomeDir(environment) + "/.config" : xdg) + "/tau";
}

absl::StatusOr<std::string> RuntimeRoot(const Environment& environment) {
  std::string root = environment.Get("TAU_RUNTIME_DIR");
  if (root.empty()) root = absl::StrCat("/tmp/tau-", geteuid());
  if (mkdir(root.c_str(), 0700) != 0 && errno != EEXIST) {
    return ErrnoError(absl::StrCat("cannot create ", root));
  }
  struct stat info{};
  if (lstat(root.c_str(), &info) != 0 || !S_ISDIR(info.st_mode) || info.st_uid != geteuid() ||
      (info.st_mode & 077) != 0 || root.size() > kMaxRuntimeRoot || !root.starts_with('/')) {
    return absl::FailedPreconditionError(absl::StrCat(
        root, " cannot hold taud's sockets. Set TAU_RUNTIME_DIR to a folder that you own, with ",
        "mode 0700 and an absolute path of at most ", kMaxRuntimeRoot, " bytes."));
  }
  return root;
}

}  // namespace

absl::StatusOr<Paths> Paths::Resolve(const std::string& flag, const Environment& environment) {
  const std::string chosen = ChooseConfigDir(flag, environment);
  std::error_code error;
  if (fs::create_directories(chosen, error)) fs::permissions(chosen, fs::perms::owner_all, error);
  Paths paths;
  if (!error) paths.config_dir = fs::canonical(chosen, error);
  if (error) {
    return absl::FailedPreconditionError(absl::StrCat("cannot use the config directory ", chosen,
                                                      ": ", error.message(),
                                                      ". Name another with --config-dir."));
  }
  TAU_ASSIGN_OR_RETURN(const std::string root, RuntimeRoot(environment));
  paths.runtime_dir = root + "/" + Sha256Hex(paths.config_dir).substr(0, kRuntimeNameLength);
  return paths;
}

std::string InstallPrefix() {
  return fs::read_symlink("/proc/self/exe").parent_path().parent_path();
}

std::string HomeDir(const Environment& environment) {
  if (std::string home = environment.Get("HOME"); !home.empty()) return home;
  static const std::string kFromDatabase = [] {
    const passwd* user = getpwuid(geteuid());
    return user != nullptr ? user->pw_dir : "/";
  }();
  return kFromDatabase;
}

std::string ExpandHome(const std::string& path, const Environment& environment) {
  return path == "~" || path.starts_with("~/") ? HomeDir(environment) + path.substr(1) : path;
}

}  // namespace tau
