#ifndef TAU_CLI_AUTHOR_PLACEMENT_H_
#define TAU_CLI_AUTHOR_PLACEMENT_H_

// Where plugins and extensions live, and how they get there and leave.

#include <memory>
#include <string>

#include "base/environment.h"
#include "base/status.h"
#include "base/text.h"
#include "base/unique_fd.h"

namespace tau::cli {

// How plugins' files are named, by custom.
inline constexpr char kPluginFilePrefix[] = "tau-plugin-";

std::string ExtensionsDir(const Environment& environment);

// A link counts, even if it leads nowhere.
bool Exists(const std::string& path);

// Whether `path` is `place` or lies inside it, once links are followed.
bool IsWithin(const std::string& path, const std::string& place);

// Moves an extension to `.removed/N/` in the extensions folder, since it may be its author's only
// copy. N is the first number that has no earlier one of that name. Returns the new path.
absl::StatusOr<std::string> SetExtensionAside(const std::string& path,
                                              const Environment& environment);

// A file or folder that is made in a hidden folder beside its destination, and then takes its place
// in one step. What is left in the hidden folder goes with this object.
class Staged {
 public:
  // Creates `folder` if need be, and clears it of the hidden folders of interrupted runs.
  static absl::StatusOr<std::unique_ptr<Staged>> For(const std::string& folder,
                                                     const std::string& name);
  Staged(const Staged&) = delete;
  ~Staged();

  const std::string& name() const { return name_; }
  // It ends in the name too.
  std::string path() const { return hidden_ + "/" + name_; }
  std::string destination() const { return folder_ + "/" + name_; }

  // Makes it a folder, with this file in it.
  absl::Status WriteInside(const std::string& file, string_view content) const;
  // Makes it a copy of a source folder, less hidden folders, caches and virtual environments.
  absl::Status CopyFolder(const std::string& source) const;

  // Replaces a file that is at the destination.
  absl::Status Commit() const;
  // Replaces the extension that is at the destination, and returns where that one is set aside.
  // On failure, it is still at the destination.
  absl::StatusOr<std::string> ReplaceExtension(const Environment& environment) const;

 private:
  Staged(std::string folder, std::string name);

  std::string folder_;
  std::string name_;
  std::string hidden_;
  // A shared lock on the folder, which keeps other runs from clearing it.
  UniqueFd in_use_;
};

}  // namespace tau::cli

#endif  // TAU_CLI_AUTHOR_PLACEMENT_H_
