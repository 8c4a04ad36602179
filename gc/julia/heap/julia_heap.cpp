#include "julia/heap/julia_heap.h"

#include "julia/attribution/holders.h"
#include "julia/attribution/sites.h"
#include "julia/heap/memory_ledger.h"

namespace pagescope::gc::julia {
namespace {

// The crew is made outside, so that its threads end even after a fault.
template <class Work>
void read_with_crew(const Runtime& julia, Work work) {
  Crew crew(Crew::Faults::are_caught);
  read_heap(julia, [&] { work(crew); });
}

}  // namespace

void JuliaHeap::claim_memory(Ledger& ledger) {
  read_heap(julia_, [&] { claim_runtime_memory(julia_, ledger); });
}

void JuliaHeap::walk_first_of_two_passes() {
  read_with_crew(julia_, [&](Crew& crew) { walk_.first_of_two_passes(crew); });
}

void JuliaHeap::walk() {
  read_with_crew(julia_, [&](Crew& crew) { walk_.last_pass(crew); });
}

std::unique_ptr<SampleLocator> JuliaHeap::sample_locator() {
  return std::make_unique<JuliaSamples>(julia_, &walk_);
}

bool JuliaHeap::trace(HolderSink& sink) {
  read_with_crew(julia_, [&](Crew& crew) { trace_holders(julia_, walk_, crew, sink); });
  return true;
}

}  // namespace pagescope::gc::julia
