#include "cli/author/placement.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/files.h"
#include "base/ids.h"
#include "base/paths.h"

namespace tau::cli {
namespace {

namespace fs = std::filesystem;

constexpr char kHiddenPrefix[] = ".tau-staged-";

// Runs std::filesystem calls, whose exceptions name the path.
template <typename Steps>
absl::Status TryFileSteps(Steps steps) {
  try {
    steps();
    return absl::OkStatus();
  } catch (const fs::filesystem_error& error) {
    return absl::FailedPreconditionError(error.what());
  }
}

bool IsByproduct(const fs::path& folder) {
  const std::string name = folder.filename();
  return name.starts_with('.') || name == "__pycache__" || fs::exists(folder / "pyvenv.cfg");
}

void CopySources(const fs::path& from, const fs::path& to) {
  fs::create_directory(to);
  for (const fs::directory_entry& entry : fs::directory_iterator(from)) {
    const fs::path copy = to / entry.path().filename();
    if (entry.is_symlink() || entry.is_regular_file()) {
      fs::copy(entry, copy, fs::copy_options::copy_symlinks);
    } else if (entry.is_directory() && !IsByproduct(entry)) {
      CopySources(entry, copy);
    }
  }
}

void RemoveHiddenFolders(const fs::path& folder) {
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.path().filename().string().starts_with(kHiddenPrefix)) fs::remove_all(entry);
  }
}

}  // namespace

std::string ExtensionsDir(const Environment& environment) {
  return HomeDir(environment) + "/.tau/extensions";
}

bool Exists(const std::string& path) {
  std::error_code error;
  return fs::exists(fs::symlink_status(path, error));
}

bool IsWithin(const std::string& path, const std::string& place) {
  std::error_code error;
  const fs::path inner = fs::canonical(path, error);
  const fs::path outer = fs::canonical(place, error);
  return !error && std::ranges::mismatch(outer, inner).in1 == outer.end();
}

absl::StatusOr<std::string> SetExtensionAside(const std::string& path,
                                              const Environment& environment) {
  const fs::path removed = fs::path(ExtensionsDir(environment)) / ".removed";
  fs::path aside;
  for (int number = 1; aside.empty() || Exists(aside); ++number) {
    aside = removed / std::to_string(number) / fs::path(path).filename();
  }
  TAU_RETURN_IF_ERROR(TryFileSteps([&] {
    fs::create_directories(aside.parent_path());
    fs::rename(path, aside);
  }));
  return aside.string();
}

absl::StatusOr<std::unique_ptr<Staged>> Staged::For(const std::string& folder,
                                                    const std::string& name) {
  std::unique_ptr<Staged> staged(new Staged(folder, name));
  TAU_RETURN_IF_ERROR(TryFileSteps([&] {
    // taud refuses a folder that others can write, which a lax umask would make of it.
    if (fs::create_directories(folder)) fs::permissions(folder, fs::perms::owner_all);
  }));
  staged->in_use_.Reset(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (flock(staged->in_use_.get(), LOCK_EX | LOCK_NB) == 0) {
    TryFileSteps([&] { RemoveHiddenFolders(folder); }).IgnoreError();
  }
  flock(staged->in_use_.get(), LOCK_SH);
  if (mkdir(staged->hidden_.c_str(), 0700) != 0) return ErrnoError("cannot write in " + folder);
  return staged;
}

Staged::Staged(std::string folder, std::string name)
    : folder_(std::move(folder)),
      name_(std::move(name)),
      hidden_(absl::StrCat(folder_, "/", kHiddenPrefix, RandomHex(4))) {}

Staged::~Staged() {
  std::error_code ignored;
  fs::remove_all(hidden_, ignored);
}

absl::Status Staged::WriteInside(const std::string& file, string_view content) const {
  TAU_RETURN_IF_ERROR(TryFileSteps([&] { fs::create_directory(path()); }));
  return WriteFileAtomically(path() + "/" + file, content, 0666);
}

absl::Status Staged::CopyFolder(const std::string& source) const {
  return TryFileSteps([&] { CopySources(source, path()); });
}

absl::Status Staged::Commit() const {
  if (std::rename(path().c_str(), destination().c_str()) == 0) return absl::OkStatus();
  return ErrnoError("cannot write " + destination());
}

absl::StatusOr<std::string> Staged::ReplaceExtension(const Environment& environment) const {
  // The new version goes aside and the two change places, so that the old one is never in the
  // hidden folder, which is deleted.
  TAU_ASSIGN_OR_RETURN(std::string aside, SetExtensionAside(path(), environment));
  if (renameat2(AT_FDCWD, aside.c_str(), AT_FDCWD, destination().c_str(), RENAME_EXCHANGE) == 0) {
    return aside;
  }
  const absl::Status failure = ErrnoError("cannot replace " + destination());
  std::error_code ignored;
  fs::remove_all(aside, ignored);
  return absl::FailedPreconditionError(
      absl::StrCat(failure.message(), ". Run `tauctl plugin remove ", name_, "` first."));
}

}  // namespace tau::cli
