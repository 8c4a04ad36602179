#include "julia/heap_walk.h"

#include <algorithm>

namespace pagescope::gc::julia {
namespace {

constexpr size_t kClaimed = SIZE_MAX;

}  // namespace

HeapWalk::HeapWalk(const Runtime& julia, Snapshot& snapshot, Spelling spelling)
    : julia_(julia), types_(julia, snapshot, spelling), serializer_(snapshot) {}

SlotMeaning HeapWalk::Pass::meaning_of(uint64_t key) {
  const bool is_live = key & kMarked;
  if (is_live && is_only_for_garbage_) return {};
  const TypeInfo type = walk_.types_[key & ~kHeaderBits];
  return {format::slot_code(type.name, is_live ? PAGESCOPE_SLOT_LIVE : PAGESCOPE_SLOT_GARBAGE),
          type.is_array || (type.is_root && is_live)};
}

void HeapWalk::Pass::look_at(uint64_t slot) {
  const Address object = slot + kHeaderSize;
  const TypeInfo type = walk_.types_[tag_of(object)];
  if (type.is_root) walk_.live_roots_.push_back(object);
  if (type.is_array) walk_.claim_storage(object);
}

std::vector<Address> HeapWalk::live_roots_of(Address type) const {
  std::vector<Address> roots;
  std::copy_if(live_roots_.begin(), live_roots_.end(), std::back_inserter(roots),
               [&](Address object) { return julia_.type_of(object) == type; });
  return roots;
}

std::vector<LargeObject> HeapWalk::large_blocks_of(Address object) const {
  const auto [first, last] = std::equal_range(
      large_.begin(), large_.end(), LargeObject{object, 0, 0, {}, 0},
      [](const LargeObject& a, const LargeObject& b) { return a.object < b.object; });
  return {first, last};
}

// Users think of an array's data as part of the array, whichever object owns the block.
void HeapWalk::claim_storage(Address array) {
  size_t* index = unowned_storage_.find(storage_of(julia_, array));
  if (!index || *index == kClaimed || is_marked(large_[*index].object) != is_marked(array)) return;
  large_[*index].tag = tag_of(array);
  large_[*index].kind = PAGESCOPE_PAGE_DATA;
  *index = kClaimed;
}

format::PageHeader HeapWalk::header_of_page(const PoolPage& page) const {
  return {page.start, julia_.page_size, PAGESCOPE_PAGE_POOL, page.slot_size, kFirstSlot};
}

void HeapWalk::write_page(const PoolPage& page, const SlotReader& slots) {
  const format::PageHeader header = header_of_page(page);
  if (!earlier_ || earlier_->header.address != page.start)
    return slots.write_to(serializer_, header);
  format::decode_slots(*earlier_, runs_);
  next_earlier_page();
  slots.expand_to(codes_);
  codes_.resize(format::slot_count(header));
  size_t index = 0;
  for (const format::Run& run : runs_)
    for (const size_t end = std::min(index + run.count, codes_.size()); index < end; ++index)
      codes_[index] = codes_[index] == PAGESCOPE_SLOT_EMPTY ? run.code : codes_[index];
  pagescope_write_slots(&serializer_, header, codes_.data(), codes_.size());
}

// A page on which the first pass found nothing alive is no longer in the heap.
void HeapWalk::write_earlier_page() {
  format::decode_slots(*earlier_, runs_);
  pagescope_begin_page(&serializer_, earlier_->header);
  for (const format::Run& run : runs_) pagescope_write_run(&serializer_, run.code, run.count, 0);
  pagescope_end_page(&serializer_);
  next_earlier_page();
}

void HeapWalk::next_earlier_page() {
  earlier_.reset();
  if (!earlier_decoder_.done()) earlier_ = earlier_decoder_.next();
}

void HeapWalk::find_large_objects() {
  large_ = list_large_objects(julia_);
  unowned_storage_ = {};
  for (size_t i = 0; i < large_.size(); ++i)
    if (!types_[large_[i].tag].is_array) unowned_storage_[large_[i].object] = i;
}

void HeapWalk::write_large_objects(bool only_dead) {
  for (const LargeObject& large : large_) {
    const bool live = is_marked(large.object);
    if (live && only_dead) continue;
    pagescope_begin_page(&serializer_, {large.start, large.size, large.kind, 0, 0});
    if (live)
      pagescope_write_live(&serializer_, types_[large.tag].name, large.size, 0);
    else
      pagescope_write_garbage(&serializer_, types_[large.tag].name, large.size);
    pagescope_end_page(&serializer_);
  }
}

void HeapWalk::first_of_two_passes() {
  find_large_objects();
  Pass pass(*this, true);
  SlotReader slots(pass);
  for_each_pool_page(julia_, [&](const PoolPage& page) {
    if (!page.may_have_garbage) return;
    slots.read(page);
    if (slots.is_all_empty()) return;
    if (slots.palette_slots())
      first_pass_.add_palette(header_of_page(page), *slots.palette_slots());
    else
      first_pass_.add(header_of_page(page), slots.runs().data(), slots.runs().size());
  });
  write_large_objects(true);
  earlier_pages_ = first_pass_.take();
  earlier_decoder_ = format::PageDecoder(earlier_pages_);
  next_earlier_page();
}

void HeapWalk::last_pass() {
  find_large_objects();
  Pass pass(*this, false);
  SlotReader slots(pass);
  for_each_pool_page(julia_, [&](const PoolPage& page) {
    while (earlier_ && earlier_->header.address < page.start) write_earlier_page();
    slots.read(page);
    write_page(page, slots);
  });
  while (earlier_) write_earlier_page();
  write_large_objects(false);
  serializer_.flush();
}

}  // namespace pagescope::gc::julia
