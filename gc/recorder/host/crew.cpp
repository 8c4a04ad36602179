#include "recorder/host/crew.h"

#include <sched.h>

#include <algorithm>

#include "recorder/guard.h"
#include "recorder/host/own_thread.h"
#include "recorder/host/stopwatch.h"
#include "recorder/memory/budget.h"

namespace pagescope::gc {

size_t Crew::usual_size() {
  cpu_set_t cores;
  // It fails only on a machine with more cores than a set holds.
  const size_t count = sched_getaffinity(0, sizeof cores, &cores) ? kLargest : CPU_COUNT(&cores);
  return std::min({count, 1 + budget::helpers(), kLargest});
}

Crew::~Crew() {
  {
    const std::lock_guard lock(mutex_);
    work_ = nullptr;
    ++round_;
  }
  work_began_.notify_all();
  for (const Helper& helper : helpers_) pthread_join(helper.thread, nullptr);
}

size_t Crew::start() {
  guarded(
      [&] {
        if (size_ > 1 && faults_ == Faults::are_caught && !guard_) guard_.emplace();
        while (helpers_.size() + 1 < size_) add_helper();
      },
      [&](const char* /*the rest can do the work*/) { size_ = helpers_.size() + 1; });
  return size_;
}

void Crew::add_helper() {
  constexpr size_t kUsedStackBytes = 64U << 10;
  Helper& helper = helpers_.emplace_back(*this, helpers_.size() + 1);
  helper.stack.charge(kUsedStackBytes);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, helper.stack.data(), Helper::kStackBytes);
  const SignalsBlocked blocked;
  const auto begin = [](void* self) -> void* {
    static_cast<Helper*>(self)->crew.serve(static_cast<Helper*>(self)->member);
    return nullptr;
  };
  const int error = pthread_create(&helper.thread, &attributes, begin, &helper);
  pthread_attr_destroy(&attributes);
  if (!error) return;
  helpers_.pop_back();
  throw system_failure("cannot start a thread", error);
}

void Crew::serve(size_t member) {
  pthread_setname_np(pthread_self(), "pagescope-walk");
  sigset_t faults;
  sigemptyset(&faults);
  sigaddset(&faults, SIGSEGV);
  pthread_sigmask(SIG_UNBLOCK, &faults, nullptr);

  std::unique_lock lock(mutex_);
  for (uint64_t done = 0;; done = round_) {
    work_began_.wait(lock, [&] { return round_ != done; });
    if (!work_) return;
    lock.unlock();
    if (cores_) sched_setaffinity(0, sizeof *cores_, &*cores_);
    const Stopwatch::Clock::time_point start = Stopwatch::Clock::now();
    attempt(member);
    Stopwatch::add_helpers_time(Stopwatch::Clock::now() - start);
    lock.lock();
    if (--at_work_ == 0) work_ended_.notify_one();
  }
}

void Crew::attempt(size_t member) noexcept {
  try {
    Relay relay;
    const auto work = [&] { relay.run([&] { (*work_)(member); }); };
    if (!guard_)
      work();
    else if (!FaultGuard::run(gettid(), work))
      throw Error("the heap of this build of the runtime could not be read");
    relay.rethrow();
  } catch (...) {
    const std::lock_guard lock(mutex_);
    if (!has_failed_.exchange(true)) failure_ = std::current_exception();
  }
}

// Linux may wake a thread on the core of the one that woke it, and leave it there though another is
// idle. The two would then take turns.
void Crew::send_helpers_elsewhere() {
  cpu_set_t cores;
  const int own = sched_getcpu();
  if (own < 0 || sched_getaffinity(0, sizeof cores, &cores)) return;
  cores_ = cores;
  CPU_CLR(own, &cores);
  for (const Helper& helper : helpers_) pthread_setaffinity_np(helper.thread, sizeof cores, &cores);
}

void Crew::run(const std::function<void(size_t)>& work) {
  if (start() == 1) return work(0);
  std::unique_lock lock(mutex_);
  send_helpers_elsewhere();
  work_ = &work;
  at_work_ = helpers_.size();
  ++round_;
  lock.unlock();
  work_began_.notify_all();
  attempt(0);
  lock.lock();
  work_ended_.wait(lock, [&] { return at_work_ == 0; });
  if (failure_) std::rethrow_exception(failure_);
}

}  // namespace pagescope::gc
