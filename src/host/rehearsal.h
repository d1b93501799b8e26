#ifndef TAU_HOST_REHEARSAL_H_
#define TAU_HOST_REHEARSAL_H_

#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "base/either_stop.h"
#include "host/call_router.h"
#include "host/fleet.h"

namespace tau {

// What `plugin check` and `doctor` need from the host, which holds a ticket for them.
struct Examiner {
  PluginContext context;
  Workers& workers;
  Fleet& fleet;
  std::stop_token stop;
};

// One plugin process run alone, unsupervised, against a stand-in for the rest of taud. It reads the
// config, and sees no session and no stored state; what it stores is forgotten. Not thread-safe.
class Rehearsal {
 public:
  // The session that the stand-in pretends to have.
  static constexpr char kSession[] = "check";

  Rehearsal(const Examiner& examiner, const PluginFile& plugin, const Workplace& workplace);
  // Ends the process, and waits for it.
  ~Rehearsal();

  // The two halves of the start. Both block, and what follows needs both to have succeeded.
  absl::Status Identify();
  absl::Status Initialize();
  // Before Initialize, for a plugin whose right to its name is known: it can read its stored state.
  void ShowState(PluginState& state);

  Extension& extension() const { return *extension_; }
  absl::StatusOr<wire::HandleEventResponse> Send(wire::HandleEventRequest event);
  // The plugin's notifications and diagnostics since the last call.
  std::vector<api::Notice> TakeNotices();

 private:
  class StandIn;

  const std::unique_ptr<StandIn> stand_in_;
  const PluginContext context_;
  const LaunchSpec spec_;
  const EitherStop stop_;
  const std::shared_ptr<CallRouter> router_;
  std::shared_ptr<Extension> extension_;
};

}  // namespace tau

#endif  // TAU_HOST_REHEARSAL_H_
