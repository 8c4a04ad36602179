#include "julia/heap/large_objects.h"

#include <algorithm>

#include "recorder/memory/hash.h"

namespace pagescope::gc::julia {
namespace {

constexpr uint64_t kDataInBuffer = 1;  // a value of an array's `how`, before 1.11
constexpr Address kIsAligned = 1;      // from 1.11 on, a tag in each entry of the list of blocks

LargeObject big_object(const Runtime& julia, Address object) {
  const Address node = object - kHeaderSize - julia.big.header.offset();
  return {object, node, julia.big.size(node), PAGESCOPE_PAGE_LARGE, tag_of(object)};
}

void for_each_big(const Runtime& julia, Address node, const VisitLarge& visit) {
  if (node && julia.big.lists_start_with_sentinel) node = julia.big.next(node);
  for (; node; node = julia.big.next(node))
    visit(big_object(julia, julia.big.header.in(node) + kHeaderSize));
}

// Before 1.11, a vector that shrank at the front points into the middle of its block.
Address block_of_array(const Runtime& julia, Address array) {
  const auto& fields = julia.array;
  const uint64_t skipped = fields.dimensions(array) == 1 ? fields.offset(array) : 0;
  return fields.data(array) - skipped * fields.element_size(array);
}

// Sizes are worked out as the collector does for its own accounts.
LargeObject data_of(const Runtime& julia, Address object) {
  const Address tag = tag_of(object);
  if (julia.array.memory) {
    const Address layout = julia.type.layout(tag);
    const uint64_t element = julia.type.size(layout) + julia.type.elements_union(layout);
    return {object, julia.memory.data(object), element * julia.memory.length(object),
            PAGESCOPE_PAGE_DATA, tag};
  }
  const auto& array = julia.array;
  const bool is_union = !array.boxed(object) &&
                        julia.type_of(julia.parameters_of(tag)[0]) == julia.builtin.union_type;
  const uint64_t count =
      array.dimensions(object) == 1 ? array.capacity(object) : array.length(object);
  return {object, block_of_array(julia, object),
          count * array.element_size(object) + (is_union ? array.length(object) : 0),
          PAGESCOPE_PAGE_DATA, tag};
}

template <class Visit>
void for_each_data(const Runtime& julia, Address thread, Visit visit) {
  if (julia.malloced.next) {
    for (Address node = julia.thread.malloced(thread); node; node = julia.malloced.next(node))
      visit(data_of(julia, julia.malloced.array(node) & ~kIsAligned));
  } else {
    for (const Address entry : items_of(julia.thread.malloced.in(thread), julia.small_list))
      visit(data_of(julia, entry & ~kIsAligned));
  }
}

}  // namespace

void for_each_large_object_of(const Runtime& julia, Address thread, const VisitLarge& visit) {
  for_each_big(julia, julia.thread.big_objects(thread), visit);
  for_each_data(julia, thread, [&](const LargeObject& data) {
    if (data.size) visit(data);
  });
}

void for_each_emptied_array(const Runtime& julia, const VisitLarge& visit) {
  for (const Address thread : julia.threads())
    if (thread)
      for_each_data(julia, thread, [&](const LargeObject& data) {
        if (!data.size) visit(data);
      });
}

void for_each_large_object(const Runtime& julia, const VisitLarge& visit) {
  for_each_big(julia, load(julia.symbol.old_big_objects), visit);
  for (const Address thread : julia.threads())
    if (thread) for_each_large_object_of(julia, thread, visit);
}

void LargeObjects::list() {
  size_t count = 0;
  for_each_large_object(julia_, [&](const LargeObject& /*large*/) { ++count; });
  entries_ = std::vector<Entry>();
  entries_.reserve(count);
  filter_.assign(16 * count + 1, false);
  for_each_large_object(julia_, [&](const LargeObject& large) {
    entries_.push_back({large.object + (large.kind == PAGESCOPE_PAGE_DATA), 0});
    filter_[filter_bit(large.object)] = true;
  });
  std::sort(entries_.begin(), entries_.end(),
            [](const Entry& a, const Entry& b) { return a.key < b.key; });
}

size_t LargeObjects::filter_bit(Address object) const { return hash_below(object, filter_.size()); }

// The first entry whose key is at least `key`.
size_t LargeObjects::index_of(Address key) const {
  return std::partition_point(entries_.begin(), entries_.end(),
                              [&](const Entry& entry) { return entry.key < key; }) -
         entries_.begin();
}

void LargeObjects::claim_storage(Address array) {
  const Address storage = storage_of(julia_, array);
  if (!filter_[filter_bit(storage)]) return;
  const size_t index = index_of(storage);
  if (index == entries_.size() || entries_[index].key - storage > 1) return;
  if (Address none = 0; is_marked(storage) == is_marked(array))
    __atomic_compare_exchange_n(&entries_[index].array_tag, &none, tag_of(array), false,
                                __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}

LargeObject LargeObjects::describe(const Entry& entry) const {
  LargeObject large =
      entry.key & 1 ? data_of(julia_, entry.key - 1) : big_object(julia_, entry.key);
  if (entry.array_tag) {
    large.tag = entry.array_tag;
    large.kind = PAGESCOPE_PAGE_DATA;
  }
  return large;
}

std::optional<LargeObject> LargeObjects::find(Address object, Block block) const {
  if (!filter_[filter_bit(object)]) return std::nullopt;
  const Address key = object + static_cast<Address>(block);
  const size_t index = index_of(key);
  if (index == entries_.size() || entries_[index].key != key) return std::nullopt;
  return describe(entries_[index]);
}

void LargeObjects::for_each(const VisitLarge& visit) const {
  for (const Entry& entry : entries_) visit(describe(entry));
}

Address storage_of(const Runtime& julia, Address array) {
  if (julia.array.memory) return julia.array.memory(array);
  return julia.array.how(array) == kDataInBuffer ? block_of_array(julia, array) : 0;
}

}  // namespace pagescope::gc::julia
