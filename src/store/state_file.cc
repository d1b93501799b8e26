#include "store/state_file.h"

#include <sys/stat.h>

#include <cerrno>
#include <cstdio>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "base/files.h"
#include "base/ids.h"
#include "base/json.h"
#include "base/log.h"

namespace tau {
namespace {

using PluginValues = std::map<std::string, std::string>;

// Go writes a map that was never filled as null.
bool IsGoMap(const Json& value) { return value.is_object() || value.is_null(); }

// DataLoss says what is wrong with the text.
absl::StatusOr<std::map<std::string, PluginValues>> ParseState(string_view text) {
  const absl::StatusOr<Json> root = ParseJson(text);
  if (!root.ok()) return absl::DataLossError(root.status().message());
  if (!IsGoMap(*root)) return absl::DataLossError("it is not a JSON object");
  std::map<std::string, PluginValues> values;
  for (const auto& [plugin, block] : root->items()) {
    if (!IsGoMap(block)) return absl::DataLossError(absl::StrCat(plugin, " is not an object"));
    for (const auto& [key, value] : block.items()) {
      if (!value.is_string()) {
        return absl::DataLossError(absl::StrCat(plugin, ".", key, " is not a string"));
      }
      values[plugin][key] = value.get<std::string>();
    }
  }
  return values;
}

size_t SizeOf(const PluginValues& values) {
  size_t size = 0;
  for (const auto& [key, value] : values) size += key.size() + value.size();
  return size;
}

}  // namespace

absl::StatusOr<std::unique_ptr<StateFile>> StateFile::Open(std::string path) {
  std::unique_ptr<StateFile> file(new StateFile(std::move(path)));
  const absl::MutexLock lock(&file->mu_);
  TAU_RETURN_IF_ERROR(file->RefreshOrSetAside());
  return file;
}

std::string StateFile::warning() const {
  const absl::MutexLock lock(&mu_);
  return warning_;
}

std::optional<std::string> StateFile::Get(const std::string& plugin, const std::string& key) {
  const absl::MutexLock lock(&mu_);
  Refresh().IgnoreError();  // Another writer may be half way through; what we last read serves.
  const auto block = values_.find(plugin);
  if (block == values_.end() || !block->second.contains(key)) return std::nullopt;
  return block->second.at(key);
}

absl::Status StateFile::Set(const std::string& plugin, const std::string& key,
                            const std::string& value) {
  const absl::MutexLock writing(&write_mu_);
  Values changed;
  {
    const absl::MutexLock lock(&mu_);
    TAU_RETURN_IF_ERROR(RefreshOrSetAside());
    changed = values_;
  }
  const size_t old_size = SizeOf(changed[plugin]);
  changed[plugin][key] = value;
  // A plugin that came over the limit from elsewhere can still shrink.
  if (const size_t size = SizeOf(changed[plugin]); size > kMaxPluginStateBytes && size > old_size) {
    return absl::ResourceExhaustedError(absl::StrCat(
        "the state of plugin ", plugin, " would take ", size, " bytes, and the limit is ",
        kMaxPluginStateBytes, ". Keep large data in a file of the plugin's own."));
  }
  const std::string text = Json(changed).dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
  if (text.size() > kMaxStateFileBytes) {
    return absl::ResourceExhaustedError(
        absl::StrCat(path_, " would be over the limit of ", kMaxStateFileBytes,
                     " bytes. Remove the state of plugins that you no longer use."));
  }
  chmod(path_.c_str(), 0600);  // The new file takes the mode of the old one, if there is one.
  TAU_RETURN_IF_ERROR(WriteFileAtomically(path_, text, 0600));
  const absl::MutexLock lock(&mu_);
  values_ = std::move(changed);
  // No file has this stamp. Taking the real one could miss a write that came just after ours.
  stamp_ = Stamp();
  return absl::OkStatus();
}

absl::Status StateFile::Refresh() {
  struct stat info{};
  if (stat(path_.c_str(), &info) != 0) {
    if (errno != ENOENT) return ErrnoError("cannot read " + path_);
    if (std::exchange(stamp_, std::nullopt)) values_.clear();
    return absl::OkStatus();
  }
  const Stamp stamp(info.st_ino, info.st_size, info.st_ctim.tv_sec, info.st_ctim.tv_nsec);
  if (stamp == stamp_) return absl::OkStatus();
  TAU_ASSIGN_OR_RETURN(const std::string text, ReadFile(path_, kMaxStateFileBytes));
  // A blank file was just created, or a writer has only begun.
  if (!absl::StripAsciiWhitespace(absl::StripPrefix(text, kUtf8Bom)).empty()) {
    TAU_ASSIGN_OR_RETURN(values_, ParseState(text));
  }
  stamp_ = stamp;
  return absl::OkStatus();
}

absl::Status StateFile::RefreshOrSetAside() {
  absl::Status status = Refresh();
  if (!absl::IsDataLoss(status)) return status;
  const std::string aside =
      absl::StrCat(path_, ".damaged-",
                   absl::FormatTime("%Y%m%d-", absl::Now(), absl::UTCTimeZone()), RandomHex(4));
  if (rename(path_.c_str(), aside.c_str()) != 0) {
    return ErrnoError(absl::StrCat(path_, " is damaged, and cannot be renamed"));
  }
  stamp_.reset();
  warning_ = absl::StrCat(path_, " is damaged: ", Abbreviate(status.message(), 300),
                          ". It is kept as ", aside, "; mend it and move it back.");
  Log(LogLevel::kWarn, "taud", warning_);
  return absl::OkStatus();
}

}  // namespace tau
