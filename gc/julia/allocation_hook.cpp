#include "julia/allocation_hook.h"

#include <mutex>

#include "julia/detour.h"

namespace pagescope::gc::julia {
namespace {

int* julias_switch = nullptr;
std::atomic<bool> allocs_profiler_is_on = false;
std::atomic<uint64_t> sampling_rate = 0;
std::atomic<OnSample> sample_taker = nullptr;
std::atomic<void (*)() noexcept> waiting = nullptr;
[[gnu::tls_model("initial-exec")]] thread_local Sampler sampler;

void update_julias_switch() {
  const auto is_wanted = [] { return sampling_rate || allocs_profiler_is_on || waiting; };
  // Again if another thread changed its mind meanwhile.
  for (bool wanted = is_wanted();; wanted = !wanted) {
    __atomic_store_n(julias_switch, wanted, __ATOMIC_SEQ_CST);
    if (wanted == is_wanted()) return;
  }
}

[[gnu::noinline]] void do_rare_work(Address address, size_t size, bool is_due, Address frame) {
  if (const uint64_t rate = sampling_rate; rate && is_due)
    if (const double weight = sampler.draw(size, rate); weight > 0)
      sample_taker.load()(address, weight, frame);
  if (!waiting) return;
  if (const auto callback = waiting.exchange(nullptr)) callback();
  update_julias_switch();
}

void (*julia_record_allocation)(Address, size_t, Address) = nullptr;
void record_allocation(Address address, size_t size, Address type) {
  if (const bool is_due = sampler.is_due(size); is_due || waiting.load(std::memory_order_relaxed)) {
    do_rare_work(address, size, is_due, reinterpret_cast<Address>(__builtin_frame_address(0)));
    asm volatile("");  // not a tail call: that frame must still be there
  }
  if (allocs_profiler_is_on.load(std::memory_order_relaxed))
    julia_record_allocation(address, size, type);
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

void hook_allocations(const Runtime& julia) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (julia_record_allocation) return;
  julias_switch = reinterpret_cast<int*>(julia.symbol.allocation_hook_is_on);
  allocs_profiler_is_on = *julias_switch;
  detour(exported("jl_start_alloc_profile"), start_allocs, julia_start_allocs);
  replace(exported("jl_stop_alloc_profile"), reinterpret_cast<void*>(stop_allocs));
  detour(reinterpret_cast<void*>(julia.symbol.allocation_hook), record_allocation,
         julia_record_allocation);
}

void sample_allocations(uint64_t rate, OnSample on_sample) {
  sample_taker = on_sample;
  sampling_rate = rate;
  update_julias_switch();
}

void at_next_allocation(void (*callback)() noexcept) {
  waiting = callback;
  update_julias_switch();
}

}  // namespace pagescope::gc::julia
