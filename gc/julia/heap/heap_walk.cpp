#include "julia/heap/heap_walk.h"

#include <algorithm>

namespace pagescope::gc::julia {
namespace {

constexpr size_t kPieceBytes = 64U << 10;

}  // namespace

HeapWalk::HeapWalk(const Runtime& julia, SnapshotWriter& snapshot, Serializer& pages,
                   Spelling spelling)
    : julia_(julia),
      snapshot_(snapshot),
      types_(julia, snapshot, spelling),
      serializer_(pages),
      large_(julia) {}

SlotMeaning HeapWalk::Pass::meaning_of(uint64_t key) {
  const bool is_live = key & kMarked;
  if (is_live && is_only_for_garbage_) return {};
  const TypeInfo type = walk_.types_[key & ~kHeaderBits];
  return {format::slot_code(type.name, is_live ? PAGESCOPE_SLOT_LIVE : PAGESCOPE_SLOT_GARBAGE),
          type.is_array || ((type.is_root || type.may_point_outside()) && is_live)};
}

void HeapWalk::Pass::look_at(uint64_t slot) {
  const Address object = slot + kHeaderSize;
  const TypeInfo type = walk_.types_[tag_of(object)];
  if (type.is_root) walk_.live_roots_.push_back(object);
  if (type.is_array) walk_.large_.claim_storage(object);
  if (walk_.offers_ && type.may_point_outside() && is_marked(object))
    walk_.offers_->add(object, type);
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
  pagescope_write_slots(&serializer_, for_hooks(header), codes_.data(), codes_.size());
}

// A page on which the first pass found nothing alive is no longer in the heap.
void HeapWalk::write_earlier_page() {
  format::decode_slots(*earlier_, runs_);
  pagescope_begin_page(&serializer_, for_hooks(earlier_->header));
  for (const format::Run& run : runs_) pagescope_write_run(&serializer_, run.code, run.count, 0);
  pagescope_end_page(&serializer_);
  next_earlier_page();
}

void HeapWalk::next_earlier_page() {
  earlier_.reset();
  if (earlier_decoder_.done() && !earlier_pieces_.empty()) {
    earlier_piece_ = std::move(earlier_pieces_.front());
    earlier_pieces_.pop_front();
    earlier_decoder_ = format::PageDecoder(earlier_piece_);
  }
  if (!earlier_decoder_.done()) earlier_ = earlier_decoder_.next();
}

void HeapWalk::remember_garbage(const PoolPage& page, const SlotReader& slots) {
  const format::PageHeader header = header_of_page(page);
  if (!budget::allows(4 * kPieceBytes)) {
    snapshot_.omit("to stay within its memory budget, the profiler shows some garbage as empty");
    first_pass_.add(header, nullptr, 0);
  } else if (slots.palette_slots()) {
    first_pass_.add_palette(header, *slots.palette_slots());
  } else {
    first_pass_.add(header, slots.runs().data(), slots.runs().size());
  }
  if (first_pass_.size() >= kPieceBytes)
    earlier_pieces_.emplace_back(first_pass_.take()).shrink_to_fit();
}

void HeapWalk::write_large_objects(bool only_dead) {
  large_.for_each([&](const LargeObject& large) {
    const bool live = is_marked(large.object);
    if (live && only_dead) return;
    if (offers_ && live && large.object - large.start < large.size)
      if (const TypeInfo type = types_[tag_of(large.object)]; type.may_point_outside())
        offers_->add(large.object, type);
    pagescope_begin_page(&serializer_, {large.start, large.size, large.kind, 0, 0});
    if (live)
      pagescope_write_live(&serializer_, types_[large.tag].name, large.size, 0);
    else
      pagescope_write_garbage(&serializer_, types_[large.tag].name, large.size);
    pagescope_end_page(&serializer_);
  });
}

void HeapWalk::first_of_two_passes() {
  large_.list();
  Pass pass(*this, true);
  SlotReader slots(pass);
  for_each_pool_page(julia_, [&](const PoolPage& page) {
    if (!page.may_have_garbage) return;
    slots.read(page);
    if (!slots.is_all_empty()) remember_garbage(page, slots);
  });
  write_large_objects(true);
  earlier_pieces_.push_back(first_pass_.take());
  next_earlier_page();
}

void HeapWalk::last_pass() {
  large_.list();
  if (snapshot_.offers()) offers_.emplace(julia_, snapshot_).add_symbols();
  Pass pass(*this, false);
  SlotReader slots(pass);
  for_each_pool_page(julia_, [&](const PoolPage& page) {
    while (earlier_ && earlier_->header.address < page.start) write_earlier_page();
    slots.read(page);
    write_page(page, slots);
  });
  while (earlier_) write_earlier_page();
  write_large_objects(false);
  offers_.reset();
}

}  // namespace pagescope::gc::julia
