#include "native/monitor.h"

#include <linux/futex.h>
#include <pthread.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <climits>

#include "base/path_pattern.h"
#include "format/manifest.h"
#include "recorder/host/own_thread.h"
#include "recorder/session/attach.h"
#include "recorder/session/output_path.h"
#include "recorder/session/session.h"

namespace pagescope::gc::native {
namespace {

using namespace std::chrono_literals;

constexpr const char* kThreadName = "pagescope";
constexpr auto kPoll = 20ms;
constexpr uint64_t kLeastGrowth = 8U << 20;  // a shell and its small commands stay below this
constexpr auto kLongestWait = 120s, kLongestStall = 3s;

enum Step : int { kStarting, kWatching, kAskedToServe, kAskedToFinish, kAskedToStop, kDone };

struct {
  const Settings* settings = nullptr;
  bool is_first = false;
  bool keeps_name = false;  // `snap` chose it for this process
  std::atomic<pid_t> process = 0;
  std::atomic<int> step = kDone;
  std::atomic<clockid_t> clock = 0;  // of the thread's CPU time
  std::atomic<bool> is_writing = false;
} monitor;

void wake_waiters() { syscall(SYS_futex, &monitor.step, FUTEX_WAKE_PRIVATE, INT_MAX); }

void sleep_at(int step, std::chrono::nanoseconds longest) {
  const timespec time{0, longest.count()};
  syscall(SYS_futex, &monitor.step, FUTEX_WAIT_PRIVATE, step, &time);
}

// Only ever to a later step.
void advance_to(Step step) {
  for (int now = monitor.step; now < step && !monitor.step.compare_exchange_weak(now, step);) {
  }
  wake_waiters();
}

// Gives up if our thread stalls: the caller may have been interrupted while it held malloc's lock.
void wait_for(Step step) {
  auto stalled = 0ms;
  timespec before{}, now{};
  for (auto waited = 0ms; waited < kLongestWait && stalled < kLongestStall; waited += kPoll) {
    const int seen = monitor.step;
    if (seen >= step) return;
    sleep_at(seen, kPoll);
    if (monitor.clock) clock_gettime(monitor.clock, &now);
    const bool has_run = std::exchange(before, now).tv_nsec != now.tv_nsec;
    stalled = has_run || monitor.is_writing ? 0ms : stalled + kPoll;
  }
}

class NativeAdapter final : public Adapter {
 public:
  RuntimeName name() const override { return {"native", ""}; }
  void pause(const std::shared_ptr<Recording>& recording) override {
    monitor.is_writing = false;
    recording->on_stop();
    recording->on_marked(true);
    recording->on_traceable();
    monitor.is_writing = true;
  }
  void request_safepoint() override { advance_to(kAskedToServe); }
  StackReader& stack_reader(TimeMode /*mode*/) override { return stacks_; }

