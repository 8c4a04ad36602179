#include "ruby/heap_walk.h"

#include <algorithm>

namespace pagescope::gc::ruby {
namespace {

void write_data(Serializer& serializer, Value first_slot, const std::vector<format::Run>& blocks) {
  uint64_t length = 0;
  for (const format::Run& block : blocks) length += block.size;
  if (!length) return;
  pagescope_begin_page(&serializer, {data_page_of(first_slot), length, PAGESCOPE_PAGE_DATA, 0, 0});
  for (const format::Run& block : blocks)
    pagescope_write_run(&serializer, block.code, 1, block.size);
  pagescope_end_page(&serializer);
}

void add_data(std::vector<format::Run>& blocks, uint32_t code, uint64_t bytes) {
  const auto alike = std::find_if(blocks.begin(), blocks.end(),
                                  [&](const format::Run& block) { return block.code == code; });
  if (alike != blocks.end())
    alike->size += bytes;
  else if (bytes)
    blocks.push_back({code, 1, bytes});
}

}  // namespace

void Marked::add(Value object) {
  objects.insert(object);
  const Kind kind = kind_of(object);
  if (!class_word_of(object)) return;
  if (kind == kClass || kind == kModule) modules.push_back(object);
  if (kind == kData && rb_class_real(class_word_of(object)) == rb_cThread)
    threads.push_back(object);
}

uint64_t data_bytes_of(Value object, uint64_t slot_size) {
  return may_have_data(object) ? std::max(rb_obj_memsize_of(object), slot_size) - slot_size : 0;
}

void walk_heap(Snapshot& snapshot, TypeNames& names, Marked* marked) {
  Serializer serializer(snapshot);
  std::vector<format::Run> data;
  const size_t pages = for_each_page([&](Value first, Value end, size_t slot_size) {
    const uint64_t page = vm.page_of(first);
    if (end > page + vm.page_size) throw Failure("this Ruby's pages are not aligned as expected");
    if (marked) marked->slot_sizes[page] = slot_size;
    data.clear();
    pagescope_begin_page(&serializer,
                         {page, vm.page_size, PAGESCOPE_PAGE_POOL, static_cast<uint32_t>(slot_size),
                          static_cast<uint32_t>(first - page)});
    for (Value object = first; object < end; object += slot_size) {
      const Kind kind = kind_of(object);
      if (kind == kNone || kind == kMoved) {
        pagescope_write_empty(&serializer, 1, 0);
      } else if (kind == kZombie || !vm.marks_of(object).marked) {
        pagescope_write_garbage(&serializer, names.of(object), 0);
      } else {
        const pagescope_name type = names.of(object);
        pagescope_write_live(&serializer, type, 0, 0);
        if (may_have_data(object))
          add_data(data, format::slot_code(type, PAGESCOPE_SLOT_LIVE),
                   data_bytes_of(object, slot_size));
        if (marked) marked->add(object);
      }
    }
    pagescope_end_page(&serializer);
    write_data(serializer, first, data);
  });
  serializer.flush();
  // Ruby counts its empty pages, but does not show them.
  const size_t empty_pages = std::max(vm.allocated_pages(), pages) - pages;
  snapshot.ledger()->estimate(format::part::kFreePages, empty_pages * vm.page_size);
}

}  // namespace pagescope::gc::ruby
