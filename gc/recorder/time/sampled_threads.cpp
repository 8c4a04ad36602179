#include "recorder/time/sampled_threads.h"

#include <sys/resource.h>

#include <sstream>

#include "base/descriptor.h"
#include "base/proc.h"
#include "recorder/guard.h"
#include "recorder/sampling/random.h"
#include "recorder/time/sampling_signal.h"

namespace pagescope::gc {
namespace {

using std::chrono::nanoseconds;

// A new thread names itself and sets its signal mask soon after it starts.
constexpr unsigned kEarlyLooks = 3;
constexpr nanoseconds kShortestTick{1'000'000};

std::filesystem::path task_of(pid_t thread) { return own_proc("task") / std::to_string(thread); }

bool blocks(pid_t thread, int signal) {
  const std::vector<std::string> fields = status_fields(task_of(thread), "SigBlk:");
  const uint64_t mask = fields.empty() ? 0 : std::stoull(fields[0], nullptr, 16);
  return signal && (mask >> (signal - 1) & 1) && !is_mask_of_handler(mask);
}

// Minor and major together: fields 10 and 12 of /proc/PID/stat.
uint64_t faults_of(pid_t thread) {
  const std::string line = read_file(task_of(thread) / "stat");
  std::istringstream fields(line.substr(line.rfind(')') + 1));
  std::array<std::string, 10> words{};
  for (std::string& word : words) fields >> word;
  return number_after(words[7]).value_or(0) + number_after(words[9]).value_or(0);
}

uint64_t cpu_of_process() {
  timespec time{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

// On x86-64, the `syscall` instruction leaves its return address in RCX.
bool is_after_system_call(const ucontext_t& context) {
  return context.uc_mcontext.gregs[REG_RCX] == context.uc_mcontext.gregs[REG_RIP];
}

}  // namespace

uint64_t SampledThreads::unit() const {
  return settings_.interval * (settings_.mode == TimeMode::faults ? 1 : 1000);
}

uint64_t SampledThreads::weigh(pid_t thread, const siginfo_t& info,
                               const ucontext_t& context) noexcept {
  ThreadTally* const end = tallies_.data() + tallies_used_;
  ThreadTally* tally =
      std::find_if(tallies_.data(), end, [&](const auto& each) { return each.thread == thread; });
  if (tally == end) return 0;
  if (settings_.mode == TimeMode::wall) return tally->take_up_to(tally->times_seen_running);
  if (settings_.mode == TimeMode::cpu)
    return tally->take_up_to((cpu_nanoseconds_of(thread).value_or(0) - tally->origin) / unit());
  if (info.si_code != SI_TIMER) {
    ++tally->taken;
    return 1;
  }
  // Faults in a system call raise no signal. They take time, so the CPU alarm finds that call.
  rusage usage{};
  if (!is_after_system_call(context) || getrusage(RUSAGE_THREAD, &usage) != 0) return 0;
  const uint64_t due = (usage.ru_minflt + usage.ru_majflt - tally->origin) / unit();
  constexpr uint64_t kUnderWay = 2;  // one for each fault alarm
  return tally->take_up_to(due - std::min(due, kUnderWay));
}

uint64_t SampledThreads::counter_of(const SampledThread& thread) const {
  return settings_.mode == TimeMode::faults ? faults_of(thread.id) : thread.cpu;
}

uint64_t SampledThreads::due_of(const SampledThread& thread) const {
  if (settings_.mode == TimeMode::wall) return thread.tally->times_seen_running;
  const uint64_t counter = counter_of(thread);
  return counter ? (counter - thread.tally->origin) / unit() : 0;
}

void SampledThreads::disarm(SampledThread& thread) {
  thread.cpu_alarm.reset();
  thread.minor_alarm.reset();
  thread.major_alarm.reset();
}

// When wall time or faults are sampled, the CPU alarm only lets the thread take the samples that it
// is due.
void SampledThreads::arm(SampledThread& thread) const {
  if (!signal_ || !thread.tally || thread.is_profilers()) return;
  const bool is_cpu = settings_.mode == TimeMode::cpu;
  const nanoseconds interval = settings_.mode == TimeMode::faults ? kShortestTick
                               : is_cpu                           ? nanoseconds(unit())
                                                                  : nanoseconds(unit() / 2);
  const nanoseconds into(is_cpu ? (thread.cpu - thread.tally->origin) % unit() : 0);
  guarded(
      [&] {
        thread.cpu_alarm.emplace(thread.id, signal_, interval - into, interval);
        if (settings_.mode != TimeMode::faults) return;
        thread.minor_alarm.emplace(thread.id, signal_, FaultAlarm::Kind::minor, unit());
        thread.major_alarm.emplace(thread.id, signal_, FaultAlarm::Kind::major, unit());
      },
      [&](const char* /*it has ended, or its samples will be unreadable*/) { disarm(thread); });
}

void SampledThreads::use_signal(int signal) {
  signal_ = signal;
  for (auto& [id, thread] : all) {
    disarm(thread);
    thread.cpu = cpu_nanoseconds_of(id).value_or(thread.cpu);
    if (!thread.was_blocking) arm(thread);
  }
}

// A thread's first interval is cut short at random, so that brief threads get their fair share.
void SampledThreads::add(pid_t id) {
  const std::optional<uint64_t> cpu = cpu_nanoseconds_of(id);
  if (!cpu) return;
  SampledThread& thread = all[id];
  thread.id = id;
  thread.cpu = *cpu;
  thread.name = name_of_task(task_of(id));
  ThreadTally* tally = std::find_if(tallies_.begin(), tallies_.end(),
                                    [](const ThreadTally& each) { return !each.thread; });
  if (tally == tallies_.end()) return;
  const double phase = settings_.mode == TimeMode::cpu ? uniform_from(random_ += kRandomStep) : 0;
  tally->origin = (has_begun_ ? 0 : counter_of(thread)) -
                  static_cast<uint64_t>(phase * static_cast<double>(unit() - 1));
  tally->taken = tally->times_seen_running = 0;
  tally->thread = id;
  tallies_used_ = std::max<size_t>(tallies_used_, tally - tallies_.data() + 1);
  thread.tally = tally;
  arm(thread);
}

void SampledThreads::find_new() {
  for (const std::filesystem::path& task : entries_of(own_proc("task")))
    if (const pid_t id = std::stoi(task.filename()); !all.count(id)) add(id);
  if (!std::exchange(has_begun_, true)) not_sampled_ns_ = cpu_of_process();
}

void SampledThreads::look(bool looks_at_all,
                          const std::function<void(const SampledThread&, uint64_t)>& unreadable) {
  for (auto& [id, thread] : all) {
    const bool is_settled =
        thread.looks >= kEarlyLooks && !(thread.was_blocking && thread.cpu_alarm);
    if (!looks_at_all && is_settled && (thread.cpu_alarm || thread.is_profilers())) continue;
    const uint64_t before = std::exchange(thread.cpu, cpu_nanoseconds_of(id).value_or(thread.cpu));
    ++thread.looks;
    if (is_settled && thread.cpu == before) continue;
    if (std::string name = name_of_task(task_of(id)); !name.empty()) thread.name = std::move(name);
    if (thread.is_profilers()) not_sampled_ns_ += thread.cpu - before;
    // Many block it for a moment, as they start a thread.
    const bool was_blocking = std::exchange(thread.was_blocking, blocks(id, signal_));
    if (thread.is_profilers() || (was_blocking && thread.was_blocking))
      disarm(thread);
    else if (!thread.cpu_alarm && !thread.was_blocking)
      arm(thread);
    if (thread.cpu_alarm || !thread.tally || thread.is_profilers()) continue;
    if (const uint64_t count = thread.tally->take_up_to(due_of(thread))) unreadable(thread, count);
  }
}

void SampledThreads::forget_ended() {
  for (auto entry = all.begin(); entry != all.end();) {
    if (cpu_nanoseconds_of(entry->first)) {
      ++entry;
      continue;
    }
    if (ThreadTally* tally = entry->second.tally) {
      lost_ += tally->take_up_to(tally->times_seen_running);
      taken_by_ended_ += tally->taken;
      tally->thread = 0;
    }
    entry = all.erase(entry);
  }
}

// The process's CPU time includes that of threads which ended before they could be sampled.
uint64_t SampledThreads::count_lost(bool is_last) {
  uint64_t accounted = taken_by_ended_;
  for (auto& [id, thread] : all) {
    if (!thread.tally || thread.is_profilers()) continue;
    if (settings_.mode == TimeMode::cpu)
      accounted += 1 + (is_last ? thread.tally->taken.load() : due_of(thread));
    else if (is_last)
      lost_ += thread.tally->take_up_to(due_of(thread));
  }
  if (settings_.mode == TimeMode::cpu) {
    const uint64_t process = cpu_of_process();
    const uint64_t due = (process - std::min(process, not_sampled_ns_)) / unit();
    lost_ = std::max(lost_, due - std::min(due, accounted));
  }
  return lost_ - std::exchange(lost_told_, lost_);
}

}  // namespace pagescope::gc