 private:
  class Stacks final : public StackReader {
    bool is_for_c() const override { return true; }
  } stacks_;
} adapter;

// `pagescope run` chooses which capture gets the name that the user asked for.
void begin_session() {
  Settings settings = *monitor.settings;
  if (!monitor.keeps_name) settings.out = with_process_id(settings.out, getpid());
  settings.at.gc = false;
  format::tell_run_of_capture(expand_path(settings.out));
  switch_sampling(Session::start(settings, adapter, {})->sites());
}

bool has_started_others() {
  rusage children{};
  getrusage(RUSAGE_CHILDREN, &children);
  return children.ru_maxrss > 0;
}

// With --time, a process that has used some CPU time is worth a capture even if it is small.
bool has_worked() {
  constexpr clock_t kLeastTime = CLOCKS_PER_SEC / 10;
  return monitor.settings->time && clock() >= kLeastTime;
}

bool has_threads_of_ours() {
  const auto tasks = entries_of(own_proc("task"));
  return std::any_of(tasks.begin(), tasks.end(), [](const auto& task) {
    return name_of_task(task).rfind(kThreadName, 0) == 0;
  });
}

void watch(bool begins_at_once) {
  const Settings& settings = *monitor.settings;
  const uint64_t grown = resident_bytes().value_or(0) + kLeastGrowth;
  bool has_begun = begins_at_once;
  if (has_begun) begin_session();
  advance_to(kWatching);
  while (monitor.step < kAskedToFinish) {
    sleep_at(kWatching, kPoll);
    if (int asked = kAskedToServe;
        !monitor.step.compare_exchange_strong(asked, kWatching) && asked >= kAskedToFinish)
      break;
    if (!has_begun &&
        (settings.at.need_a_safepoint() || resident_bytes() >= grown || has_worked())) {
      has_begun = true;
      begin_session();
    }
    if (const auto session = Session::current()) {
      if (resident_bytes() >= grown) session->attempt([&] { session->follow_up({true}); });
      if (sampled_table != session->sites().get()) switch_sampling(session->sites());
      session->serve();
      monitor.is_writing = false;
    }
  }
  if (monitor.step == kAskedToStop) return;
  const bool matters =
      (monitor.is_first && !has_started_others()) || resident_bytes() >= grown || has_worked();
  monitor.is_writing = settings.time.has_value();  // the last samples have yet to be named
  if (!has_begun && matters) begin_session();
  const auto session = Session::current();
  if (session && !matters && !session->capture->has_requested_snapshot() &&
      highest_resident_bytes() < grown)
    session->capture->remove();
  else
    Session::finish();
}

void run(bool begins_at_once) noexcept {
  pthread_setname_np(pthread_self(), kThreadName);
  leave_hosts_descriptors();
  clockid_t clock = 0;
  pthread_getcpuclockid(pthread_self(), &clock);
  monitor.clock = clock;
  guarded([&] { watch(begins_at_once); },
          [](const char* reason) {
            guarded(
                [&] { format::tell_run_left_out(std::string("the profiler failed: ") + reason); },
                say);
          });
  guarded([] { switch_sampling(nullptr); }, say);
  guarded(Session::stop, say);
  advance_to(kDone);
}

void start_thread(bool begins_at_once) {
  monitor.process = getpid();
  monitor.clock = 0;
  monitor.step = kStarting;
  guarded([&] { start_own_thread([=] { run(begins_at_once); }); },
          [](const char* /*the process may have no more threads*/) { monitor.step = kDone; });
}

void restart_in_child() {
  monitor.is_first = monitor.keeps_name = false;
  if (monitor.step < kAskedToFinish) start_thread(false);
}

}  // namespace

void start_monitor(const Settings& settings, bool is_first) {
  if (!can_malloc_on_any_thread()) {
    if (is_first) format::tell_run_left_out("its own malloc may not be safe beside our thread");
    return;
  }
  monitor.settings = new Settings(settings);
  monitor.is_first = is_first;
  Session::prepare();
  pthread_atfork(nullptr, nullptr, restart_in_child);
  const bool begins_at_once = settings.sites || settings.time;
  start_thread(begins_at_once);
  if (begins_at_once) wait_for(kWatching);  // or the first samples would be missed
}

void serve_snap(const char* const* words, int count) noexcept {
  serve_attach(words, count, [](const std::optional<Settings>& settings) -> Adapter& {
    if (!can_malloc_on_any_thread())
      throw Error("its own malloc may not be safe beside our thread");
    if (settings && monitor.settings)
      throw Error("it is being profiled already, so leave out --at");
    if (settings) {
      monitor.keeps_name = true;
      start_monitor(*settings, true);
      atexit(finish_monitor);
    }
    leave_hosts_descriptors();
    return adapter;
  });
}

void finish_monitor() noexcept {
  if (monitor.process != getpid())
    return;  // a child of vfork shares our memory, but not our thread
  const int host_errno = errno;
  advance_to(kAskedToFinish);
  wait_for(kDone);
  monitor.process = 0;  // so that a wait that was in vain is not repeated
  errno = host_errno;
}

void stop_monitor() noexcept {
  if (monitor.process != getpid()) return;
  guarded(
      [] {
        advance_to(kAskedToStop);
        wait_for(kDone);
        for (auto waited = 0ms; waited < kLongestStall && has_threads_of_ours(); ++waited)
          sleep_at(kDone, 1ms);
      },
      [](const char*) {});
}

}  // namespace pagescope::gc::native
