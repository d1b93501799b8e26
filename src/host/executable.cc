#include "host/executable.h"

#include <elf.h>
#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <sys/sendfile.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <set>

#include "absl/strings/str_cat.h"
#include "base/files.h"
#include "base/ids.h"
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

// Copies are not synced to disk, so none is trusted after the machine has gone down.
const std::string& BootId() {
  static const std::string kId =
      ReadFile("/proc/sys/kernel/random/boot_id", 1024).value_or(RandomHex(8));
  return kId;
}

// std::filesystem::copy_file would report a full disk as an I/O error.
std::error_code CopyProgram(const std::string& from, const fs::path& to) {
  constexpr size_t kBytesPerCall = size_t{1} << 30;
  const UniqueFd in(open(from.c_str(), O_RDONLY | O_CLOEXEC));
  if (!in) return {errno, std::generic_category()};
  const UniqueFd out(open(to.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0500));
  ssize_t sent = out ? 1 : -1;
  while (sent > 0) sent = sendfile(out.get(), in.get(), nullptr, kBytesPerCall);
  return {sent == 0 ? 0 : errno, std::generic_category()};
}

absl::Status MakeCopy(const Executable& executable, const std::string& stamp) {
  const fs::path target = executable.path;
  const fs::path draft = target.parent_path() / ("." + RandomHex(8));
  std::error_code error;
  fs::create_directories(target.parent_path(), error);
  if (!error) fs::permissions(target.parent_path().parent_path(), fs::perms::owner_all, error);
  if (!error) error = CopyProgram(executable.origin, draft);
  const bool unchanged = FileStamp(executable.origin) == stamp;
  if (!error && unchanged) fs::rename(draft, target, error);
  unlink(draft.c_str());
  if (!unchanged) {
    return absl::AbortedError("it changed while it was being read. Reload when it is complete");
  }
  if (!error) return absl::OkStatus();
  return absl::ErrnoToStatus(error.value(), absl::StrCat("cannot copy it to ", executable.path));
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

std::string ExplainUnrunnable(const std::string& path) {
  const std::string start = FirstBytes(path);
  if (start.starts_with("#!")) {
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

absl::StatusOr<std::shared_ptr<const Executable>> CopyStore::Prepare(
    const std::string& path, std::optional<bool> private_copy) {
  std::error_code error;
  if (!private_copy.value_or(!fs::is_symlink(path, error) && !FirstBytes(path).starts_with("#!"))) {
    return std::make_shared<const Executable>(Executable{path, path});
  }
  const std::string stamp = FileStamp(path);
  // The copy keeps the file's name, which `ps` shows.
  auto executable = std::make_shared<const Executable>(Executable{
      path,
      fs::path(folder_) / Sha256Hex(stamp + BootId()).substr(0, 16) / fs::path(path).filename()});
  {
    const std::scoped_lock lock(mu_);
    prepared_.push_back(executable);
  }
  if (!fs::exists(executable->path, error)) TAU_RETURN_IF_ERROR(MakeCopy(*executable, stamp));
  return executable;
}

void CopyStore::Prune() {
  const std::scoped_lock lock(mu_);
  std::set<fs::path> needed;
  std::erase_if(prepared_, [&](const auto& weak) {
    const auto executable = weak.lock();
    if (executable) needed.insert(fs::path(executable->path).parent_path());
    return !executable;
  });
  std::error_code ignored;
  for (fs::directory_iterator entry(folder_, ignored), end; entry != end;
       entry.increment(ignored)) {
    if (!needed.contains(entry->path())) fs::remove_all(entry->path(), ignored);
  }
}

}  // namespace tau
