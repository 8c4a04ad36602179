// The running Julia: its layout, the functions that we call, and ways to read its objects.
#pragma once

#include <unistd.h>

#include <csetjmp>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "julia/layout/layout.h"
#include "recorder/guard.h"
#include "recorder/host/fault_guard.h"

namespace pagescope::gc::julia {

// A word before each object holds its type, and the collector's bits in the low four.
constexpr Address kHeaderSize = sizeof(Address);
constexpr Address kHeaderBits = 15;
constexpr Address kMarked = 1;
constexpr Address kInImage = 4;           // in the system image or a package image
constexpr Address kSmallTagLimit = 1024;  // tags below it index a table of common types

inline Address header_of(Address object) { return load(object - kHeaderSize); }
inline Address tag_of(Address object) { return header_of(object) & ~kHeaderBits; }
inline bool is_marked(Address object) { return header_of(object) & kMarked; }

// Pointers that lie next to each other.
struct Words {
  const Address* first = nullptr;
  size_t count = 0;

  const Address* begin() const { return first; }
  const Address* end() const { return first + count; }
  Address operator[](size_t index) const { return first[index]; }
};

inline Words words_at(Address first, size_t count) {
  return {reinterpret_cast<const Address*>(first), count};
}
// A SimpleVector is its length, then its elements.
inline Words elements_of(Address vector) {
  return words_at(vector + sizeof(Address), load(vector));
}
inline Words items_of(Address list, const ListLayout& layout) {
  return words_at(layout.items(list), layout.length(list));
}

struct Runtime : Layout {
  // Probes this Julia and checks the result against planted objects; throws if they disagree.
  // Call it from a Julia thread, outside a collection.
  Runtime();

  Builtins builtin;
  std::unordered_set<Address> core_exports;  // symbols that are written without `Core.`

  struct {
    void (*collect)(int kind);
    int (*gc_is_enabled)();
    Address (*current_task)();
    void (*set_safe_restore)(sigjmp_buf*);
    sigjmp_buf* (*get_safe_restore)();
    void (*schedule_sweep)(Address thread, Address object);
    void (*enable_finalizers)(Address task, int on);
    int (*function_info)(char** frames, Address code, int skip_c, int no_inlined);
    uint64_t (*now)();  // in nanoseconds
    int64_t (*heap_bytes)();
    int (*is_identifier)(const char*);
    Address (*first_symbol)();  // null if Symbols do not form a tree
  } call{};

  Address type_for_tag(Address tag) const {
    return tag < kSmallTagLimit ? load(symbol.small_types + tag) : tag;
  }
  Address type_of(Address object) const { return type_for_tag(tag_of(object)); }
  Words parameters_of(Address data_type) const { return elements_of(type.parameters(data_type)); }
  const char* text_of(Address name) const {
    return reinterpret_cast<const char*>(name + symbol_size);
  }

  Address current_thread() const { return task.thread(call.current_task()); }
  Range current_stack() const {
    const Address running = call.current_task();
    if (!task.copied_bytes(running))
      return {task.stack(running), task.stack(running) + task.stack_size(running)};
    // A task whose stack is copied when it waits runs on its thread's own.
    const Address owner = task.thread(running);
    return {thread.stack_base(owner) - thread.stack_size(owner), thread.stack_base(owner)};
  }

  // Whether we can work here with no risk of a stack overflow halfway.
  bool has_stack_to_spare() const {
    constexpr Address kNeeded = 96U << 10;
    return reinterpret_cast<Address>(__builtin_frame_address(0)) - current_stack().start > kNeeded;
  }

  // Some entries are null.
  Words threads() const {
    const int count = load<int>(symbol.thread_count);  // first: the table grows before the count
    return words_at(load(symbol.all_threads), count);
  }

  // Returns false if `work` touched memory that is not there. Julia's own fault handler jumps back,
  // past any destructor, so `work` holds no lock while it reads, and may not reach a safepoint.
  template <class Work>
  bool survives(Work&& work) const {
    if (const pid_t self = gettid(); FaultGuard::is_guarding(self)) {  // it is in a Crew
      Relay relay;
      const bool has_finished = FaultGuard::run(self, [&] { relay.run(work); });
      relay.rethrow();
      return has_finished;
    }
    struct Restore {
      const Runtime& julia;
      sigjmp_buf* outer = julia.call.get_safe_restore();
      ~Restore() { julia.call.set_safe_restore(outer); }
    } const restore{*this};
    sigjmp_buf landing;
    if (sigsetjmp(landing, 0)) return false;
    call.set_safe_restore(&landing);
    work();
    return true;
  }
};

// Runs `work` with faults turned into an Error.
template <class Work>
void read_heap(const Runtime& julia, Work work) {
  if (!julia.survives(work))
    throw Error(
        "the heap of this Julia build could not be read; use a build that the README lists");
}

}  // namespace pagescope::gc::julia
