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

void put(std::string& bytes, uint64_t number) {
  std::array<char, protozero::max_varint_length> buffer;
  bytes.append(buffer.data(), protozero::add_varint_to_buffer(buffer.data(), number));
}

}  // namespace

uint64_t PageEncoder::add(const PageHeader& page, const Run* runs, size_t count) {
  check_header(page);
  const uint64_t slots = check_fit(page, runs, count);
  uint64_t live_bytes = 0;
  for (const Run* run = runs; run != runs + count; ++run)
    if (state_of(run->code) == PAGESCOPE_SLOT_LIVE)
      live_bytes += run->count * (page.slot_size ? page.slot_size : run->size);

  // With long runs, a list of them is smaller than a few bits for every slot.
  const bool has_short_runs = page.slot_size && count >= 8 && count * 8 >= slots;
  codes_.clear();
  for (size_t i = 0; has_short_runs && i < count; ++i)
    codes_.insert(codes_.end(), runs[i].count, runs[i].code);
  if (!has_short_runs || !pack_slots(codes_.data(), codes_.size()))
    list_runs(runs, count, !page.slot_size);
  append_page(page);
  return live_bytes;
}

uint64_t PageEncoder::add_slots(const PageHeader& page, const uint32_t* codes, size_t count) {
  check_header(page);
  if (count > slot_count(page)) throw Malformed("a page's objects do not fit in it");
  if (count == 0 || !pack_slots(codes, count)) {
    runs_.clear();
    for (size_t i = 0; i < count; ++i) {
      if (i == 0 || codes[i] != codes[i - 1]) runs_.push_back({codes[i], 0, 0});
      ++runs_.back().count;
    }
    list_runs(runs_.data(), runs_.size(), false);
  }
  append_page(page);
  static_assert(PAGESCOPE_SLOT_LIVE == 1 && PAGESCOPE_SLOT_GARBAGE == 2);
  uint32_t live = 0;
  for (size_t i = 0; i < count; ++i) live += codes[i] & 1;
  return uint64_t{live} * page.slot_size;
}

void PageEncoder::append_page(const PageHeader& page) {
  if (bytes_.empty()) bytes_.reserve(kFirstBufferBytes);
  put(bytes_, protozero::encode_zigzag64(static_cast<int64_t>(page.address - previous_end_)));
  put(bytes_, page.length);
  put(bytes_, page.kind);
  put(bytes_, page.slot_size);
  put(bytes_, page.first_slot);
  put(bytes_, slots_.size());
  bytes_ += slots_;
  previous_end_ = page.address + page.length;
}

std::string PageEncoder::take() {
  previous_end_ = 0;
  return std::exchange(bytes_, {});
}

void PageEncoder::list_runs(const Run* runs, size_t count, bool sized) {
  slots_.assign(1, static_cast<char>(sized ? kSizedRuns : kRuns));
  for (const Run* run = runs; run != runs + count; ++run) {
    put(slots_, run->code);
    put(slots_, run->count);
    if (sized) put(slots_, run->size);
  }
}

// Declines a page with too many types.
bool PageEncoder::pack_slots(const uint32_t* codes, size_t count) {
  // A small hash table in front of the palette keeps the loop's one branch predictable.
  constexpr uint32_t kNoCode = UINT32_MAX;
  std::array<uint32_t, 256> recent_code;
  std::array<uint8_t, 256> recent_index;
  recent_code.fill(kNoCode);
  std::array<uint32_t, kMaxPalette> palette{};
  auto palette_end = palette.begin();
  indices_.resize(count + 8);
  uint8_t* indices = indices_.data();
  for (size_t i = 0; i < count; ++i) {
    const uint32_t hash = codes[i] * 0x9e3779b1 >> 24;
    if (recent_code[hash] != codes[i]) {
      const auto found = std::find(palette.begin(), palette_end, codes[i]);
      if (found == palette.end()) return false;
      if (found == palette_end) *palette_end++ = codes[i];
      recent_code[hash] = codes[i];
      recent_index[hash] = found - palette.begin();
    }
    indices[i] = recent_index[hash];
  }

  // Sorted, so that pages with the same types use the same bits and compress together.
  const size_t palette_size = palette_end - palette.begin();
  std::array<uint8_t, kMaxPalette + 1> rank{};  // the last entry pads the final byte
  for (size_t i = 0; i < palette_size; ++i)
    for (size_t j = 0; j < palette_size; ++j) rank[i] += palette[j] < palette[i];
  std::sort(palette.begin(), palette_end);
  std::fill_n(indices + count, 8, kMaxPalette);

  slots_.assign(1, static_cast<char>(kPacked));
  put(slots_, count);
  put(slots_, palette_size);
  for (size_t i = 0; i < palette_size; ++i) put(slots_, palette[i]);
  const unsigned bits = bits_per_slot(palette_size);
  const size_t start = slots_.size();
  const size_t size = start + (count * bits + 7) / 8;
  slots_.resize(size + sizeof(uint32_t));
  char* packed = &slots_[start];
  for (size_t i = 0; i < count; i += 8, packed += bits) {
    uint32_t word = 0;
#pragma GCC unroll 8
    for (unsigned j = 0; j < 8; ++j) word |= uint32_t{rank[indices[i + j]]} << j * bits;
    std::memcpy(packed, &word, sizeof word);
  }
  slots_.resize(size);
  return true;
}

}  // namespace pagescope::format
