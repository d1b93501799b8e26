#ifndef TAU_CONFIG_HOST_SECTION_H_
#define TAU_CONFIG_HOST_SECTION_H_

#include <string>

#include "base/environment.h"
#include "config/config.h"
#include "config/section.h"

namespace tau {

// Reads `host`. Relative paths start at `config_dir`.
HostConfig ReadHost(Section host, const std::string& config_dir, const Environment& environment);

}  // namespace tau

#endif  // TAU_CONFIG_HOST_SECTION_H_
