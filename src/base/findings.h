#ifndef TAU_BASE_FINDINGS_H_
#define TAU_BASE_FINDINGS_H_

#include <string>

#include "base/protos.h"
#include "base/text.h"

namespace tau {

// Adds a line to the report of `doctor` or `plugin check`. `outcome` is ok, warn or fail.
inline void AddFinding(api::Report& report, string_view subject, string_view outcome,
                       string_view detail, string_view remedy = "") {
  api::Report::Item& item = *report.add_items();
  item.set_subject(ValidUtf8(subject));
  item.set_outcome(std::string(outcome));
  item.set_detail(ValidUtf8(detail));
  item.set_remedy(ValidUtf8(remedy));
}

}  // namespace tau

#endif  // TAU_BASE_FINDINGS_H_
