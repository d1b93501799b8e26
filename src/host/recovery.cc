// What a Supervisor does by itself, when a process goes down.

#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "coordinator/notices.h"
#include "host/supervisor.h"

namespace tau {

void Supervisor::OnEnded(int serial, const std::string& ending) {
  const std::scoped_lock transition(transition_mu_);
  if (!current_ || current_->process().serial() != serial) return;
  const std::string reason = Detach()->process().WithLastWords(ending);
  RestartLater(absl::Now() - current_since_, reason);
}

void Supervisor::RestartLater(absl::Duration uptime, const std::string& reason) {
  const std::optional<absl::Duration> delay = restart_policy_.AfterCrash(uptime);
  api::Notice notice;
  if (delay) {
    restart_timer_ = context_.loop.After(*delay, [weak = weak_from_this(), tasks = context_.tasks] {
      tasks->Run([weak] {
        if (const auto self = weak.lock()) self->Restart();
      });
    });
    Publish([&](PluginStatus& status) {
      status.phase = PluginPhase::kRestarting;
      status.error = reason;
    });
    notice = Warning(absl::StrCat("Restarting plugin ", status_.name(), ": ",
                                  PluginProcess::WithoutLastWords(reason), "."));
  } else {
    const std::string parked = absl::StrCat("it went down ", RestartPolicy::kMaxRestartsInARow + 1,
                                            " times in a row; the last time, ", reason);
    TakeDown(PluginPhase::kFailed, parked);
    notice = Warning(absl::StrCat("Plugin ", status_.name(), " stays down until `tauctl plugin ",
                                  "restart ", file_, "` or a reload: ", parked));
    notice.set_level("error");
  }
  if (own_session_.empty()) {
    context_.services.Announce(std::move(notice));
  } else {
    Tell(own_session_, std::move(notice));
  }
}

void Supervisor::Restart() {
  const std::scoped_lock lifecycle(lifecycle_mu_);
  StartLoadedVersion();
}

void Supervisor::StartLoadedVersion() {
  std::unique_lock transition(transition_mu_);
  if (status_.phase != PluginPhase::kRestarting || closing_.stop_requested()) return;
  start_attempt_ = std::stop_source();
  const std::stop_token stop = start_attempt_.get_token();
  const std::string name = status_.name();
  transition.unlock();

  const auto same_name = [&](const std::string& reported) {
    if (reported == name) return absl::OkStatus();
    return absl::FailedPreconditionError("it now reports another name. Run `tauctl reload`");
  };
  const auto extension = Start(*loaded_, same_name, stop);

  transition.lock();
  if (stop.stop_requested()) {
    // Whoever interrupted the restart decides what comes next.
    if (extension.ok()) (*extension)->process().Stop();
  } else if (extension.ok()) {
    metrics_->CountRestart();
    Publish([](PluginStatus& status) {
      ++status.restarts;
      status.error.clear();
    });
    Install(*extension, /*greet=*/true);
  } else {
    RestartLater(absl::ZeroDuration(), std::string(extension.status().message()));
  }
}

}  // namespace tau
