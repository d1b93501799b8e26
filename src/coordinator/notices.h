#ifndef TAU_COORDINATOR_NOTICES_H_
#define TAU_COORDINATOR_NOTICES_H_

#include <functional>
#include <string>

#include "base/protos.h"
#include "base/text.h"

namespace tau {

using NoticeSink = std::function<void(api::Notice)>;

// A diagnostic from taud itself.
api::Notice Info(string_view text);
api::Notice Warning(string_view text);

api::Notice NoticeOf(const std::string& plugin, const wire::Diagnostic& diagnostic);

// `warn: [plugin] text`.
std::string NoticeText(const api::Notice& notice);

void LogNotice(const api::Notice& notice);

}  // namespace tau

#endif  // TAU_COORDINATOR_NOTICES_H_
