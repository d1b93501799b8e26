#ifndef TAU_HOST_DIAGNOSE_H_
#define TAU_HOST_DIAGNOSE_H_

#include "host/rehearsal.h"

namespace tau {

// The items of `tauctl doctor` on the plugins folder, each plugin, and Python. It blocks while it
// tries the Python host, which it starts with no extensions.
api::Report DiagnosePlugins(const Workplace& workplace, const Examiner& examiner);

}  // namespace tau

#endif  // TAU_HOST_DIAGNOSE_H_
