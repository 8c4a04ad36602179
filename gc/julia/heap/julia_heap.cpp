#include "julia/heap/julia_heap.h"

#include "julia/attribution/holders.h"
#include "julia/attribution/sites.h"
#include "julia/heap/memory_ledger.h"

namespace pagescope::gc::julia {

void JuliaHeap::claim_memory(Ledger& ledger) {
  read_heap(julia_, [&] { claim_runtime_memory(julia_, ledger); });
}

void JuliaHeap::walk_first_of_two_passes() {
  read_heap(julia_, [&] { walk_.first_of_two_passes(); });
}

void JuliaHeap::walk() {
  read_heap(julia_, [&] { walk_.last_pass(); });
}

std::unique_ptr<SampleLocator> JuliaHeap::sample_locator() {
  return std::make_unique<JuliaSamples>(julia_, &walk_);
}

bool JuliaHeap::trace(HolderSink& sink) {
  read_heap(julia_, [&] { trace_holders(julia_, walk_, sink); });
  return true;
}

}  // namespace pagescope::gc::julia
