#ifndef TAU_HOST_PYTHON_HOST_H_
#define TAU_HOST_PYTHON_HOST_H_

#include <string>

#include "config/config.h"
#include "coordinator/plugin.h"
#include "host/discovery.h"

namespace tau {

// `host.python`, else the interpreter that was installed with taud.
std::string PythonInterpreter(const HostConfig& config);

// The Python host as a plugin of that session. Its `problem` says if Python is missing.
PluginFile PythonHostFile(const HostConfig& config, const PluginRecord& record,
                          const Workplace& workplace);

// A look at the folders that errs towards yes, and runs no Python.
bool MayHaveExtensions(const Workplace& workplace);

}  // namespace tau

#endif  // TAU_HOST_PYTHON_HOST_H_
