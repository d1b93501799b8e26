#include "base/files.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <tuple>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "base/ids.h"
#include "base/unique_fd.h"

namespace tau {

absl::Status ErrnoError(string_view action) { return absl::ErrnoToStatus(errno, action); }

absl::StatusOr<std::string> ReadFile(const std::string& path, size_t max_bytes) {
  const std::string action = absl::StrCat("cannot read ", path);
  // Without O_NONBLOCK, opening a FIFO would wait for a writer.
  const UniqueFd file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat info{};
  if (!file || fstat(file.get(), &info) != 0) return ErrnoError(action);
  if (!S_ISREG(info.st_mode)) {
    return absl::FailedPreconditionError(absl::StrCat(action, ": it is not a regular file"));
  }
  std::string bytes;
  std::array<char, 65536> buffer{};
  while (std::cmp_less_equal(info.st_size, max_bytes) && bytes.size() <= max_bytes) {
    const ssize_t count = TEMP_FAILURE_RETRY(read(file.get(), buffer.data(), buffer.size()));
    if (count < 0) return ErrnoError(action);
    if (count == 0) return bytes;
    bytes.append(buffer.data(), count);
  }
  return absl::ResourceExhaustedError(
      absl::StrCat(action, ": it is over the limit of ", max_bytes, " bytes"));
}

absl::Status WriteAll(int fd, string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(write(fd, bytes.data(), bytes.size()));
    if (count < 0) return ErrnoError("write");
    bytes.remove_prefix(count);
  }
  return absl::OkStatus();
}

absl::Status WriteFileAtomically(const std::string& path, string_view bytes, mode_t mode) {
  const std::string action = absl::StrCat("cannot write ", path);
  std::error_code error;
  const auto target = std::filesystem::weakly_canonical(std::filesystem::absolute(path), error);
  if (error) return absl::ErrnoToStatus(error.value(), action);
  const auto draft = target.parent_path() / absl::StrCat(".tau-", RandomHex(8));

  const UniqueFd file(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
  if (!file) return ErrnoError(action);
  absl::Cleanup discard = [&] { unlink(draft.c_str()); };
  if (struct stat old{}; stat(target.c_str(), &old) == 0) {
    std::ignore = fchown(file.get(), old.st_uid, old.st_gid);  // Only root may give a file away.
    if (fchmod(file.get(), old.st_mode & 07777) != 0) return ErrnoError(action);
  }
  if (!WriteAll(file.get(), bytes).ok() || fsync(file.get()) != 0 ||
      rename(draft.c_str(), target.c_str()) != 0) {
    return ErrnoError(action);
  }
  std::move(discard).Cancel();

  const UniqueFd folder(open(target.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!folder || fsync(folder.get()) != 0) return ErrnoError(action);
  return absl::OkStatus();
}

}  // namespace tau
