#ifndef TAU_COORDINATOR_UI_INPUT_H_
#define TAU_COORDINATOR_UI_INPUT_H_

#include <stop_token>

#include "coordinator/sessions.h"

namespace tau {

// Offers a frontend's input to the plugins that draw in the session or have asked for its keys.
wire::UiInputResponse ForwardUiInput(Sessions& sessions, Session& session,
                                     const wire::UiInput& input, std::stop_token stop);

}  // namespace tau

#endif  // TAU_COORDINATOR_UI_INPUT_H_
