#include "julia/layout/self_test.h"

#include <algorithm>

#include "julia/heap/large_objects.h"
#include "julia/heap/pool_pages.h"
#include "julia/layout/type_names.h"
#include "recorder/guard.h"

namespace pagescope::gc::julia {
namespace {

constexpr size_t kSmallString = 111;
constexpr size_t kSmallSlot = 128;  // the size class of that string with its header and length
constexpr size_t kBigString = 5000;
constexpr size_t kMallocedElements = 150'000;  // over 1 MiB, which every version takes from malloc

// Nothing roots these. The collector stays off while they are looked at.
struct Planted {
  explicit Planted(const Runtime& julia) {
    Address (*new_string)(size_t) = nullptr;
    Address (*array_type)(Address, size_t) = nullptr;
    Address (*new_vector)(Address, size_t) = nullptr;
    bind_export(new_string, "jl_alloc_string");
    bind_export(array_type, "jl_apply_array_type");
    bind_export(new_vector, "jl_alloc_array_1d");
    bind_export(enable_gc, "jl_gc_enable");
    was_enabled = enable_gc(0);
    vector = new_vector(array_type(julia.builtin.int64, 1), kMallocedElements);
    big = new_string(kBigString);
    small = new_string(kSmallString);
  }
  ~Planted() { enable_gc(was_enabled); }

  int (*enable_gc)(int) = nullptr;
  int was_enabled = 0;
  Address small = 0, big = 0, vector = 0;
};

void check_pool_page(const Runtime& julia, Address thread, Address object) {
  const Address start = object & ~(julia.page_size - 1);
  check_layout("the page table", page_state(julia, start) == PageState::allocated);
  const Address record = load(start);
  check_layout("a page's record",
               julia.page.data(record) == start && julia.page.slot_size(record) == kSmallSlot &&
                   julia.threads()[julia.page.thread(record)] == thread &&
                   (object - kHeaderSize - start - kFirstSlot) % kSmallSlot == 0);
  // The planted object was the last from its pool, so the pool points just past it or further on.
  const PoolPage page = read_pool_page(julia, start);
  const Address next = object - kHeaderSize + page.slot_size;
  const Address pool = julia.thread.pools.in(thread) + julia.page.pool(record) * julia.pool_size;
  check_layout("a thread's pools", julia.pool.slot_size(pool) == page.slot_size &&
                                       page.fresh >= next &&
                                       (page.first_free == 0 || page.first_free >= next));
}

// The walk also assumes that these members, which no planted object shows, have their usual places.
void check_page_record_order(const Runtime& julia) {
  check_layout("a page's record", julia.page.free_count.bit + 16 == julia.page.slot_size.bit &&
                                      julia.page.slot_size.bit + 16 == julia.page.first_free.bit);
}

void check_large_objects(const Runtime& julia, Address thread, const Planted& planted) {
  std::vector<LargeObject> large;
  for_each_large_object_of(julia, thread, [&](const LargeObject& one) {
    if (one.object == planted.big || one.size == kMallocedElements * 8) large.push_back(one);
  });
  const auto listed = [&](Address object, uint64_t least, uint64_t most) {
    return std::any_of(large.begin(), large.end(), [&](const LargeObject& entry) {
      return entry.object == object && entry.size >= least && entry.size <= most;
    });
  };
  check_layout("big objects", listed(planted.big, kBigString, kBigString + 256));
  const Address owner = julia.array.memory ? julia.array.memory(planted.vector) : planted.vector;
  check_layout("arrays", listed(owner, kMallocedElements * 8, kMallocedElements * 8));
}

}  // namespace

void check_layout(const char* part, bool holds) {
  if (holds) return;
  throw Error(std::string("this Julia build does not have the expected layout of ") + part +
              "; use a build that the README lists");
}

void self_test(const Runtime& julia) {
  const Planted planted(julia);
  check_layout("the heap", julia.survives([&] {
    const Address thread = julia.current_thread();
    const Words threads = julia.threads();
    check_layout("threads", std::find(threads.begin(), threads.end(), thread) != threads.end() &&
                                julia.thread.gc_state(thread) == 0);
    check_page_record_order(julia);
    check_pool_page(julia, thread, planted.small);
    check_large_objects(julia, thread, planted);
    check_layout("types",
                 type_name(julia, tag_of(planted.small), Spelling::usual) == "String" &&
                     type_name(julia, tag_of(planted.vector), Spelling::usual) == "Vector{Int64}");
  }));
}

}  // namespace pagescope::gc::julia
