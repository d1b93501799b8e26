#ifndef TAU_HOST_EXECUTABLE_H_
#define TAU_HOST_EXECUTABLE_H_

#include <string>

#include "base/status.h"

namespace tau {

// Refuses a file or folder that another user could change. For a link, that goes for the folder of
// its target too.
absl::Status CheckOnlyOwnerWrites(const std::string& path);

absl::StatusOr<std::string> HashFile(const std::string& path);

// Changes whenever the file, or the target of the link, does. Empty if there is none.
std::string FileStamp(const std::string& path);

bool IsScript(const std::string& path);

// Why the kernel may have refused to run the file, as a sentence. Empty if nothing shows.
std::string ExplainUnrunnable(const std::string& path);

}  // namespace tau

#endif  // TAU_HOST_EXECUTABLE_H_
