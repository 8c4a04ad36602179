#include "julia/large_objects.h"

#include <algorithm>

namespace pagescope::gc::julia {
namespace {

constexpr uint64_t kDataInBuffer = 1;  // a value of an array's `how`, before 1.11

void list_big(const Runtime& julia, Address node, std::vector<LargeObject>& list) {
  if (node && julia.big.lists_start_with_sentinel) node = julia.big.next(node);
  for (; node; node = julia.big.next(node)) {
    const Address object = julia.big.header.in(node) + kHeaderSize;
    list.push_back({object, node, julia.big.size(node), PAGESCOPE_PAGE_LARGE, tag_of(object)});
  }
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

}  // namespace

void list_large_objects_of(const Runtime& julia, Address thread, std::vector<LargeObject>& list) {
  list_big(julia, julia.thread.big_objects(thread), list);
  const auto add_data = [&](Address object) {
    if (const LargeObject data = data_of(julia, object); data.size) list.push_back(data);
  };
  if (julia.malloced.next) {
    for (Address node = julia.thread.malloced(thread); node; node = julia.malloced.next(node))
      add_data(julia.malloced.array(node));
  } else {
    for (const Address entry : items_of(julia.thread.malloced.in(thread), julia.small_list))
      add_data(entry & ~Address{1});  // the low bit says how the block was aligned
  }
}

std::vector<LargeObject> list_large_objects(const Runtime& julia) {
  std::vector<LargeObject> list;
  list_big(julia, load(julia.symbol.old_big_objects), list);
  for (const Address thread : julia.threads())
    if (thread) list_large_objects_of(julia, thread, list);
  std::sort(list.begin(), list.end(),
            [](const LargeObject& a, const LargeObject& b) { return a.object < b.object; });
  return list;
}

Address storage_of(const Runtime& julia, Address array) {
  if (julia.array.memory) return julia.array.memory(array);
  return julia.array.how(array) == kDataInBuffer ? block_of_array(julia, array) : 0;
}

}  // namespace pagescope::gc::julia
