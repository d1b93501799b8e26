#ifndef TAU_BROKER_PLUGIN_CONTEXT_H_
#define TAU_BROKER_PLUGIN_CONTEXT_H_

#include <memory>

#include "broker/rpc_loop.h"
#include "broker/task_group.h"
#include "config/config.h"
#include "coordinator/plugin_services.h"
#include "coordinator/store.h"
#include "process/event_loop.h"

namespace tau {

// What running a plugin takes. The references are good while a ticket of `tasks` is held.
struct PluginContext {
  PluginServices& services;
  PluginState& state;
  const CurrentConfig& config;
  EventLoop& loop;
  RpcLoop& rpc;
  std::shared_ptr<TaskGroup> tasks;
};

}  // namespace tau

#endif  // TAU_BROKER_PLUGIN_CONTEXT_H_
