#include "broker/plugin_log.h"

#include "absl/strings/str_cat.h"

namespace tau {

bool PluginLog::Admit() {
  const bool admitted = lines_.Admit();
  if (!admitted) ++dropped_;
  if (dropped_ > 0 && complaints_.Admit()) {
    Write(LogLevel::kWarn,
          absl::StrCat("the plugin logs too fast; lines dropped: ", dropped_.exchange(0)));
  }
  return admitted;
}

}  // namespace tau
