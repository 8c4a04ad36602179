#include "julia/heap/memory_ledger.h"

#include <algorithm>

#include "julia/heap/pool_pages.h"
#include "julia/layout/type_names.h"
#include "recorder/marking/address_set.h"

namespace pagescope::gc::julia {
namespace {

namespace part = format::part;

void claim_stacks(const Runtime& julia, Ledger& ledger) {
  uint64_t tasks = 0;
  uint64_t pooled = 0;
  const auto claim_stack_of = [&](Address task) {
    const Address stack = task ? julia.task.stack(task) : 0;
    if (!stack || julia.task.copied_bytes(task)) return false;  // a copy is an object on the heap
    ledger.claim(part::kStacks, {stack, stack + julia.task.stack_size(task)});
    return true;
  };
  for (const Address thread : julia.threads()) {
    if (!thread) continue;
    claim_stack_of(julia.thread.root_task(thread));
    for (const Address task : items_of(julia.thread.tasks.in(thread), julia.small_list))
      tasks += claim_stack_of(task);
    for (uint64_t pool = 0; pool < julia.thread.free_stacks.size() / julia.small_list_size;
         ++pool) {
      const Address list = julia.thread.free_stacks.in(thread) + pool * julia.small_list_size;
      const auto size = load<uint32_t>(julia.symbol.stack_pool_sizes + pool * sizeof(uint32_t));
      for (const Address stack : items_of(list, julia.small_list))
        pooled += ledger.claim(part::kStacks, {stack, stack + size});
    }
  }
  ledger.note(format::fact::kTasks, tasks);
  ledger.note(format::fact::kPooledStacks, pooled);
}

void claim_pages(const Runtime& julia, Ledger& ledger, PageState state, const char* key) {
  for (const Address page : pages_in_state(julia, state))
    ledger.claim(key, {page, page + julia.page_size});
}

// Even a freed page stays resident until the kernel wants it: Julia frees with MADV_FREE.
void claim_free_pages(const Runtime& julia, Ledger& ledger) {
  claim_pages(julia, ledger, PageState::lazily_freed, part::kFreePages);
  claim_pages(julia, ledger, PageState::freed, part::kFreePages);
}

}  // namespace

void claim_runtime_memory(const Runtime& julia, Ledger& ledger) {
  claim_stacks(julia, ledger);
  claim_free_pages(julia, ledger);
}

void sketch_runtime_memory(const Runtime& julia, Ledger& ledger) {
  claim_pages(julia, ledger, PageState::allocated, part::kHeap);
  claim_free_pages(julia, ledger);
}

void for_each_awaiting_finalizer(const Runtime& julia, const std::function<void(Address)>& visit) {
  // The list holds pairs of object and finalizer. Bit 0 marks a C finalizer, bit 1 a non-object.
  const Words pairs = items_of(julia.symbol.to_finalize, julia.list);
  for (size_t i = 0; i < pairs.count; i += 2)
    if (pairs[i] && !(pairs[i] & 2)) visit(pairs[i] & ~Address{1});
}

CountsByType count_awaiting_finalizers(const Runtime& julia) {
  constexpr size_t kMostTypes = 1000;
  AddressSet counted;
  std::map<Address, uint64_t> by_tag;
  for_each_awaiting_finalizer(julia, [&](Address object) {
    const bool has_room = by_tag.size() < kMostTypes || by_tag.count(tag_of(object));
    if (counted.insert(object)) ++by_tag[has_room ? tag_of(object) : 0];
  });
  CountsByType counts;
  for (const auto& [tag, count] : by_tag)
    counts[tag ? type_name(julia, tag, Spelling::usual) : "(other types)"] += count;
  return counts;
}

}  // namespace pagescope::gc::julia
