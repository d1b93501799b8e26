#ifndef TAU_PROCESS_EVENT_LOOP_H_
#define TAU_PROCESS_EVENT_LOOP_H_

#include <functional>
#include <memory>

#include "absl/time/time.h"
#include "base/unique_fd.h"

namespace tau {

// Two sockets, each of which is sent what the other receives. It ends when either does.
class Relay {
 public:
  virtual ~Relay() = default;
  // On the loop's thread.
  virtual void Close() = 0;
};

// One thread that waits for timers and descriptors, and sleeps otherwise. Its callbacks must not
// block. Thread-safe. It outlives every Handle.
class EventLoop {
 public:
  // Destroying one cancels its callback and does not wait: on another thread, the callback may be
  // running at that moment, so it must own what it uses.
  class Subscription {
   public:
    virtual ~Subscription() = default;
  };
  using Handle = std::unique_ptr<Subscription>;

  EventLoop();
  // Joins the thread, and drops what has not run.
  ~EventLoop();

  void Post(std::function<void()> task);

  [[nodiscard]] Handle After(absl::Duration delay, std::function<void()> task);

  // Calls `on_readable` whenever `fd` has input or has reached its end. The descriptor is made
  // non-blocking, and is closed when the callback returns false or the handle is destroyed.
  [[nodiscard]] Handle Watch(UniqueFd fd, std::function<bool(int fd)> on_readable);

  // On the loop's thread. `on_input` is given the size of each piece that `outer` receives.
  std::weak_ptr<Relay> Join(UniqueFd outer, UniqueFd inner, std::function<void(size_t)> on_input);

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace tau

#endif  // TAU_PROCESS_EVENT_LOOP_H_
