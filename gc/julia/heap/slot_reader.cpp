#include "julia/heap/slot_reader.h"

#include <algorithm>

#include "format/page_rules.h"

namespace pagescope::gc::julia {
namespace {

constexpr uint64_t kKeyBits = ~uint64_t{15} | 1;
constexpr uint64_t kFreeKey = 2;

// Runs shorter than this cost more, in mispredicted branches, than an index for every slot.
constexpr uint32_t kShortRun = 6;
constexpr uint32_t kRunsToJudgeBy = 4;

uint64_t header_at(uint64_t slot) { return *reinterpret_cast<const uint64_t*>(slot); }
uint8_t hash_of(uint64_t key) { return key * 0x9e3779b97f4a7c15 >> 56; }

// The processor's own prefetcher stops at every 4 KiB boundary, and pages are mostly neighbours.
void prefetch_ahead(uint64_t slot) { __builtin_prefetch(reinterpret_cast<void*>(slot + 2048)); }

// If the compiler knew, it would follow the free chain, and each load would wait for the last.
bool is_same_unknown_to_compiler(uint64_t slot, uint64_t next_free) {
  uint64_t difference = slot - next_free;
  asm("" : "+r"(difference));
  return difference == 0;
}

// Without a branch, which free slots at random would mispredict.
uint64_t take_key(uint64_t slot, uint64_t& next_free) {
  const uint64_t header = header_at(slot);
  uint64_t key = header & kKeyBits;
  asm("cmp %2, %1; cmove %3, %1; cmove %4, %0"
      : "+&r"(key), "+&r"(next_free)
      : "r"(slot), "r"(header), "r"(kFreeKey)
      : "cc");
  return key;
}

}  // namespace

SlotMeaning SlotReader::meaning_of(uint64_t key) {
  if (key == kFreeKey) return {};
  Known& known = known_[hash_of(key)];
  if (known.key != key) known = {key, types_.meaning_of(key)};
  return known.meaning;
}

void SlotReader::read(const PoolPage& page) {
  has_palette_ = false;
  if (!read_runs(page, true)) {
    has_palette_ = read_palette(page);
    if (!has_palette_) read_runs(page, false);
  }
  look_at_objects(page);
}

bool SlotReader::read_runs(const PoolPage& page, bool may_give_up) {
  runs_.clear();
  runs_to_look_at_.clear();
  const uint64_t size = page.slot_size;
  const uint64_t end = page.fresh;
  uint64_t next_free = page.first_free;
  uint32_t slots = 0;
  uint32_t runs = 0;
  for (uint64_t slot = page.start + kFirstSlot; slot < end; ++runs) {
    if (may_give_up && runs >= kRunsToJudgeBy && slots < runs * kShortRun) return false;
    const uint64_t first = slot;
    const uint64_t key = slot == next_free ? kFreeKey : header_at(slot) & kKeyBits;
    uint32_t count = 0;
    if (key == kFreeKey) {
      do {
        prefetch_ahead(slot);
        next_free = header_at(slot);
        slot += size;
        ++count;
      } while (is_same_unknown_to_compiler(slot, next_free) && slot < end);
    } else {
      const uint64_t stop = next_free > slot ? std::min(next_free, end) : end;
      for (; slot < stop && (header_at(slot) & kKeyBits) == key; slot += size, ++count)
        prefetch_ahead(slot);
    }
    const SlotMeaning meaning = meaning_of(key);
    if (runs_.empty() || runs_.back().code != meaning.code) runs_.push_back({meaning.code, 0, 0});
    runs_.back().count += count;
    if (meaning.needs_a_look) runs_to_look_at_.emplace_back(first, count);
    slots += count;
  }
  return true;
}

// Its only branch is taken once for each type on the page, unless two of them share a hash.
bool SlotReader::read_palette(const PoolPage& page) {
  for (const uint8_t hash : hashes_on_page_) on_page_[hash] = {};
  hashes_on_page_.clear();
  indices_to_look_at_ = 0;
  slots_.palette.clear();
  const uint64_t size = page.slot_size;
  slots_.indices.resize((page.fresh - page.start - kFirstSlot) / size);
  uint64_t next_free = page.first_free;
  uint64_t slot = page.start + kFirstSlot;
#pragma GCC unroll 4
  for (uint8_t& index : slots_.indices) {
    prefetch_ahead(slot);
    const uint64_t key = take_key(slot, next_free);
    const OnPage& entry = on_page_[hash_of(key)];
    if (__builtin_expect(entry.key != key, 0) && !add_to_palette(key)) return false;
    index = entry.index;
    slot += size;
  }
  return true;
}

bool SlotReader::add_to_palette(uint64_t key) {
  const SlotMeaning meaning = meaning_of(key);
  std::vector<uint32_t>& palette = slots_.palette;
  const size_t index = std::find(palette.begin(), palette.end(), meaning.code) - palette.begin();
  if (index == format::kMaxPalette) return false;
  if (index == palette.size()) palette.push_back(meaning.code);
  indices_to_look_at_ |= static_cast<uint32_t>(meaning.needs_a_look) << index;
  on_page_[hash_of(key)] = {key, static_cast<uint8_t>(index)};
  hashes_on_page_.push_back(hash_of(key));
  return true;
}

void SlotReader::look_at_objects(const PoolPage& page) {
  if (!has_palette_) {
    for (const auto& [first, count] : runs_to_look_at_)
      for (uint64_t i = 0; i < count; ++i) types_.look_at(first + i * page.slot_size);
  } else if (indices_to_look_at_) {
    for (size_t i = 0; i < slots_.indices.size(); ++i)
      if (indices_to_look_at_ >> slots_.indices[i] & 1)
        types_.look_at(page.start + kFirstSlot + i * page.slot_size);
  }
}

void SlotReader::write_to(Serializer& serializer, const format::PageHeader& page) const {
  pagescope_begin_page(&serializer, for_hooks(page));
  if (has_palette_) return serializer.encode_palette(slots_);
  for (const format::Run& run : runs_) pagescope_write_run(&serializer, run.code, run.count, 0);
  pagescope_end_page(&serializer);
}

bool SlotReader::is_all_empty() const {
  if (has_palette_) return slots_.palette.size() == 1 && slots_.palette[0] == PAGESCOPE_SLOT_EMPTY;
  return runs_.empty() || (runs_.size() == 1 && runs_[0].code == PAGESCOPE_SLOT_EMPTY);
}

void SlotReader::expand_to(std::vector<uint32_t>& codes) const {
  codes.clear();
  if (!has_palette_) {
    for (const format::Run& run : runs_) codes.insert(codes.end(), run.count, run.code);
    return;
  }
  codes.resize(slots_.indices.size());
  for (size_t i = 0; i < codes.size(); ++i) codes[i] = slots_.palette[slots_.indices[i]];
}

}  // namespace pagescope::gc::julia
