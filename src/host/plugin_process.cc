#include "host/plugin_process.h"

#include <csignal>
#include <filesystem>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/duration.h"
#include "broker/parse.h"
#include "goplugin/health.pb.h"
#include "goplugin/plugin.pb.h"
#include "host/handshake.h"

namespace tau {
namespace {

constexpr absl::Duration kHealthTimeout = absl::Seconds(3);
constexpr absl::Duration kExitGrace = absl::Milliseconds(1500);
// A crash closes the connection first. This is how long its exit status may take to follow.
constexpr absl::Duration kLossGrace = absl::Milliseconds(500);
constexpr char kHealthMethod[] = "/grpc.health.v1.Health/Check";
constexpr char kLastWords[] = ". Its last output:\n";
constexpr char kStopped[] = "it was stopped";

std::atomic<int> next_serial = 1;

std::string HealthRequest() {
  grpc::health::v1::HealthCheckRequest request;
  request.set_service("plugin");
  return request.SerializeAsString();
}

// An error counts as a sign of life: plugins in other languages may have no health service.
bool SaysNotServing(const absl::StatusOr<std::string>& reply) {
  using Response = grpc::health::v1::HealthCheckResponse;
  const auto health = ParseReply<Response>(reply);
  return health.ok() && health->status() == Response::NOT_SERVING;
}

// `what` completes "it did not ...".
absl::Status OutOfPatience(const Patience& patience, string_view what) {
  if (patience.stop.stop_requested()) return absl::CancelledError("its start was cancelled");
  return absl::DeadlineExceededError(
      absl::StrCat("it did not ", what, " within ", FormatGoDuration(patience.timeout)));
}

}  // namespace

PluginProcess::PluginProcess(PluginContext context, const LaunchSpec& spec)
    : context_(std::move(context)),
      serial_(next_serial++),
      file_(spec.plugin.file),
      socket_folder_(absl::StrCat(spec.placement.socket_root, "/", serial_)),
      log_(std::make_shared<PluginLog>(file_)),
      output_(log_) {}

absl::StatusOr<std::shared_ptr<PluginProcess>> PluginProcess::Launch(const PluginContext& context,
                                                                     const LaunchSpec& spec,
                                                                     const Patience& patience) {
  if (patience.stop.stop_requested()) return OutOfPatience(patience, "start");
  std::shared_ptr<PluginProcess> process(new PluginProcess(context, spec));
  TAU_RETURN_IF_ERROR(process->Spawn(spec));
  if (const absl::Status status = process->Connect(spec, patience); !status.ok()) {
    return process->Abandon(status);
  }
  process->ForwardOutput();
  process->ScheduleHealthCheck();
  return process;
}

absl::Status PluginProcess::Spawn(const LaunchSpec& spec) {
  TAU_RETURN_IF_ERROR(Verify(spec.plugin));
  TAU_RETURN_IF_ERROR(MakeSocketFolder(socket_folder_));
  ChildOptions options = ChildOptionsFor(spec, socket_folder_);
  options.on_stdout = [this](string_view bytes) {
    auto line = output_.Add(PluginOutput::kStdout, bytes);
    if (!line) return;
    const std::scoped_lock lock(mu_);
    handshake_ = std::move(line);
    changed_.notify_all();
  };
  options.on_stderr = [this](string_view bytes) { output_.Add(PluginOutput::kStderr, bytes); };
  options.on_exit = [self = shared_from_this(), ticket = context_.tasks->Enter()](ChildExit exit) {
    self->OnExit(exit);
  };

  auto child = Child::Start(context_.loop, std::move(options));
  if (!child.ok()) {
    rmdir(socket_folder_.c_str());
    const bool refused = absl::StartsWith(child.status().message(), "cannot run");
    const std::string cause = refused ? ExplainUnrunnable(spec.plugin.executable->path) : "";
    return {child.status().code(),
            absl::StrCat(child.status().message(), cause.empty() ? "" : ". ", cause)};
  }
  const std::scoped_lock lock(mu_);
  pid_ = (*child)->pid();
  if (!exit_) child_ = *std::move(child);
  return absl::OkStatus();
}

absl::Status PluginProcess::Connect(const LaunchSpec& spec, const Patience& patience) {
  std::unique_lock lock(mu_);
  if (!AwaitPatiently(changed_, lock, patience, [&] { return handshake_ || exit_; })) {
    return OutOfPatience(patience, "print its handshake");
  }
  if (!handshake_) {
    return absl::AbortedError(absl::StrCat("it ended with ", exit_->ToString(),
                                           " before its handshake. ",
                                           LikelyCause(spec, *exit_, output_.LastWords())));
  }
  TAU_ASSIGN_OR_RETURN(const Handshake handshake, ParseHandshake(*handshake_));
  protocol_ = handshake.protocol;
  lock.unlock();
  TAU_ASSIGN_OR_RETURN(UniqueFd socket, Dial(handshake));
  auto channel = context_.rpc.Connect(std::move(socket));
  lock.lock();
  if (exit_) return absl::AbortedError(ending_);
  channel_ = std::move(channel);
  lock.unlock();

  const auto health = Call(kHealthMethod, HealthRequest(), patience);
  if (SaysNotServing(health)) return absl::UnavailableError("its health check says NOT_SERVING");
  const absl::Status& status = health.status();
  const bool unanswered =
      absl::IsDeadlineExceeded(status) || absl::IsCancelled(status) || absl::IsAborted(status);
  return unanswered ? status : absl::OkStatus();
}

void PluginProcess::ForwardOutput() {
  auto on_message = [self = shared_from_this()](const absl::StatusOr<std::string>& message) {
    const auto output = ParseReply<::plugin::StdioData>(message);
    if (!output.ok()) return self->OnStreamEnd(output.status());
    const bool to_stdout = output->channel() == ::plugin::StdioData::STDOUT;
    self->output_.Add(to_stdout ? PluginOutput::kForwardedStdout : PluginOutput::kForwardedStderr,
                      output->data());
  };
  channel_->Open({.method = "/plugin.GRPCStdio/StreamStdio", .on_message = std::move(on_message)});
}

// When a process's replies take too much memory, gRPC may cancel any of its calls. A stream cannot
// be opened again, and without its output's a plugin would block as it prints.
void PluginProcess::OnStreamEnd(const absl::Status& status) {
  if (absl::IsResourceExhausted(status)) Kill(std::string(status.message()));
  NoticeLoss();
}

absl::Status PluginProcess::OfferHostService(std::shared_ptr<RpcHandler> service) {
  const std::scoped_lock lock(mu_);
  if (exit_) return absl::AbortedError(ending_);
  broker_ = std::make_unique<Broker>(
      context_,
      Broker::Options{.socket_path = socket_folder_ + "/host",
                      .file = file_,
                      .admits = [child = child_](pid_t pid) { return child->Contains(pid); },
                      .service = std::move(service)});
  TAU_RETURN_IF_ERROR(broker_->Listen());
  broker_->Offer(*channel_, std::bind_front(&PluginProcess::OnStreamEnd, shared_from_this()));
  return absl::OkStatus();
}

absl::StatusOr<std::string> PluginProcess::Call(const std::string& method, std::string request,
                                                const Patience& patience) {
  const auto reply = std::make_shared<std::optional<absl::StatusOr<std::string>>>();
  const auto call = channel_->Prepare(method, RpcBody::Of(std::move(request)), "",
                                      [self = shared_from_this(), reply](auto result) {
                                        const std::scoped_lock lock(self->mu_);
                                        *reply = std::move(result);
                                        self->changed_.notify_all();
                                      });
  call->Start();
  std::unique_lock lock(mu_);
  const std::string name = method.substr(method.rfind('/') + 1);
  const bool answered =
      AwaitPatiently(changed_, lock, patience, [&] { return reply->has_value(); });
  lock.unlock();
  if (!answered) {
    call->Cancel();
    return OutOfPatience(patience, "answer " + name);
  }
  const absl::Status status = (*reply)->status();
  if (status.ok() || absl::IsUnimplemented(status)) return std::move(**reply);
  if (NoticeLoss()) return absl::AbortedError(absl::StrCat(AwaitEnd(), " during ", name));
  return absl::FailedPreconditionError(absl::StrCat("its ", name, " failed: ", status.message()));
}

bool PluginProcess::NoticeLoss() {
  if (!channel_->closed()) return false;
  const std::scoped_lock lock(mu_);
  if (!lost_.exchange(true)) {
    kill_timer_ = After(kLossGrace, [](PluginProcess& self) {
      self.Kill("it closed its connection, and was killed");
    });
  }
  return true;
}

void PluginProcess::ScheduleHealthCheck() {
  const std::scoped_lock lock(mu_);
  health_check_pending_ = false;
  if (exit_) return;
  health_timer_ = After(context_.config.Get()->host.health_interval, [](PluginProcess& self) {
    self.CheckHealth(2);
    const std::scoped_lock repairing(self.mu_);
    if (self.broker_ && MakeSocketFolder(self.socket_folder_).ok()) {
      self.broker_->Listen().IgnoreError();  // The next round tries again.
    }
  });
}

void PluginProcess::CheckHealth(int spans) {
  {
    const std::scoped_lock lock(mu_);
    if (lost_ || std::exchange(health_check_pending_, true)) return;
    AwaitHealth(spans);
  }
  channel_
      ->Prepare(kHealthMethod, RpcBody::Of(HealthRequest()), "",
                [self = shared_from_this()](const auto& reply) { self->OnHealthReply(reply); })
      ->Start();
}

// In spans, so that a daemon that was itself stopped for a while reads the reply before it judges.
void PluginProcess::AwaitHealth(int spans) {
  health_timer_ = After(kHealthTimeout, [spans](PluginProcess& self) {
    std::unique_lock lock(self.mu_);
    if (!self.health_check_pending_) return;
    if (spans > 1) return self.AwaitHealth(spans - 1);
    lock.unlock();
    self.Kill("it was frozen, failed a health check and was killed");
  });
}

void PluginProcess::OnHealthReply(const absl::StatusOr<std::string>& reply) {
  if (SaysNotServing(reply)) {
    Kill("its health check said NOT_SERVING, and it was killed");
  } else if (reply.ok() || !NoticeLoss()) {
    ScheduleHealthCheck();
  }
}

void PluginProcess::Stop() {
  {
    const std::scoped_lock lock(mu_);
    if (!ending_.empty()) return;
    ending_ = kStopped;
    lost_ = true;
    kill_timer_ = After(kExitGrace, [](PluginProcess& self) { self.Kill(""); });
  }
  channel_
      ->Prepare("/plugin.GRPCController/Shutdown", {}, "",
                [self = shared_from_this()](const auto& reply) {
                  if (absl::IsUnimplemented(reply.status())) self->Kill("");
                })
      ->Start();
}

void PluginProcess::Kill(const std::string& reason) {
  const std::scoped_lock lock(mu_);
  lost_ = true;
  if (ending_.empty()) ending_ = reason;
  if (child_) child_->Kill();
}

void PluginProcess::OnExit(ChildExit exit) {
  output_.Flush();
  std::unique_lock lock(mu_);
  lost_ = true;
  exit_ = exit;
  // A process that was slow to die of something else was not ended by our signal.
  if (ending_.empty() || (exit.signal != SIGKILL && ending_ != kStopped)) {
    ending_ = absl::StrCat("it crashed with ", exit.ToString());
  }
  if (channel_) channel_->Close();
  broker_.reset();
  child_.reset();
  health_timer_.reset();
  kill_timer_.reset();
  const auto callbacks = std::exchange(when_ended_, {});
  changed_.notify_all();
  lock.unlock();

  context_.tasks->Run([folder = socket_folder_] {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
  });
  for (const auto& callback : callbacks) callback(ending_);
}

void PluginProcess::WhenEnded(std::function<void(const std::string&)> callback) {
  std::unique_lock lock(mu_);
  if (!exit_) return when_ended_.push_back(std::move(callback));
  lock.unlock();
  callback(ending_);
}

std::string PluginProcess::AwaitEnd() {
  std::unique_lock lock(mu_);
  changed_.wait(lock, [&] { return exit_.has_value(); });
  return ending_;
}

std::optional<ChildExit> PluginProcess::exit() {
  const std::scoped_lock lock(mu_);
  return exit_;
}

absl::Status PluginProcess::Abandon(const absl::Status& error) {
  Kill("it failed to start");
  AwaitEnd();
  return {error.code(), WithLastWords(std::string(error.message()))};
}

std::string PluginProcess::WithLastWords(const std::string& message) {
  const std::string words = output_.LastWords();
  if (words.empty()) return message;
  return absl::StrCat(absl::StripSuffix(message, "."), kLastWords, words);
}

std::string PluginProcess::WithoutLastWords(const std::string& message) {
  return message.substr(0, message.find(kLastWords));
}

EventLoop::Handle PluginProcess::After(absl::Duration delay,
                                       std::function<void(PluginProcess&)> task) {
  return context_.loop.After(delay, [weak = weak_from_this(), task = std::move(task)] {
    if (const auto self = weak.lock()) task(*self);
  });
}

}  // namespace tau
