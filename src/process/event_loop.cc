#include "process/event_loop.h"

#include <fcntl.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <thread>
#include <utility>

namespace tau {
namespace {

namespace asio = boost::asio;

// Longer delays would overflow the clock.
constexpr absl::Duration kLongestDelay = absl::Hours(24 * 365);

// A wait that is under way. Asio's pending handler owns it.
struct PendingWait {
  virtual ~PendingWait() = default;
  // On the loop's thread.
  virtual void Abort() = 0;

  std::atomic<bool> cancelled = false;
};

struct TimerWait : PendingWait {
  explicit TimerWait(asio::io_context& context) : timer(context) {}
  void Abort() override { timer.cancel(); }

  asio::steady_timer timer;
};

struct InputWait : PendingWait, std::enable_shared_from_this<InputWait> {
  InputWait(asio::io_context& context, int fd, std::function<bool(int)> callback)
      : descriptor(context, fd), on_readable(std::move(callback)) {}
  void Abort() override { descriptor.cancel(); }

  void Arm() {
    descriptor.async_wait(asio::posix::descriptor_base::wait_read,
                          [self = shared_from_this()](const boost::system::error_code& error) {
                            if (error || self->cancelled) return;
                            if (self->on_readable(self->descriptor.native_handle())) self->Arm();
                          });
  }

  asio::posix::stream_descriptor descriptor;
  std::function<bool(int)> on_readable;
};

class WaitHandle : public EventLoop::Subscription {
 public:
  WaitHandle(asio::io_context& context, std::weak_ptr<PendingWait> wait)
      : context_(context), wait_(std::move(wait)) {}

  ~WaitHandle() override {
    auto wait = wait_.lock();
    if (!wait || context_.stopped()) return;
    wait->cancelled = true;
    asio::post(context_, [wait = std::move(wait)] { wait->Abort(); });
  }

 private:
  asio::io_context& context_;
  std::weak_ptr<PendingWait> wait_;
};

}  // namespace

struct EventLoop::Impl {
  asio::io_context context{1};
  asio::executor_work_guard<asio::io_context::executor_type> work{context.get_executor()};
  std::thread thread{[this] {
    pthread_setname_np(pthread_self(), "tau-events");
    context.run();
  }};
};

EventLoop::EventLoop() : impl_(std::make_unique<Impl>()) {}

EventLoop::~EventLoop() {
  impl_->context.stop();
  impl_->thread.join();
}

void EventLoop::Post(std::function<void()> task) { asio::post(impl_->context, std::move(task)); }

EventLoop::Handle EventLoop::After(absl::Duration delay, std::function<void()> task) {
  const auto wait = std::make_shared<TimerWait>(impl_->context);
  wait->timer.expires_after(absl::ToChronoNanoseconds(std::min(delay, kLongestDelay)));
  wait->timer.async_wait([wait, task = std::move(task)](const boost::system::error_code& error) {
    if (!error && !wait->cancelled) task();
  });
  return std::make_unique<WaitHandle>(impl_->context, wait);
}

EventLoop::Handle EventLoop::Watch(UniqueFd fd, std::function<bool(int)> on_readable) {
  fcntl(fd.get(), F_SETFL, fcntl(fd.get(), F_GETFL) | O_NONBLOCK);
  const auto wait =
      std::make_shared<InputWait>(impl_->context, fd.Release(), std::move(on_readable));
  Post([wait] { wait->Arm(); });
  return std::make_unique<WaitHandle>(impl_->context, wait);
}

}  // namespace tau
