#include "process/event_loop.h"

#include <fcntl.h>
#include <pthread.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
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

// Asio's pending handlers own it.
struct SocketRelay : Relay, std::enable_shared_from_this<SocketRelay> {
  struct End {
    End(asio::io_context& context, UniqueFd fd)
        : socket(context, asio::local::stream_protocol(), fd.Release()) {}

    asio::local::stream_protocol::socket socket;
    std::array<char, 16 << 10> input{};
  };

  SocketRelay(asio::io_context& context, UniqueFd outer_fd, UniqueFd inner_fd,
              std::function<void(size_t)> callback)
      : outer(context, std::move(outer_fd)),
        inner(context, std::move(inner_fd)),
        on_input(std::move(callback)) {}

  void Close() override {
    outer.socket.close();
    inner.socket.close();
  }

  void Read(End& from, End& to) {
    from.socket.async_read_some(asio::buffer(from.input),
                                [self = shared_from_this(), &from, &to](
                                    const boost::system::error_code& error, size_t size) {
                                  if (error) return self->Close();
                                  if (&from == &self->outer) self->on_input(size);
                                  self->Write(from, to, size);
                                });
  }

  void Write(End& from, End& to, size_t size) {
    asio::async_write(
        to.socket, asio::buffer(from.input, size),
        [self = shared_from_this(), &from, &to](const boost::system::error_code& error, size_t) {
          if (error) return self->Close();
          self->Read(from, to);
        });
  }

  End outer;
  End inner;
  std::function<void(size_t)> on_input;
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

std::weak_ptr<Relay> EventLoop::Join(UniqueFd outer, UniqueFd inner,
                                     std::function<void(size_t)> on_input) {
  const auto relay = std::make_shared<SocketRelay>(impl_->context, std::move(outer),
                                                   std::move(inner), std::move(on_input));
  relay->Read(relay->outer, relay->inner);
  relay->Read(relay->inner, relay->outer);
  return relay;
}

}  // namespace tau
