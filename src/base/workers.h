#ifndef TAU_BASE_WORKERS_H_
#define TAU_BASE_WORKERS_H_

#include <condition_variable>
#include <deque>
#include <functional>
#include <list>
#include <mutex>
#include <thread>

namespace tau {

// Runs tasks that may block, each at once on a thread of its own. A thread takes further tasks for
// a moment and then ends, so an idle daemon has none. Thread-safe.
class Workers {
 public:
  // Waits for every task, also those that tasks start meanwhile.
  ~Workers();

  void Run(std::function<void()> task);

  // Runs task(0) to task(count - 1) concurrently, one on this thread, and waits for them all.
  void RunAll(size_t count, const std::function<void(size_t)>& task);

 private:
  void Serve(std::list<std::thread>::iterator self);

  std::mutex mu_;
  std::condition_variable task_added_;
  std::condition_variable thread_ended_;
  std::deque<std::function<void()>> tasks_;
  size_t idle_ = 0;
  bool stopping_ = false;
  std::list<std::thread> threads_;
  // The last thread to end. The next to end joins it.
  std::thread ended_;
};

}  // namespace tau

#endif  // TAU_BASE_WORKERS_H_
