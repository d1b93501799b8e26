#ifndef TAU_BASE_PROTOS_H_
#define TAU_BASE_PROTOS_H_

// The Protobuf messages of both contracts, under short names.

#include "tau/control/v1/control.pb.h"
#include "tau/control/v1/events.pb.h"
#include "tau/control/v1/session.pb.h"
#include "tau/plugin/v1/agent.pb.h"
#include "tau/plugin/v1/extension.pb.h"
#include "tau/plugin/v1/host.pb.h"
#include "tau/plugin/v1/view.pb.h"

namespace tau {

namespace api = control::v1;
namespace wire = plugin::v1;

}  // namespace tau

#endif  // TAU_BASE_PROTOS_H_
