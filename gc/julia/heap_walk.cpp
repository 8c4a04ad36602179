#include "julia/heap_walk.h"

#include <algorithm>

namespace pagescope::gc::julia {
namespace {

// Slots are compared by key: an object's tag with its mark bit, or a ready slot code with kReady.
constexpr Address kReady = 2;
constexpr Address ready(uint32_t code) { return Address{code} << 4 | kReady; }
constexpr Address kEmpty = ready(PAGESCOPE_SLOT_EMPTY);
constexpr Address object_key(Address header) { return header & (~kHeaderBits | kMarked); }

constexpr size_t kClaimed = SIZE_MAX;

}  // namespace

HeapWalk::HeapWalk(const Runtime& julia, Snapshot& snapshot, Spelling spelling)
    : julia_(julia), types_(julia, snapshot, spelling), serializer_(snapshot) {}

// Calls visit(code, count) for each run of allocated slots to which `classify` gives one key.
template <class Classify, class Visit>
void HeapWalk::for_each_run(const PoolPage& page, Classify classify, Visit visit) {
  const uint32_t size = page.slot_size;
  Address next_free = page.first_free;
  Address run_key = kEmpty;
  uint32_t run_start = 0;
  uint32_t index = 0;
  const auto end_run = [&] {
    const Address first_slot = page.start + kFirstSlot + Address{run_start} * size;
    if (index > run_start)
      visit(code_for(run_key, first_slot, index - run_start, size), index - run_start);
  };
  for (Address slot = page.start + kFirstSlot; slot < page.fresh; slot += size, ++index) {
    const Address header = load(slot);
    const bool is_free = slot == next_free;
    if (is_free) next_free = header;
    const Address key = classify(header, is_free, index);
    if (key == run_key) continue;
    end_run();
    run_key = key;
    run_start = index;
  }
  end_run();
}

uint32_t HeapWalk::code_for(Address key, Address first_slot, uint32_t count, uint32_t slot_size) {
  if (key & kReady) return key >> 4;
  const Address tag = key & ~kHeaderBits;
  const TypeInfo type = types_[tag];
  // Users think of an array's data as part of the array, whichever object owns the block.
  for (uint32_t i = 0; type.is_array && i < count; ++i) {
    const Address array = first_slot + Address{i} * slot_size + kHeaderSize;
    size_t* index = unowned_storage_.find(storage_of(julia_, array));
    if (!index || *index == kClaimed || is_marked(large_[*index].object) != (key & kMarked))
      continue;
    large_[*index].tag = tag;
    large_[*index].kind = PAGESCOPE_PAGE_DATA;
    *index = kClaimed;
  }
  return format::slot_code(type.name, key & kMarked ? PAGESCOPE_SLOT_LIVE : PAGESCOPE_SLOT_GARBAGE);
}

format::PageHeader HeapWalk::header_of_page(const PoolPage& page) const {
  return {page.start, julia_.page_size, PAGESCOPE_PAGE_POOL, page.slot_size, kFirstSlot};
}

void HeapWalk::remember_garbage(const PoolPage& page) {
  runs_.clear();
  for_each_run(
      page,
      [](Address header, bool is_free, uint32_t) {
        return is_free || (header & kMarked) ? kEmpty : object_key(header);
      },
      [&](uint32_t code, uint32_t count) {
        runs_.push_back({code, count, 0});
      });
  if (runs_.size() > 1 || (runs_.size() == 1 && runs_[0].code != PAGESCOPE_SLOT_EMPTY))
    first_pass_.add(header_of_page(page), runs_.data(), runs_.size());
}

void HeapWalk::write_page(const PoolPage& page) {
  const auto write = [&](uint32_t code, uint32_t count) {
    pagescope_write_run(&serializer_, code, count, 0);
  };
  pagescope_begin_page(&serializer_, header_of_page(page));
  if (earlier_ && earlier_->header.address == page.start) {
    format::decode_slots(*earlier_, runs_);
    earlier_codes_.assign(format::slot_count(earlier_->header), PAGESCOPE_SLOT_EMPTY);
    auto next = earlier_codes_.begin();
    for (const format::Run& run : runs_) next = std::fill_n(next, run.count, run.code);
    next_earlier_page();
    for_each_run(
        page,
        [codes = earlier_codes_.data()](Address header, bool is_free, uint32_t index) {
          return is_free ? ready(codes[index]) : object_key(header);
        },
        write);
  } else {
    for_each_run(
        page,
        [](Address header, bool is_free, uint32_t) {
          return is_free ? kEmpty : object_key(header);
        },
        write);
  }
  pagescope_end_page(&serializer_);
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
  for (const Address start : pages_in_state(julia_, PageState::allocated))
    remember_garbage(read_pool_page(julia_, start));
  write_large_objects(true);
  earlier_pages_ = first_pass_.take();
  earlier_decoder_ = format::PageDecoder(earlier_pages_);
  next_earlier_page();
}

void HeapWalk::last_pass() {
  find_large_objects();
  for (const Address start : pages_in_state(julia_, PageState::allocated)) {
    while (earlier_ && earlier_->header.address < start) write_earlier_page();
    write_page(read_pool_page(julia_, start));
  }
  while (earlier_) write_earlier_page();
  write_large_objects(false);
  serializer_.flush();
}

}  // namespace pagescope::gc::julia
