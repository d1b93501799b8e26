#ifndef TAU_HOST_PYTHON_HOST_H_
#define TAU_HOST_PYTHON_HOST_H_

#include <string>
#include <vector>

#include "config/config.h"
#include "coordinator/plugin.h"
#include "host/discovery.h"

namespace tau {

// The Python host as a plugin of that session. Its `problem` says if Python is missing.
PluginFile PythonHostFile(const HostConfig& config, const PluginRecord& record,
                          const Workplace& workplace);

// Of the extensions that are recorded as guards, each under its path, those that the session looks
// for and that still exist.
std::vector<std::string> RememberedGuards(const PluginMemory& memory, const Workplace& workplace);

// A look at the folders that errs towards yes, and runs no Python.
bool MayHaveExtensions(const Workplace& workplace);

}  // namespace tau

#endif  // TAU_HOST_PYTHON_HOST_H_
