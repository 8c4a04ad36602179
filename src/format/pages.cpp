#include "format/pages.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <protozero/varint.hpp>
#include <utility>

#include "format/chunk.h"
#include "format/page_rules.h"

namespace pagescope::format {
namespace {

constexpr size_t kFirstBufferBytes = 4096;
constexpr size_t kPackedBlock = 16;  // bytes; up to one is written past the last index

// One append for all the numbers, which is several times quicker than one each.
template <class... Numbers>
void put(std::string& bytes, Numbers... numbers) {
  std::array<char, sizeof...(numbers) * protozero::max_varint_length> buffer;
  char* end = buffer.data();
  ((end += protozero::add_varint_to_buffer(end, numbers)), ...);
  bytes.append(buffer.data(), end - buffer.data());
}

// A Word has as many indices as fit in one byte. They go a block at a time, so that the compiler
// uses vectors.
template <class Word>
void pack_indices(const uint8_t* indices, size_t count, char* packed) {
  constexpr unsigned kBits = 8 / sizeof(Word);
  constexpr size_t kBlockBytes = kPackedBlock * sizeof(Word);
  const auto pack_block = [&](const uint8_t* block) {
    std::array<Word, kPackedBlock> words;
    std::memcpy(words.data(), block, kBlockBytes);
    std::array<char, kPackedBlock> bytes;
    for (size_t i = 0; i < kPackedBlock; ++i) {
      Word word = words[i] | words[i] >> (8 - kBits);
      if constexpr (sizeof(Word) > 2) word |= word >> 2 * (8 - kBits);
      if constexpr (sizeof(Word) > 4) word |= word >> 4 * (8 - kBits);
      bytes[i] = static_cast<char>(word);
    }
    packed = std::copy(bytes.begin(), bytes.end(), packed);
  };
  for (; count >= kBlockBytes; count -= kBlockBytes, indices += kBlockBytes) pack_block(indices);
  std::array<uint8_t, kBlockBytes> rest{};
  std::copy_n(indices, count, rest.begin());
  pack_block(rest.data());
}

uint64_t count_live(const PaletteSlots& slots) {
  uint32_t is_live = 0;  // a bit for each index
  for (size_t i = 0; i < slots.palette.size(); ++i)
    is_live |= static_cast<uint32_t>(state_of(slots.palette[i]) == slot::kLive) << i;
  if (is_live + 1 == 1U << slots.palette.size()) return slots.indices.size();
  uint64_t live = 0;
  for (const uint8_t index : slots.indices) live += is_live >> index & 1;
  return live;
}

}  // namespace

uint64_t PageEncoder::add(const PageHeader& page, const Run* runs, size_t count) {
  check_header(page);
  const uint64_t slots = check_fit(page, runs, count);
  uint64_t live_bytes = 0;
  for (const Run* run = runs; run != runs + count; ++run)
    if (state_of(run->code) == slot::kLive)
      live_bytes += run->count * (page.slot_size ? page.slot_size : run->size);

  // With long runs, a list of them is smaller than a few bits for every slot.
  const bool has_short_runs = page.slot_size && count >= 8 && count * 8 >= slots;
  if (has_short_runs && find_palette(runs, count, slots))
    pack(found_);
  else
    list_runs(runs, count, !page.slot_size);
  append_page(page);
  return live_bytes;
}

uint64_t PageEncoder::add_slots(const PageHeader& page, const uint32_t* codes, size_t count) {
  check_header(page);
  if (count > slot_count(page)) throw Malformed("a page's objects do not fit in it");
  if (count && find_palette(codes, count)) return add_palette(page, found_);
  runs_.clear();
  for (size_t i = 0; i < count; ++i) {
    if (i == 0 || codes[i] != codes[i - 1]) runs_.push_back({codes[i], 0, 0});
    ++runs_.back().count;
  }
  return add(page, runs_.data(), runs_.size());
}

uint64_t PageEncoder::add_palette(const PageHeader& page, const PaletteSlots& slots) {
  check_header(page);
  if (slots.indices.size() > slot_count(page)) throw Malformed("a page's objects do not fit in it");
  pack(slots);
  append_page(page);
  return count_live(slots) * page.slot_size;
}

void PageEncoder::append_page(const PageHeader& page) {
  if (bytes_.empty()) bytes_.reserve(std::max(kFirstBufferBytes, last_capacity_));
  put(bytes_, protozero::encode_zigzag64(static_cast<int64_t>(page.address - previous_end_)),
      page.length, page.heap << kKindBits | page.kind, page.slot_size, page.first_slot,
      slots_.size());
  bytes_ += slots_;
  previous_end_ = page.address + page.length;
}

std::string PageEncoder::take() {
  previous_end_ = 0;
  last_capacity_ = bytes_.capacity();
  return std::exchange(bytes_, {});
}

void PageEncoder::list_runs(const Run* runs, size_t count, bool sized) {
  constexpr size_t kMostPerRun = size_t{3} * protozero::max_varint_length;
  constexpr size_t kRunsAtOnce = 64;
  slots_.assign(1, static_cast<char>(sized ? kSizedRuns : kRuns));
  std::array<char, kRunsAtOnce * kMostPerRun> buffer;
  for (size_t first = 0; first < count; first += kRunsAtOnce) {
    char* end = buffer.data();
    for (const Run* run = runs + first; run != runs + std::min(count, first + kRunsAtOnce); ++run) {
      end += protozero::add_varint_to_buffer(end, run->code);
      end += protozero::add_varint_to_buffer(end, run->count);
      if (sized) end += protozero::add_varint_to_buffer(end, run->size);
    }
    slots_.append(buffer.data(), end - buffer.data());
  }
}

// Declines a page with too many types.
bool PageEncoder::find_palette(const uint32_t* codes, size_t count) {
  // A small hash table in front of the palette keeps the loop's one branch predictable.
  constexpr uint32_t kNoCode = UINT32_MAX;
  std::array<uint32_t, 256> recent_code;
  std::array<uint8_t, 256> recent_index;
  recent_code.fill(kNoCode);
  std::vector<uint32_t>& palette = found_.palette;
  palette.clear();
  found_.indices.resize(count);
  uint8_t* indices = found_.indices.data();
  for (size_t i = 0; i < count; ++i) {
    const uint32_t hash = codes[i] * 0x9e3779b1 >> 24;
    if (recent_code[hash] != codes[i]) {
      const size_t index = std::find(palette.begin(), palette.end(), codes[i]) - palette.begin();
      if (index == kMaxPalette) return false;
      if (index == palette.size()) palette.push_back(codes[i]);
      recent_code[hash] = codes[i];
      recent_index[hash] = index;
    }
    indices[i] = recent_index[hash];
  }
  return true;
}

bool PageEncoder::find_palette(const Run* runs, size_t count, size_t slots) {
  codes_.resize(count);
  std::transform(runs, runs + count, codes_.begin(), [](const Run& run) { return run.code; });
  if (!find_palette(codes_.data(), count)) return false;
  // There is one index for each run so far. From the back, none is overwritten before its turn.
  found_.indices.resize(slots);
  for (uint8_t *indices = found_.indices.data(), *start = indices + slots; count-- > 0;)
    std::memset(start -= runs[count].count, indices[count], runs[count].count);
  return true;
}

void PageEncoder::pack(const PaletteSlots& slots) {
  const size_t count = slots.indices.size();
  slots_.assign(1, static_cast<char>(kPacked));
  put(slots_, count, slots.palette.size());
  for (const uint32_t code : slots.palette) put(slots_, code);
  const unsigned bits = bits_per_slot(slots.palette.size());
  const size_t start = slots_.size();
  const size_t size = start + (count * bits + 7) / 8;
  slots_.resize(size + kPackedBlock);
  const auto pack_as = bits == 1   ? pack_indices<uint64_t>
                       : bits == 2 ? pack_indices<uint32_t>
                                   : pack_indices<uint16_t>;
  pack_as(slots.indices.data(), count, &slots_[start]);
  slots_.resize(size);
}

}  // namespace pagescope::format
