#include "julia/patch/allocation_hook.h"

#include <mutex>
#include <optional>

#include "julia/patch/countdown_patch.h"
#include "julia/patch/detour.h"
#include "recorder/guard.h"

namespace pagescope::gc::julia {
namespace {

const Runtime* runtime = nullptr;
int* julias_switch = nullptr;
void (*julia_record_allocation)(Address, size_t, Address) = nullptr;
std::atomic<bool> allocs_profiler_is_on = false;
std::atomic<uint64_t> sampling_rate = 0;
std::atomic<OnSample> sample_taker = nullptr;
std::atomic<void (*)() noexcept> waiting = nullptr;
[[gnu::tls_model("initial-exec")]] thread_local Sampler sampler;

// At lower rates the countdown would run out too often to save anything.
constexpr uint64_t kMinCountdownRate = 50;
// So that 8 times a gap cannot overflow.
constexpr uint64_t kMaxCountdownRate = uint64_t{1} << 40;

std::optional<CountdownPatch> patch;
// The one rate that the countdown serves, since idle threads keep gaps that were drawn for it.
std::atomic<uint64_t> countdown_rate = 0;
// Whether compiled code's small allocations reach the hook only when the countdown runs out.
std::atomic<bool> is_counting_down = false;
// The sampling rate, while the hook has nothing to do but sample.
constexpr uint64_t kNoQuickRate = UINT64_MAX;
std::atomic<uint64_t> quick_rate = kNoQuickRate;
[[gnu::tls_model("initial-exec")]] thread_local ByteSampler byte_sampler;

void set_julias_switch() noexcept {
  using Calls = CountdownPatch::Calls;
  const uint64_t rate = sampling_rate;
  const bool is_shared = allocs_profiler_is_on || waiting;
  quick_rate = is_shared || !rate ? kNoQuickRate : rate;
  __atomic_store_n(julias_switch, rate || is_shared, __ATOMIC_SEQ_CST);
  if (!countdown_rate) return;
  Calls calls = rate ? Calls::when_due : Calls::never;
  if (is_shared || (rate && rate != countdown_rate)) calls = Calls::always;
  guarded(
      [&] {
        patch->set(calls);
        is_counting_down = calls == Calls::when_due;
      },
      say);
}

// Takes no lock, since a signal may end the thread that holds it. If another thread is updating
// the switch, that thread does it once more for us.
void update_julias_switch() {
  static std::atomic<int> requests = 0;
  if (!julia_record_allocation || requests++ > 0) return;
  for (int served = 1; served > 0; served = requests -= served) set_julias_switch();
}

// Each allocation gets its chance from one sampler: the countdown's if that ran out on it.
double draw(size_t size, uint64_t rate) {
  if (byte_sampler.is_due()) {
    const bool is_chosen = is_counting_down && byte_sampler.ran_out_in(size);
    const uint64_t its_rate = countdown_rate;
    const double weight = is_chosen ? byte_sampler.weight(size, its_rate) : 0;
    if (its_rate) byte_sampler.rearm(its_rate);
    if (is_chosen) return weight;
  }
  if (!rate) return 0;
  if (rate != sampler.rate()) sampler.restart(rate);
  return sampler.is_due(size) ? sampler.draw(size, rate) : 0;
}

[[gnu::noinline]] void do_rare_work(Address address, size_t size, Address type) {
  const uint64_t rate = sampling_rate;
  if (const double weight = draw(size, rate); weight > 0 && rate)
    sample_taker.load()(address, size, weight,
                        reinterpret_cast<Address>(__builtin_frame_address(0)));
  if (waiting && runtime->has_stack_to_spare()) {
    if (const auto callback = waiting.exchange(nullptr)) callback();
    update_julias_switch();
  }
  if (allocs_profiler_is_on) julia_record_allocation(address, size, type);
}

// Needs no stack frame of its own.
void record_allocation(Address address, size_t size, Address type) {
  if (quick_rate.load(std::memory_order_relaxed) != sampler.rate() ||
      (byte_sampler.is_due() && countdown_rate.load(std::memory_order_relaxed)) ||
      !sampler.passes_over(size))
    do_rare_work(address, size, type);
}

void (*julia_start_allocs)(double) = nullptr;
void start_allocs(double share) {
  julia_start_allocs(share);
  allocs_profiler_is_on = true;
  update_julias_switch();
}

void stop_allocs() {
  allocs_profiler_is_on = false;
  update_julias_switch();
}

}  // namespace

bool hook_allocations(const Runtime& julia) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (runtime) return julia_record_allocation;
  runtime = &julia;
  julias_switch = reinterpret_cast<int*>(julia.symbol.allocation_hook_is_on);
  allocs_profiler_is_on = *julias_switch;
  // Its name changed in 1.12.
  for (const char* name : {"jl_gc_small_alloc", "jl_gc_pool_alloc"})
    if (void* allocator = find_export(name))
      patch.emplace(static_cast<uint8_t*>(allocator), julias_switch);
  guarded(
      [&] {
        detour(exported("jl_start_alloc_profile"), start_allocs, julia_start_allocs);
        replace(exported("jl_stop_alloc_profile"), reinterpret_cast<void*>(stop_allocs));
        detour(reinterpret_cast<void*>(julia.symbol.allocation_hook), record_allocation,
               julia_record_allocation);
      },
      [](const char* /*without it there are no sites, and a busy Julia answers later*/) {});
  return julia_record_allocation;
}

bool allocation_hook_fires(const Runtime& julia) {
  static std::atomic<bool> has_fired = false;
  if (has_fired || !hook_allocations(julia)) return has_fired;
  Address (*new_string)(size_t) = nullptr;
  bind_export(new_string, "jl_alloc_string");
  at_next_allocation([]() noexcept { has_fired = true; });
  new_string(1);
  return has_fired;
}

void sample_allocations(uint64_t rate, OnSample on_sample) {
  sample_taker = on_sample;
  sampling_rate = rate;
  update_julias_switch();
}

void speed_up_sampling() noexcept {
  const uint64_t rate = sampling_rate;
  if (countdown_rate || rate < kMinCountdownRate || rate > kMaxCountdownRate) return;
  if (!patch || !patch->is_possible()) return;
  guarded(
      [&] {
        patch->apply(&byte_sampler.countdown);
        countdown_rate = rate;
      },
      [](const char* /*the hook still works*/) { patch.reset(); });
  update_julias_switch();
}

void at_next_allocation(void (*callback)() noexcept) {
  waiting = callback;
  update_julias_switch();
}

}  // namespace pagescope::gc::julia
