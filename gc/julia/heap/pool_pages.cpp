#include "julia/heap/pool_pages.h"

#include "julia/layout/self_test.h"

namespace pagescope::gc::julia {
namespace {

// alloc_map has three levels. The top one starts at address bit 46, and a leaf has 65,536 states.
constexpr unsigned kTopShift = 46;
constexpr Address kTopEntries = 2;  // Linux maps nothing above 47 bits unless asked to
constexpr Address kLeafEntries = 65536;
constexpr uint64_t kNoOffset = 0xffff;

Address leaf_span(const Runtime& julia) { return julia.page_size * kLeafEntries; }
Address middle_entries(const Runtime& julia) {
  return (Address{1} << kTopShift) >> __builtin_ctzl(leaf_span(julia));
}
Words top_level(const Runtime& julia) { return words_at(julia.symbol.alloc_map, kTopEntries); }

}  // namespace

PageState page_state(const Runtime& julia, Address address) {
  const Address middle =
      address >> kTopShift < kTopEntries ? top_level(julia)[address >> kTopShift] : 0;
  if (!middle) return PageState::unmapped;
  const Address page = address >> __builtin_ctzl(julia.page_size);
  const Address leaf = words_at(middle, 0)[page / kLeafEntries & (middle_entries(julia) - 1)];
  return leaf ? load<PageState>(leaf + page % kLeafEntries) : PageState::unmapped;
}

std::vector<Address> pages_in_state(const Runtime& julia, PageState state) {
  std::vector<Address> pages;
  for (Address top = 0; top < kTopEntries; ++top) {
    if (!top_level(julia)[top]) continue;
    const Words leaves = words_at(top_level(julia)[top], middle_entries(julia));
    for (Address middle = 0; middle < leaves.count; ++middle) {
      if (!leaves[middle]) continue;
      const Address base = (top << kTopShift) + middle * leaf_span(julia);
      for (Address low = 0; low < kLeafEntries; ++low)
        if (load<PageState>(leaves[middle] + low) == state)
          pages.push_back(base + low * julia.page_size);
    }
  }
  return pages;
}

PoolPage read_pool_page(const Runtime& julia, Address start) {
  const Address record = load(start);
  const uint64_t slot_size = julia.page.slot_size(record);
  const uint64_t pool_offset = julia.page.pool(record) * julia.pool_size;
  check_layout("a page's record", julia.page.data(record) == start && slot_size >= kHeaderSize &&
                                      slot_size < julia.page_size &&
                                      julia.page.thread(record) < julia.threads().count &&
                                      pool_offset < julia.thread.pools.size());
  const Address pool =
      julia.thread.pools.in(julia.threads()[julia.page.thread(record)]) + pool_offset;
  const auto is_here = [&](Address address) { return address - start < julia.page_size; };

  PoolPage page{start, static_cast<uint32_t>(slot_size), 0, 0};
  const Address fresh = julia.pool.fresh(pool);
  const Address end = start + julia.page_size - (julia.page_size - kFirstSlot) % slot_size;
  page.fresh = is_here(fresh - 1) ? fresh : end;
  // The record is out of date for the page that its pool is allocating from.
  const Address free_list = julia.pool.free_list(pool);
  if (is_here(free_list))
    page.first_free = free_list;
  else if (julia.page.free_count(record) && julia.page.first_free(record) != kNoOffset)
    page.first_free = start + julia.page.first_free(record);
  // An old object is counted once, when it is marked, and stays marked until a full sweep. If
  // nothing has been allocated here since the last sweep, that count can account for every object.
  const uint64_t objects = (end - start - kFirstSlot) / slot_size - julia.page.free_count(record);
  page.may_have_garbage = is_here(fresh - 1) || is_here(free_list) ||
                          julia.page.has_young(record) || julia.page.old_count(record) != objects;
  return page;
}

}  // namespace pagescope::gc::julia
