#include "recorder/ledger/thread_stacks.h"

#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "recorder/ledger/own_address_space.h"

namespace pagescope::gc {
namespace {

constexpr uint64_t kMostAbovePointer = 2U << 20;  // the kernel may join a stack to its neighbour

// A thread's record is glibc's `struct pthread`. The main thread's is not on its stack.
const uint64_t first_record = gettid() == getpid() ? pthread_self() : 0;

// glibc describes the record's thread id to debuggers as {size in bits, count, offset}. The id is 0
// or less once the thread has ended.
const auto* const id_field =
    static_cast<const std::array<uint32_t, 3>*>(dlsym(RTLD_DEFAULT, "_thread_db_pthread_tid"));

// glibc puts the record in the last page of the stack. Its first and third words point to itself.
ThreadStack with_record(Range range, Residency& residency, const OwnAddressSpace& memory) {
  std::array<uint64_t, 512> words{};
  const uint64_t page = range.end - sizeof words;
  if (!residency.first_scannable({page, range.end}, 1).size()) return {};
  memory.read(page, words.data(), sizeof words);
  for (size_t index = 0; index + 2 < words.size(); ++index) {
    const uint64_t record = page + index * 8;
    if (words[index] != record || words[index + 2] != record || record == first_record) continue;
    const bool has_ended = id_field && memory.read<pid_t>(record + (*id_field)[2]) <= 0;
    return has_ended ? ThreadStack{range, record, 0} : ThreadStack{range, range.start, record};
  }
  return {};
}

}  // namespace

ThreadStacks find_thread_stacks(Residency& residency) {
  ThreadStacks found{own_threads(), {}};
  std::vector<uint64_t> pointers;
  for (const ThreadState& thread : found.states)
    if (thread.stack_pointer) pointers.push_back(thread.stack_pointer);
  std::sort(pointers.begin(), pointers.end());

  const OwnAddressSpace memory;
  for (const Mapping& mapping : residency.mappings()) {
    const Range range = mapping.range;
    const bool is_first = mapping.kind == Mapping::Kind::main_stack;
    const auto pointer = std::lower_bound(pointers.begin(), pointers.end(), range.start);
    const bool has_pointer = pointer != pointers.end() && *pointer < range.end;
    // An adapter may have claimed a hundred thousand stacks of tasks, too many to look into.
    const bool is_worth_a_look = mapping.unclaimed || has_pointer;
    if (!is_first && (mapping.kind != Mapping::Kind::anonymous || !is_worth_a_look)) continue;
    ThreadStack stack = is_first ? ThreadStack{range, range.start, first_record}
                                 : with_record(range, residency, memory);
    if (has_pointer) {
      if (!stack.range.size())
        stack.range = {range.start, std::min(range.end, *pointer + kMostAbovePointer)};
      stack.in_use_from = std::max(range.start, *pointer - kRedZone);
    }
    if (stack.range.size()) found.stacks.push_back(stack);
  }
  return found;
}

}  // namespace pagescope::gc
