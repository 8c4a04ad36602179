#include "recorder/time/time_sampler.h"

#include "base/proc.h"
#include "recorder/guard.h"
#include "recorder/memory/budget.h"
#include "recorder/time/own_work.h"
#include "recorder/time/sampling_signal.h"

namespace pagescope::gc {
namespace {

constexpr uint64_t kLookUs = 20'000, kWriteUs = 500'000;
constexpr uint64_t kGenerationsInCap = 16;

std::atomic<TimeSampler*> active = nullptr;
// A running handler is counted in handlers[side % 2]. The sampler switches sides, and waits for the
// old side's count to reach 0, so that new handlers cannot keep it waiting.
std::array<std::atomic<int>, 2> handlers{};
std::atomic<unsigned> side = 0;

// Until no handler is left that began before this call.
void wait_for_handlers() noexcept {
  for (int round = 0; round < 2; ++round)
    for (const unsigned old = side++ % 2; handlers[old];) usleep(100);
}

uint32_t as_count(uint64_t count) { return std::min<uint64_t>(count, UINT32_MAX); }

}  // namespace

TimeSampler::TimeSampler(CaptureWriter& capture, const TimeSettings& settings, StackReader& reader)
    : capture_(capture),
      settings_(settings),
      reader_(reader),
      threads_(settings),
      batch_(capture, settings) {
  readings_.charge(4 * sizeof(StackReading));  // the rest are for handlers that run at once
}

TimeSampler::~TimeSampler() { stop_signals(); }

void TimeSampler::forget_parents() noexcept {
  active = nullptr;
  for (std::atomic<int>& count : handlers) count = 0;
}

void TimeSampler::on_signal(int /*signal*/, siginfo_t* info, void* context) {
  const int host_errno = errno;
  std::atomic<int>& count = handlers[side % 2];
  ++count;
  if (TimeSampler* self = active; self && is_sampling_signal(*info))
    self->sample_self(*info, *static_cast<ucontext_t*>(context));
  --count;
  errno = host_errno;
}

StackReading& TimeSampler::begin_reading(size_t index, pid_t thread, const Registers& registers,
                                         Generation& generation) noexcept {
  StackReading& stack = reinterpret_cast<StackReading*>(readings_.data())[index];
  const bool is_waiting = index == kReadings;
  stack.thread = thread;
  stack.context = nullptr;
  stack.names = &generation.names;
  stack.unwinder.begin(files_, is_waiting ? gettid() : thread, registers);
  stack.activity = is_waiting ? Activity::waiting : Activity::running;
  stack.depth = 0;
  return stack;
}

void TimeSampler::sample_self(const siginfo_t& info, ucontext_t& context) noexcept {
  const pid_t thread = gettid();
  const uint32_t count = as_count(threads_.weigh(thread, info, context));
  if (!count) return;
  Generation& generation = *filling_;
  RawSample sample{steady_microseconds(), thread, StackId::unknown, count, Activity::profiler};
  if (!OwnWork::is_done_by(thread)) {
    size_t index = 0;
    while (index < kReadings && is_reading_[index].exchange(true)) ++index;
    if (index == kReadings) {
      lost_ += count;
      return;
    }
    StackReading& stack =
        begin_reading(index, thread, Registers::of(context.uc_mcontext), generation);
    stack.context = &context;
    reader_.read_running(stack);
    sample.stack = generation.keep(stack);
    sample.activity = stack.activity;
    is_reading_[index] = false;
  }
  if (!generation.add(sample)) lost_ += count;
}

// Real-time signals queue up, and a fault alarm that overfills the queue would end the process.
void TimeSampler::claim_signal() {
  const int signal = claim_sampling_signal(on_signal);
  if (settings_.mode == TimeMode::faults) {
    if (signal != SIGURG) throw Error("the program uses SIGURG; --time=cpu can do without it");
    const FaultAlarm trial(gettid(), signal, FaultAlarm::Kind::major, UINT32_MAX);
  }
  const CpuAlarm trial(gettid(), signal, std::chrono::hours(1), {});
  active = this;
  threads_.use_signal(signal);
}

void TimeSampler::stop_signals() noexcept {
  guarded([&] { threads_.use_signal(0); }, say);
  active = nullptr;
  wait_for_handlers();
  release_sampling_signal();
}

void TimeSampler::begin() {
  CodeWindow trial;
  trial.reset(gettid());
  if (!trial.read(reinterpret_cast<uint64_t>(&active)))
    throw system_failure(
        "stacks are read with process_vm_readv, which the kernel refused (in a container, allow it "
        "in the seccomp profile)");
  files_.refresh();
  threads_.find_new();
  batch_.add_rss(rss_.read());
  claim_signal();
  const uint64_t now_us = steady_microseconds();
  next_wall_us_ = now_us + settings_.interval;
  next_write_us_ = now_us + kWriteUs;
}

void TimeSampler::add(RawSample sample) {
  const auto found = threads_.all.find(sample.thread);
  if (found == threads_.all.end()) return batch_.add(sample, {});
  const SampledThread& thread = found->second;
  if (thread.is_profilers()) return;
  if (const Activity work = reader_.activity_of(thread.name);
      work != Activity::running && sample.activity == Activity::running) {
    sample.activity = work;
    sample.stack = StackId::unknown;
  }
  batch_.add(sample, thread.name);
  if (batch_.is_full()) batch_.write(generation_->number);
}

// If the thread's CPU time is the same afterwards, it did not wake while we read.
std::optional<SampledThread::Wait> TimeSampler::read_wait(pid_t thread, uint64_t cpu) {
  const ThreadState state = own_thread(thread);
  if (!state.system_call) return std::nullopt;
  StackReading& stack = begin_reading(
      kReadings, thread, {state.program_counter, state.stack_pointer, std::nullopt}, *generation_);
  if (OwnWork::is_done_by(thread))
    stack.activity = Activity::profiler;
  else
    reader_.read_waiting(stack);
  if (cpu_nanoseconds_of(thread) != cpu) return std::nullopt;
  return SampledThread::Wait{cpu, generation_->number, generation_->keep(stack), stack.activity};
}

void TimeSampler::sample_wall(uint64_t now_us) {
  const uint64_t intervals = (now_us - next_wall_us_) / settings_.interval + 1;
  const uint64_t first_us = next_wall_us_ - settings_.interval;
  next_wall_us_ += intervals * settings_.interval;
  for (auto& [id, thread] : threads_.all) {
    const std::optional<uint64_t> cpu =
        thread.is_profilers() ? std::nullopt : cpu_nanoseconds_of(id);
    if (!cpu) continue;
    std::optional<SampledThread::Wait>& wait = thread.wait;
    if (!wait || wait->cpu != cpu || wait->generation != generation_->number ||
        reader_.is_outdated(id, wait->activity))
      wait = read_wait(id, *cpu);
    if (wait)
      add({first_us, id, wait->stack, as_count(intervals), wait->activity});
    else if (thread.tally)
      thread.tally->times_seen_running += intervals;
    else
      batch_.add_lost(intervals);
  }
}

void TimeSampler::look_at_threads(bool all) {
  threads_.look(all, [&](const SampledThread& thread, uint64_t count) {
    add({steady_microseconds(), thread.id, StackId::unknown, as_count(count), Activity::running});
  });
}

void TimeSampler::write_batch(bool is_last) {
  look_at_threads(true);
  batch_.add_lost(lost_.exchange(0) + threads_.count_lost(is_last));
  batch_.write(generation_->number);
}

void TimeSampler::begin_generation() {
  const auto next = std::make_shared<Generation>();
  filling_ = next.get();
  const std::shared_ptr<Generation> old = generation_;
  try {
    wait_for_handlers();
    old->drain([&](const RawSample& sample) { add(sample); });
    batch_.write(old->number);
  } catch (...) {
    generation_ = next;  // handlers are using it
    throw;
  }
  namer_.follow(generation_ = next);
}

std::chrono::microseconds TimeSampler::tick(bool was_woken) {
  if (!may_keep_sampling_signal()) {
    stop_signals();
    claim_signal();
  }
  const uint64_t now_us = steady_microseconds();
  const bool is_wall = settings_.mode == TimeMode::wall;
  const bool should_write = now_us >= next_write_us_;
  if (was_woken || should_write) {
    generation_->drain([&](const RawSample& sample) { add(sample); });
    threads_.forget_ended();
    threads_.find_new();
  }
  if (now_us >= next_look_us_) {
    next_look_us_ = now_us + kLookUs;
    files_.refresh();
    look_at_threads(false);
    generation_->drain([&](const RawSample& sample) { add(sample); });
    const uint64_t rss = rss_.read();
    budget::note_rss(rss);
    batch_.add_rss(rss);
    if (generation_->is_filling_up(settings_.max_size / kGenerationsInCap) &&
        namer_.has_caught_up())
      begin_generation();
  }
  if (is_wall && now_us >= next_wall_us_) sample_wall(now_us);
  if (should_write) {
    next_write_us_ = now_us + kWriteUs;
    write_batch(false);
  }
  const uint64_t wake_us = std::min(next_look_us_, is_wall ? next_wall_us_ : UINT64_MAX);
  return std::chrono::microseconds(wake_us - std::min(wake_us, steady_microseconds()));
}

void TimeSampler::end() {
  look_at_threads(true);
  active = nullptr;
  wait_for_handlers();
  generation_->drain([&](const RawSample& sample) { add(sample); });
  batch_.add_rss(rss_.read());
  write_batch(true);
}

}  // namespace pagescope::gc
