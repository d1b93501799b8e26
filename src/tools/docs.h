#ifndef TAU_TOOLS_DOCS_H_
#define TAU_TOOLS_DOCS_H_

#include <string>

#include "base/status.h"
#include "base/text.h"
#include "coordinator/plugin.h"

namespace tau {

// Looks in taud's manual, and in each plugin's page at `plugins/<name>.md`. With a `path` alone it
// gives that page; with a `query`, the lines that match, in that page or in all; with neither, the
// list of pages. NotFound, naming the pages, if there is none at `path`.
absl::StatusOr<std::string> LookUpDocs(const PluginList& plugins, string_view query,
                                       string_view path);

}  // namespace tau

#endif  // TAU_TOOLS_DOCS_H_
