#include "julia/heap/slot_reader.h"

#include <immintrin.h>

#include <algorithm>
#include <utility>

#include "format/page_rules.h"
#include "recorder/memory/hash.h"
#include "recorder/memory/prefetch.h"

namespace pagescope::gc::julia {
namespace {

constexpr uint64_t kKeyBits = ~uint64_t{15} | 1;
constexpr uint64_t kFreeKey = 2;

// Runs shorter than this cost more, in mispredicted branches, than an index for every slot.
constexpr uint32_t kShortRun = 6;
constexpr uint32_t kRunsToJudgeBy = 4;
// With more, it is quicker to look each slot up than to compare it with every key.
constexpr size_t kMostKeysToMatch = 6;
constexpr uint64_t kLinesInFlight = 24;  // about as many as a core fetches at once

uint64_t header_at(uint64_t slot) { return *reinterpret_cast<const uint64_t*>(slot); }
uint8_t hash_of(uint64_t key) { return gc::hash_of(key, 8); }

// The processor's own prefetcher stops at every 4 KiB boundary, and pages are mostly neighbours.
void prefetch_ahead(uint64_t slot) { prefetch(slot + 2048); }

// Hides the equality from the compiler. Otherwise it would take each slot's address from the free
// chain, and each load would wait for the one before.
bool is_same_unknown_to_compiler(uint64_t slot, uint64_t next_free) {
  uint64_t difference = slot - next_free;
  asm("" : "+r"(difference));
  return difference == 0;
}

// Returns the slot's key, and advances `next_free` if the slot is free. It has no branch, since
// scattered free slots would mispredict one.
uint64_t take_key(uint64_t slot, uint64_t& next_free) {
  const uint64_t header = header_at(slot);
  uint64_t key = header & kKeyBits;
  asm("cmp %2, %1; cmove %3, %1; cmove %4, %0"
      : "+&r"(key), "+&r"(next_free)
      : "r"(slot), "r"(header), "r"(kFreeKey)
      : "cc");
  return key;
}

// Judges by the first few slots. Free slots' headers all differ, so a page with any is not judged.
bool has_short_runs_at_start(const PoolPage& page) {
  constexpr uint64_t kSlots = uint64_t{kShortRun} * kRunsToJudgeBy;
  uint64_t slot = page.start + kFirstSlot;
  if (page.first_free || slot + kSlots * page.slot_size > page.fresh) return false;
  uint32_t changes = 0;
  for (uint64_t i = 1; i < kSlots; ++i, slot += page.slot_size)
    changes += ((header_at(slot) ^ header_at(slot + page.slot_size)) & kKeyBits) != 0;
  return changes >= kRunsToJudgeBy;
}

// The headers of four slots, with only the bits of their keys.
[[gnu::target("avx2")]] __m256i four_keys(uint64_t slot, uint64_t size) {
  const auto header = [&](uint64_t i) { return static_cast<int64_t>(header_at(slot + i * size)); };
  return _mm256_set_epi64x(header(3), header(2), header(1), header(0)) &
         _mm256_set1_epi64x(static_cast<int64_t>(kKeyBits));
}

}  // namespace

SlotMeaning SlotReader::meaning_of(uint64_t key) {
  Known& known = known_[hash_of(key)];
  if (known.key != key) known = {key, key == kFreeKey ? SlotMeaning{} : types_.meaning_of(key)};
  return known.meaning;
}

void SlotReader::read(const PoolPage& page) {
  // Pages are mostly like their neighbours, and to give up on runs costs several wrong branches.
  const bool skips_runs = std::exchange(has_palette_, false) && has_short_runs_at_start(page);
  if (skips_runs || !read_long_runs(page)) {
    has_palette_ = read_palette(page);
    if (!has_palette_) read_short_runs(page);
  }
  look_at_objects(page);
}

// Returns false if the runs turn out to be short.
bool SlotReader::read_long_runs(const PoolPage& page) {
  runs_.clear();
  runs_to_look_at_.clear();
  const uint64_t size = page.slot_size;
  const uint64_t end = page.fresh;
  uint64_t next_free = page.first_free;
  uint32_t slots = 0;
  uint32_t runs = 0;
  for (uint64_t slot = page.start + kFirstSlot; slot < end; ++runs) {
    if (runs >= kRunsToJudgeBy && slots < runs * kShortRun) return false;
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

// For a page with too many types for a palette. Where a run ends takes no branch.
void SlotReader::read_short_runs(const PoolPage& page) {
  runs_to_look_at_.clear();
  runs_.resize((page.fresh - page.start) / page.slot_size + 1);
  format::Run run{UINT32_MAX, 0, 0};
  format::Run* end = runs_.data();
  uint64_t next_free = page.first_free;
  for (uint64_t slot = page.start + kFirstSlot; slot < page.fresh; slot += page.slot_size) {
    prefetch_ahead(slot);
    const SlotMeaning meaning = meaning_of(take_key(slot, next_free));
    const bool goes_on = meaning.code == run.code;
    run = {meaning.code, run.count * goes_on + 1, 0};
    end += !goes_on;
    end[-1] = run;
    if (meaning.needs_a_look) runs_to_look_at_.emplace_back(slot, 1);
  }
  runs_.resize(end - runs_.data());
}

// Finds the palette indices of a stretch with no free slot, eight slots at a time. It stops at the
// first eight that include a new key, and returns how many slots it did.
[[gnu::target("avx2")]] size_t SlotReader::match_keys(uint64_t slot, uint64_t size, size_t count,
                                                      uint8_t* indices) const {
  const OnPage* const first = keys_on_page_.data();
  const OnPage* const last = first + keys_on_page_.size();
  size_t done = 0;
  for (; done + 8 <= count; done += 8, slot += 8 * size) {
#pragma GCC unroll 8
    for (uint64_t i = 0; i < 8; ++i) prefetch_ahead(slot + i * size);
    const __m256i a = four_keys(slot, size), b = four_keys(slot + 4 * size, size);
    __m256i in_a = _mm256_setzero_si256(), in_b = in_a;  // each slot's index, plus 1
    for (const OnPage* known = first; known != last; ++known) {
      const __m256i key = _mm256_set1_epi64x(static_cast<int64_t>(known->key));
      const __m256i number = _mm256_set1_epi8(static_cast<char>(known->index + 1));
      in_a |= _mm256_cmpeq_epi64(a, key) & number;
      in_b |= _mm256_cmpeq_epi64(b, key) & number;
    }
    // Every byte of a slot's word now has its number, so keep byte n of slot n.
    const __m256i spread =
        (in_a & _mm256_set_epi64x(0xff000000, 0xff0000, 0xff00, 0xff)) |
        (in_b & _mm256_slli_epi64(_mm256_set_epi64x(0xff000000, 0xff0000, 0xff00, 0xff), 32));
    const __m128i halves = _mm256_castsi256_si128(spread) | _mm256_extracti128_si256(spread, 1);
    const __m128i eight =
        _mm_add_epi8(halves | _mm_unpackhi_epi64(halves, halves), _mm_set1_epi8(-1));
    if (_mm_movemask_epi8(eight) & 0xff) break;
    _mm_storel_epi64(reinterpret_cast<__m128i*>(indices + done), eight);
  }
  return done;
}

bool SlotReader::read_palette(const PoolPage& page) {
  static const bool has_vectors = __builtin_cpu_supports("avx2");
  for (const OnPage& entry : keys_on_page_) on_page_[hash_of(entry.key)] = {};
  keys_on_page_.clear();
  indices_to_look_at_ = 0;
  slots_.palette.clear();
  const uint64_t size = page.slot_size;
  const size_t count = (page.fresh - page.start - kFirstSlot) / size;
  slots_.indices.resize(count);
  uint8_t* const indices = slots_.indices.data();
  uint64_t next_free = page.first_free;
  for (size_t done = 0; done < count;) {
    const bool may_match = has_vectors && !next_free && keys_on_page_.size() <= kMostKeysToMatch;
    if (may_match)
      done += match_keys(page.start + kFirstSlot + done * size, size, count - done, indices + done);
    uint64_t slot = page.start + kFirstSlot + done * size;
    // Its only branch is taken once for each type on the page, unless two of them share a hash.
#pragma GCC unroll 4
    for (const size_t end = may_match ? std::min(count, done + 8) : count; done < end; ++done) {
      prefetch_ahead(slot);
      const uint64_t key = take_key(slot, next_free);
      const OnPage& entry = on_page_[hash_of(key)];
      if (__builtin_expect(entry.key != key, 0) && !add_to_palette(key)) return false;
      indices[done] = entry.index;
      slot += size;
    }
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
  keys_on_page_.push_back(on_page_[hash_of(key)]);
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
  // So that memory is not idle while this page is encoded.
  for (uint64_t line = 0; line < kLinesInFlight; ++line)
    prefetch_ahead(page.address + page.length + 64 * line);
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
    for (const format::Run& run : runs_)
      for (uint32_t i = 0; i < run.count; ++i) codes.push_back(run.code);
    return;
  }
  codes.resize(slots_.indices.size());
  for (size_t i = 0; i < codes.size(); ++i) codes[i] = slots_.palette[slots_.indices[i]];
}

}  // namespace pagescope::gc::julia
