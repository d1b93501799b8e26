#include "host/copy_store.h"

#include <fcntl.h>
#include <sys/sendfile.h>

#include <cerrno>
#include <filesystem>
#include <set>

#include "absl/strings/str_cat.h"
#include "base/files.h"
#include "base/ids.h"
#include "base/sha256.h"
#include "base/unique_fd.h"
#include "host/executable.h"

namespace tau {
namespace {

namespace fs = std::filesystem;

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

absl::StatusOr<std::shared_ptr<const Executable>> CopyStore::Prepare(
    const std::string& path, std::optional<bool> private_copy) {
  std::error_code error;
  if (!private_copy.value_or(!fs::is_symlink(path, error) && !IsScript(path))) {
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
