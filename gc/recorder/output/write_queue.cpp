#include "recorder/output/write_queue.h"

#include <pthread.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

#include "recorder/guard.h"
#include "recorder/host/own_thread.h"
#include "recorder/memory/budget.h"

namespace pagescope::gc {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t kMostRawBytes = 2U << 20;
// Small records still fit once a snapshot's chunks no longer do.
constexpr size_t kSmallRecordBytes = 4096, kSpareBytes = 256U << 10;
constexpr auto kLongestStall = std::chrono::seconds(30);

struct Job {
  format::ChunkKind kind{};
  uint32_t snapshot = 0;
  std::string bytes{};
  bool is_compressed = false;
  std::function<void()> action{};
  uint64_t number = 0;

  size_t size() const { return sizeof(Job) + bytes.capacity(); }
  void compress() {
    if (!std::exchange(is_compressed, true)) bytes = format::encode_chunk(kind, snapshot, bytes);
  }
};

}  // namespace

struct WriteQueue::State {
  // Under `mutex`.
  void add(Job job) {
    if (has_ended) return;
    if (jobs.empty() && !running) last_progress = Clock::now();
    job.number = ++added;
    bytes += jobs.emplace_back(std::move(job)).size();
    has_work.notify_one();
  }

  bool is_done_up_to(uint64_t number) const {
    const uint64_t oldest = running ? running : jobs.empty() ? UINT64_MAX : jobs.front().number;
    return oldest > number;
  }

  void run(Job job) const noexcept {
    guarded(
        [&] {
          if (job.action) return job.action();
          job.compress();
          write(job.bytes);
        },
        on_failure);
  }

  void serve() noexcept {
    pthread_setname_np(pthread_self(), "pagescope-write");
    std::unique_lock lock(mutex);
    thread = std::this_thread::get_id();
    for (;;) {
      has_work.wait(lock, [&] { return !jobs.empty() || is_finishing; });
      if (jobs.empty()) break;
      bytes -= jobs.front().size();
      Job job = std::move(jobs.front());
      jobs.pop_front();
      running = job.number;
      lock.unlock();
      run(std::move(job));
      lock.lock();
      running = 0;
      last_progress = Clock::now();
      has_progressed.notify_all();
    }
    has_ended = true;
    thread = {};  // a later thread may get this id
  }

  std::function<void(std::string_view)> write;
  std::function<void(const char*)> on_failure;
  std::mutex mutex;  // never held while writing
  std::condition_variable has_work, has_progressed;
  std::list<Job> jobs;
  std::atomic<size_t> bytes = 0;    // of `jobs`
  uint64_t added = 0, running = 0;  // numbers of jobs; 0 for none
  Clock::time_point last_progress;
  std::thread::id thread;
  bool is_finishing = false, has_ended = false;
};

WriteQueue::WriteQueue(std::function<void(std::string_view chunk)> write,
                       std::function<void(const char* reason)> on_failure)
    : state_(std::make_shared<State>()) {
  state_->write = std::move(write);
  state_->on_failure = std::move(on_failure);
  start_own_thread([state = state_] { state->serve(); });
}

bool WriteQueue::offer(format::ChunkKind kind, uint32_t snapshot, std::string payload) {
  const bool is_small = !snapshot && payload.size() <= kSmallRecordBytes;
  Job job{kind, snapshot, std::move(payload)};
  // Once the thread falls behind, the caller compresses. That costs it time, but no waiting.
  if (const size_t waiting = state_->bytes + job.size();
      waiting > kMostRawBytes || (!is_small && !budget::allows(waiting / 2))) {
    job.compress();
    job.bytes.shrink_to_fit();
  }
  const size_t room = kMostRawBytes + budget::for_detail() / 2 + (is_small ? kSpareBytes : 0);
  const std::lock_guard lock(state_->mutex);
  if (!state_->jobs.empty() && state_->bytes + job.size() > room) return false;
  state_->add(std::move(job));
  return true;
}

size_t WriteQueue::withdraw(uint32_t snapshot) {
  const std::lock_guard lock(state_->mutex);
  const size_t before = state_->jobs.size();
  state_->jobs.remove_if([&](const Job& job) {
    if (job.snapshot == snapshot) state_->bytes -= job.size();
    return job.snapshot == snapshot;
  });
  state_->has_progressed.notify_all();
  return before - state_->jobs.size();
}

void WriteQueue::then(std::function<void()> action) {
  Job job;
  job.action = std::move(action);
  const std::lock_guard lock(state_->mutex);
  state_->add(std::move(job));
}

void WriteQueue::finish() {
  const std::lock_guard lock(state_->mutex);
  state_->is_finishing = true;
  state_->has_work.notify_one();
}

bool WriteQueue::wait() {
  std::unique_lock lock(state_->mutex);
  if (state_->thread == std::this_thread::get_id()) return true;
  for (const uint64_t last = state_->added; !state_->is_done_up_to(last);) {
    const Clock::time_point deadline = state_->last_progress + kLongestStall;
    if (Clock::now() >= deadline) return false;
    state_->has_progressed.wait_until(lock, deadline);
  }
  return true;
}

}  // namespace pagescope::gc
