#include "host/executable.h"

#include <elf.h>
#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>

#include "absl/strings/str_cat.h"
#include "base/files.h"
#include "base/sha256.h"
#include "base/unique_fd.h"

namespace tau {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxHashedBytes = size_t{1} << 30;

// Many systems give each user a group of their own, and a umask of 002 with it.
bool IsOwnPrivateGroup(gid_t gid) {
  std::array<char, 4096> user_text{};
  std::array<char, 4096> group_text{};
  passwd user{};
  group team{};
  passwd* found_user = nullptr;
  group* found_group = nullptr;
  getpwuid_r(geteuid(), &user, user_text.data(), user_text.size(), &found_user);
  getgrgid_r(gid, &team, group_text.data(), group_text.size(), &found_group);
  return found_user != nullptr && found_group != nullptr && user.pw_gid == gid &&
         string_view(user.pw_name) == team.gr_name && team.gr_mem[0] == nullptr;
}

// In a sticky folder such as /tmp, others can add files and cannot replace ours.
enum class Sticky { kRefuse, kAccept };

absl::Status CheckWriters(const std::string& path, Sticky sticky) {
  struct stat info{};
  if (stat(path.c_str(), &info) != 0) return ErrnoError(absl::StrCat("cannot examine ", path));
  if (info.st_uid != geteuid() && info.st_uid != 0) {
    return absl::PermissionDeniedError(absl::StrCat(
        path, " belongs to another user, who can write to it. Replace it with a copy of your own"));
  }
  if (sticky == Sticky::kAccept && (info.st_mode & S_ISVTX) != 0) return absl::OkStatus();
  if ((info.st_mode & S_IWOTH) != 0 ||
      ((info.st_mode & S_IWGRP) != 0 && !IsOwnPrivateGroup(info.st_gid))) {
    return absl::PermissionDeniedError(
        absl::StrCat("other users can write to ", path, ". Run `chmod go-w ", path, "`"));
  }
  return absl::OkStatus();
}

std::string FirstBytes(const std::string& path) {
  std::string bytes(256, '\0');
  const UniqueFd file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  bytes.resize(std::max<ssize_t>(0, read(file.get(), bytes.data(), bytes.size())));
  return bytes;
}

std::string MachineOf(const std::string& elf) {
  constexpr size_t kAt = offsetof(Elf64_Ehdr, e_machine);
  return elf.size() < kAt ? "" : elf.substr(kAt, sizeof(Elf64_Half));
}

}  // namespace

absl::Status CheckOnlyOwnerWrites(const std::string& path) {
  TAU_RETURN_IF_ERROR(CheckWriters(path, Sticky::kRefuse));
  std::error_code error;
  if (!fs::is_symlink(path, error)) return absl::OkStatus();
  return CheckWriters(fs::canonical(path, error).parent_path(), Sticky::kAccept);
}

absl::StatusOr<std::string> HashFile(const std::string& path) {
  TAU_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path, kMaxHashedBytes));
  return Sha256Hex(bytes);
}

std::string FileStamp(const std::string& path) {
  struct stat info{};
  if (stat(path.c_str(), &info) != 0) return "";
  return absl::StrCat(info.st_dev, ":", info.st_ino, ":", info.st_size, ":", info.st_ctim.tv_sec,
                      ":", info.st_ctim.tv_nsec);
}

bool IsScript(const std::string& path) { return FirstBytes(path).starts_with("#!"); }

std::string ExplainUnrunnable(const std::string& path) {
  const std::string start = FirstBytes(path);
  if (IsScript(path)) {
    const std::string line = start.substr(0, start.find('\n'));
    if (line.ends_with('\r')) return "Its lines end in CRLF: save it with LF.";
    return absl::StrCat("Check that its interpreter is installed (", PrintableLine(line), ").");
  }
  if (!start.starts_with(ELFMAG)) {
    if (access(path.c_str(), R_OK) != 0) return "";
    return "It is neither a Linux program nor a script with a #! line: it may be plain text, or "
           "built for another system.";
  }
  if (MachineOf(start) != MachineOf(FirstBytes("/proc/self/exe"))) {
    return "It was built for another processor architecture: rebuild it for this machine.";
  }
  if (access(path.c_str(), X_OK) != 0) {
    return "Its file system may be mounted noexec: try `private_copy: false` in its settings.";
  }
  return "It may be incomplete, or need a dynamic loader that this machine lacks.";
}

}  // namespace tau
