#include "julia/heap_walk.h"

#include <algorithm>

namespace pagescope::gc::julia {
namespace {

// Slots are compared by key: an object's tag with its mark bit, or a ready slot code with kReady.
constexpr Address kReady = 2;
constexpr Address ready(uint32_t code) { return Address{code} << 4 | kReady; }
constexpr Address kEmpty = ready(PAGESCOPE_SLOT_EMPTY);
constexpr Address object_key(Address header) { return header & (~kHeaderBits | kMarked); }

constexpr size_t kMaxRuns = 24;  // past it, a branch per run costs more than a code per slot
constexpr size_t kClaimed = SIZE_MAX;

// The processor's own prefetcher stops at every 4 KiB boundary, and pages are mostly neighbours.
void prefetch_ahead(Address slot) { __builtin_prefetch(reinterpret_cast<void*>(slot + 4096)); }

}  // namespace

HeapWalk::HeapWalk(const Runtime& julia, Snapshot& snapshot, Spelling spelling)
    : julia_(julia), types_(julia, snapshot, spelling), serializer_(snapshot) {}

inline const HeapWalk::KnownKey& HeapWalk::look_up(Address key) {
  KnownKey& known = recent_keys_[key * 0x9e3779b97f4a7c15 >> 56];
  if (__builtin_expect(known.key == key, 1)) return known;
  if (key & kReady) return known = {key, static_cast<uint32_t>(key >> 4), false};
  const TypeInfo type = types_[key & ~kHeaderBits];
  const uint32_t state = key & kMarked ? PAGESCOPE_SLOT_LIVE : PAGESCOPE_SLOT_GARBAGE;
  return known = {key, format::slot_code(type.name, state),
                  type.is_array || (type.is_root && (key & kMarked))};
}

void HeapWalk::look_at(Address object) {
  if (!types_[tag_of(object)].is_root)
    claim_storage(object);
  else if (live_roots_.empty() || live_roots_.back() < object)  // a page may be read twice
    live_roots_.push_back(object);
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

// Fills `runs_` with the slots that have ever been allocated, unless there are too many runs.
template <class Classify>
bool HeapWalk::read_runs(const PoolPage& page, Classify classify) {
  runs_.clear();
  const Address size = page.slot_size;
  const Address end = page.fresh;
  Address next_free = page.first_free;
  Address slot = page.start + kFirstSlot;
  uint32_t index = 0;
  const auto key_here = [&] { return classify(load(slot), slot == next_free, index); };
  while (slot < end) {
    if (runs_.size() == kMaxRuns) return false;
    const Address key = key_here();
    const Address run_start = slot;
    const uint32_t first = index;
    do {
      prefetch_ahead(slot);
      if (slot == next_free) next_free = load(slot);
      slot += size;
      ++index;
    } while (slot < end && key_here() == key);
    const KnownKey known = look_up(key);
    runs_.push_back({known.code, index - first, 0});
    for (Address each = run_start; known.needs_a_look && each < slot; each += size)
      look_at(each + kHeaderSize);
  }
  return true;
}

// Fills `codes_` with the same slots.
template <class Classify>
void HeapWalk::read_codes(const PoolPage& page, Classify classify) {
  codes_.resize((page.fresh - page.start - kFirstSlot) / page.slot_size);
  uint32_t* codes = codes_.data();
  const auto count = static_cast<uint32_t>(codes_.size());
  const Address size = page.slot_size;
  Address next_free = page.first_free;
  Address slot = page.start + kFirstSlot;
  for (uint32_t index = 0; index < count; ++index, slot += size) {
    prefetch_ahead(slot);
    const Address header = load(slot);
    const KnownKey& known = look_up(classify(header, slot == next_free, index));
    next_free = slot == next_free ? header : next_free;
    codes[index] = known.code;
    if (known.needs_a_look) look_at(slot + kHeaderSize);
  }
}

format::PageHeader HeapWalk::header_of_page(const PoolPage& page) const {
  return {page.start, julia_.page_size, PAGESCOPE_PAGE_POOL, page.slot_size, kFirstSlot};
}

void HeapWalk::remember_garbage(const PoolPage& page) {
  const auto classify = [](Address header, bool is_free, uint32_t) {
    return is_free || (header & kMarked) ? kEmpty : object_key(header);
  };
  if (!read_runs(page, classify)) {
    read_codes(page, classify);
    first_pass_.add_slots(header_of_page(page), codes_.data(), codes_.size());
  } else if (runs_.size() > 1 || (runs_.size() == 1 && runs_[0].code != PAGESCOPE_SLOT_EMPTY)) {
    first_pass_.add(header_of_page(page), runs_.data(), runs_.size());
  }
}

void HeapWalk::write_runs(const format::PageHeader& page) {
  pagescope_begin_page(&serializer_, page);
  for (const format::Run& run : runs_) pagescope_write_run(&serializer_, run.code, run.count, 0);
  pagescope_end_page(&serializer_);
}

template <class Classify>
void HeapWalk::write_slots(const PoolPage& page, Classify classify) {
  if (read_runs(page, classify)) return write_runs(header_of_page(page));
  read_codes(page, classify);
  pagescope_write_slots(&serializer_, header_of_page(page), codes_.data(), codes_.size());
}

void HeapWalk::write_page(const PoolPage& page) {
  if (!earlier_ || earlier_->header.address != page.start) {
    return write_slots(page, [](Address header, bool is_free, uint32_t) {
      return is_free ? kEmpty : object_key(header);
    });
  }
  format::decode_slots(*earlier_, runs_);
  earlier_codes_.assign(format::slot_count(earlier_->header), PAGESCOPE_SLOT_EMPTY);
  auto next = earlier_codes_.begin();
  for (const format::Run& run : runs_) next = std::fill_n(next, run.count, run.code);
  next_earlier_page();
  write_slots(page, [codes = earlier_codes_.data()](Address header, bool is_free, uint32_t index) {
    return is_free ? ready(codes[index]) : object_key(header);
  });
}

// A page on which the first pass found nothing alive is no longer in the heap.
void HeapWalk::write_earlier_page() {
  format::decode_slots(*earlier_, runs_);
  write_runs(earlier_->header);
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
