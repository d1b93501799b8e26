#ifndef TAU_CLI_AUTHOR_DOWNLOAD_H_
#define TAU_CLI_AUTHOR_DOWNLOAD_H_

#include <string>

#include "base/status.h"

namespace tau::cli {

// Fetches an http or https URL, following redirects. It runs the program curl, which prints its own
// errors: with libcurl linked in, every run of tauctl would load some thirty more libraries.
absl::StatusOr<std::string> Download(const std::string& url, size_t max_bytes);

}  // namespace tau::cli

#endif  // TAU_CLI_AUTHOR_DOWNLOAD_H_
