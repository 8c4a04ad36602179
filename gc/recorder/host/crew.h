// Threads that help with a snapshot, on the cores that the stopped program has left idle. They are
// started when they are first needed, and end with the crew.
//
// Their work must not call the runtime or malloc, nor use a thread_local: glibc would give each of
// them an arena in the heap that is being measured.
#pragma once

#include <pthread.h>
#include <sched.h>

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <list>
#include <mutex>
#include <optional>

#include "recorder/host/fault_guard.h"
#include "recorder/memory/own_heap.h"

namespace pagescope::gc {

class Crew {
 public:
  // `are_caught` is for a runtime whose own handler would end the process at a helper's fault.
  enum class Faults : uint8_t { cannot_happen, are_caught };
  static constexpr size_t kLargest = 4;

  // The number of members, counting this thread, that its cores and the memory budget allow.
  static size_t usual_size();

  explicit Crew(Faults faults = Faults::cannot_happen, size_t size = usual_size())
      : faults_(faults), size_(size) {}
  Crew(const Crew&) = delete;
  ~Crew();

  size_t size() const { return size_; }
  // Returns the size, which is smaller from now on if some threads could not be started.
  size_t start();
  // Calls work(member) on all the threads at once. This one is member 0. Throws the first failure.
  void run(const std::function<void(size_t)>& work);
  // So that the others can stop early.
  bool has_failed() const { return has_failed_.load(std::memory_order_relaxed); }

  // Calls work(member, task) for each task below `count`. They are begun in order.
  template <class Work>
  void share_out(size_t count, Work work) {
    std::atomic<size_t> next = 0;
    const auto take_tasks = [&](size_t member) {
      for (size_t task = 0; !has_failed() && (task = next++) < count;) work(member, task);
    };
    count > 1 ? run(take_tasks) : take_tasks(0);
  }

 private:
  struct Helper {
    Helper(Crew& of, size_t number) : crew(of), member(number) {}

    Crew& crew;
    const size_t member;
    static constexpr size_t kStackBytes = 4U << 20;
    Reservation stack{kStackBytes};  // glibc would keep one of its own after the thread
    pthread_t thread{};
  };

  void add_helper();
  void send_helpers_elsewhere();
  void serve(size_t member);
  void attempt(size_t member) noexcept;

  const Faults faults_;
  size_t size_;
  std::optional<FaultGuard> guard_;
  std::list<Helper> helpers_;

  std::mutex mutex_;
  std::condition_variable work_began_, work_ended_;
  const std::function<void(size_t)>* work_ = nullptr;  // null once they are to end
  uint64_t round_ = 0;
  std::optional<cpu_set_t> cores_;  // that the helpers may use once they are awake
  size_t at_work_ = 0;
  std::exception_ptr failure_;
  std::atomic<bool> has_failed_ = false;
};

}  // namespace pagescope::gc
