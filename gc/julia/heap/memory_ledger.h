// The parts of the ledger that only Julia can point to.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "julia/layout/runtime.h"
#include "recorder/ledger/ledger.h"

namespace pagescope::gc::julia {

// Call it with the world stopped and nothing swept, since the sweep frees pooled stacks.
void claim_runtime_memory(const Runtime& julia, Ledger& ledger);

// While the program runs: only the page table is safe to read, since it is never freed.
void sketch_runtime_memory(const Runtime& julia, Ledger& ledger);

// Objects that the collection found dead, and keeps until their finalizers have run.
// One that has several finalizers is visited for each.
void for_each_awaiting_finalizer(const Runtime& julia, const std::function<void(Address)>& visit);

using CountsByType = std::map<std::string, uint64_t>;
CountsByType count_awaiting_finalizers(const Runtime& julia);

}  // namespace pagescope::gc::julia
