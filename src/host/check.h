#ifndef TAU_HOST_CHECK_H_
#define TAU_HOST_CHECK_H_

#include <functional>
#include <string>

#include "host/rehearsal.h"

namespace tau {

using SchemaCheck = std::function<absl::Status(string_view schema)>;

// `tauctl plugin check`: starts the plugin or Python extension at `path` alone, and tries each part
// of the contract on it. It runs no tool and no command. Blocks.
api::Report CheckPlugin(const std::string& path, Workplace workplace, const Examiner& examiner,
                        const SchemaCheck& check_schema);

}  // namespace tau

#endif  // TAU_HOST_CHECK_H_
