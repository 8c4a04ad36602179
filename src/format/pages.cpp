#include "format/pages.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <protozero/exception.hpp>
#include <protozero/varint.hpp>
#include <utility>

#include "format/chunk.h"

namespace pagescope::format {
namespace {

enum Encoding : uint8_t {
  kRuns = 0,       // (code, count)...
  kSizedRuns = 1,  // (code, count, size)...
  kPacked = 2,     // a palette of codes, then 1, 2 or 4 bits per slot
};

constexpr size_t kMaxPalette = 16;
constexpr size_t kFirstBufferBytes = 4096;

unsigned bits_per_slot(size_t palette_size) {
  return palette_size <= 2 ? 1 : palette_size <= 4 ? 2 : 4;
}

void put(std::string& bytes, uint64_t number) {
  std::array<char, protozero::max_varint_length> buffer;
  bytes.append(buffer.data(), protozero::add_varint_to_buffer(buffer.data(), number));
}

uint64_t take_number(std::string_view& bytes, uint64_t limit = UINT64_MAX) try {
  const char* next = bytes.data();
  const uint64_t number = protozero::decode_varint(&next, bytes.data() + bytes.size());
  if (number > limit) throw Malformed("a page holds a number past its limit");
  bytes.remove_prefix(next - bytes.data());
  return number;
} catch (const protozero::exception&) {
  throw Malformed("a page ends in the middle of a number");
}

uint32_t take_u32(std::string_view& bytes) {
  return static_cast<uint32_t>(take_number(bytes, UINT32_MAX));
}

uint32_t take_code(std::string_view& bytes) {
  const uint32_t code = take_u32(bytes);
  if (state_of(code) > PAGESCOPE_SLOT_GARBAGE) throw Malformed("a slot has an unknown state");
  return code;
}

void check_header(const PageHeader& page) {
  if (page.kind > PAGESCOPE_PAGE_FREE) throw Malformed("a page has an unknown kind");
  if (page.length == 0 || page.length > kMaxPageBytes || page.first_slot > page.length ||
      page.address > UINT64_MAX - page.length || slot_count(page) > kMaxSlotsPerPage)
    throw Malformed("a page has an impossible size");
}

// Returns the number of slots that the runs cover.
uint64_t check_fit(const PageHeader& page, const Run* runs, size_t count) {
  uint64_t slots = 0;
  uint64_t room = page.length - page.first_slot;
  for (const Run* run = runs; run != runs + count; ++run) {
    uint64_t bytes = 0;
    if (__builtin_mul_overflow(page.slot_size ? page.slot_size : run->size, run->count, &bytes) ||
        bytes == 0 || bytes > room)
      throw Malformed("a page's objects do not fit in it");
    room -= bytes;
    slots += run->count;
  }
  return slots;
}

void unpack_slots(std::string_view bytes, const PageHeader& page, std::vector<Run>& runs) {
  const uint64_t slots = take_number(bytes, slot_count(page));
  const uint64_t palette_size = take_number(bytes, kMaxPalette);
  std::array<uint32_t, kMaxPalette> palette{};
  for (size_t i = 0; i < palette_size; ++i) palette[i] = take_code(bytes);
  const unsigned bits = bits_per_slot(palette_size);
  if (bytes.size() != (slots * bits + 7) / 8) throw Malformed("a page's slots are cut short");

  // Free of branches, since neighbouring slots differ at random on the pages that are packed.
  runs.resize(slots + 1);
  size_t last = 0;
  unsigned previous = kMaxPalette;
  unsigned highest = 0;
  for (uint64_t bit = 0; bit < slots * bits; bit += bits) {
    const unsigned index = static_cast<uint8_t>(bytes[bit / 8]) >> bit % 8 & ((1U << bits) - 1);
    last += index != previous;
    runs[last] = {palette[index], runs[last].count + 1, page.slot_size};
    previous = index;
    highest = std::max(highest, index);
  }
  if (highest >= palette_size) throw Malformed("a slot is outside its page's palette");
  runs.resize(last + 1);
  runs.erase(runs.begin());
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

EncodedPage PageDecoder::next() {
  PageHeader page{};
  page.address = previous_end_ + protozero::decode_zigzag64(take_number(rest_));
  page.length = take_number(rest_);
  page.kind = take_u32(rest_);
  page.slot_size = take_u32(rest_);
  page.first_slot = take_u32(rest_);
  check_header(page);
  const uint64_t size = take_number(rest_);
  if (size > rest_.size()) throw Malformed("a page's slots are cut short");
  const std::string_view slots = rest_.substr(0, size);
  rest_.remove_prefix(size);
  previous_end_ = page.address + page.length;
  return {page, slots};
}

void decode_slots(const EncodedPage& page, std::vector<Run>& runs) {
  runs.clear();
  std::string_view bytes = page.slots;
  const uint64_t encoding = take_number(bytes);
  const uint32_t slot_size = page.header.slot_size;
  if (slot_size && encoding == kPacked) return unpack_slots(bytes, page.header, runs);
  if (encoding != (slot_size ? kRuns : kSizedRuns))
    throw Malformed("a page has an encoding that this version does not know");
  while (!bytes.empty()) {
    const uint32_t code = take_code(bytes);
    const uint32_t count = take_u32(bytes);
    runs.push_back({code, count, slot_size ? slot_size : take_number(bytes)});
  }
  check_fit(page.header, runs.data(), runs.size());
}

}  // namespace pagescope::format
