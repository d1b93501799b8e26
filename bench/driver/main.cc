// taud's plugin host and hook dispatcher, without the rest of the daemon, for the benchmarks.
//
// Usage: driver CONFIG_DIR. Once the plugins have started, it prints how many are ready. For each
// line `ROUNDS MESSAGES BYTES` on stdin, it then sends ROUNDS `context` hooks of that many messages
// of that size, and prints the seconds that each took as a JSON array.

#include <chrono>
#include <filesystem>
#include <iostream>
#include <string>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "base/json.h"
#include "base/log.h"
#include "coordinator/dispatcher.h"
#include "coordinator/plugin_gateway.h"
#include "host/plugin_host.h"
#include "model/catalog.h"
#include "process/tuning.h"
#include "store/database.h"
#include "store/state_file.h"

namespace tau {
namespace {

// Like a turn, this thread hands each hook to the RPC loop's and waits for the replies.
absl::StatusOr<double> TimeHook(const Dispatcher& dispatcher,
                                const std::vector<std::string>& messages) {
  const auto began = std::chrono::steady_clock::now();
  const auto fill = [&](wire::HandleEventRequest& request) {
    wire::ContextPayload& context = *request.mutable_payload()->mutable_context();
    context.mutable_messages()->Add(messages.begin(), messages.end());
  };
  size_t passed = 0;
  for (const HookReply& reply : dispatcher.AskAll("context", fill)) {
    if (reply.trace.step.verdict() == "pass") ++passed;
  }
  if (passed != dispatcher.plugins().size()) return absl::InternalError("a plugin missed a hook");
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

absl::Status AnswerRequests(const PluginHost& host) {
  const std::stop_source stop;
  const auto show = [](const api::Notice& notice) { std::cerr << notice.text() << '\n'; };
  const Dispatcher dispatcher([&] { return host.Current(); }, "bench", show, stop.get_token());
  std::cout << dispatcher.plugins().size() << '\n' << std::flush;

  for (size_t rounds = 0, count = 0, size = 0; std::cin >> rounds >> count >> size;) {
    const std::vector<std::string> messages(count, std::string(size, 'x'));
    std::vector<double> seconds(rounds);
    for (double& taken : seconds) {
      TAU_ASSIGN_OR_RETURN(taken, TimeHook(dispatcher, messages));
    }
    std::cout << DumpJson(seconds) << '\n' << std::flush;
  }
  return absl::OkStatus();
}

absl::Status Drive(const std::string& config_dir) {
  TuneProcess();
  const Environment environment = Environment::OfThisProcess();
  TAU_ASSIGN_OR_RETURN(const Paths paths, Paths::Resolve(config_dir, environment));
  std::filesystem::create_directory(paths.runtime_dir);
  TAU_RETURN_IF_ERROR(OpenLog(paths.log_file(), /*also_stderr=*/false));
  TAU_ASSIGN_OR_RETURN(Config loaded, LoadConfig(paths.config_dir, environment));
  CurrentConfig config(std::move(loaded));
  TAU_ASSIGN_OR_RETURN(const auto database, Database::Open(paths.database()));
  TAU_ASSIGN_OR_RETURN(const auto state, StateFile::Open(paths.plugin_state()));

  EventLoop loop;
  Workers workers;
  TAU_ASSIGN_OR_RETURN(const auto rpc, RpcLoop::Create());
  TAU_ASSIGN_OR_RETURN(const auto host,
                       PluginHost::Create({paths, config, *state, *database, loop, workers, *rpc}));
  const auto models = NewModelCatalog(config);
  const Dependencies dependencies{*host, *models, *database, workers};
  Sessions sessions(dependencies);
  const auto services = NewPluginGateway(sessions);

  host->Start(*services, environment);
  const absl::Cleanup shut_down = [&] { host->Shutdown(); };
  host->WaitUntilReady({});
  return AnswerRequests(*host);
}

}  // namespace
}  // namespace tau

int main(int argc, char** argv) {
  const absl::Status status =
      argc == 2 ? tau::Drive(argv[1]) : absl::InvalidArgumentError("usage: driver CONFIG_DIR");
  if (!status.ok()) std::cerr << status.message() << '\n';
  return status.ok() ? 0 : 1;
}
