#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <protozero/exception.hpp>
#include <protozero/varint.hpp>

#include "format/page_rules.h"
#include "format/pages.h"
#include "format/slot_tally.h"

namespace pagescope::format {
namespace {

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
  if (state_of(code) > slot::kGarbage) throw Malformed("a slot has an unknown state");
  return code;
}

struct PackedSlots {
  uint64_t slots = 0;
  size_t palette_size = 0;
  std::array<uint32_t, kMaxPalette> palette{};
  unsigned bits = 0;  // for each slot
  std::string_view bytes;
};

constexpr const char* kOutsidePalette = "a slot is outside its page's palette";

// Nothing if the page has another encoding.
std::optional<PackedSlots> packed_slots_of(const EncodedPage& page) {
  std::string_view bytes = page.slots;
  if (take_number(bytes) != kPacked || !page.header.slot_size) return std::nullopt;
  PackedSlots packed;
  packed.slots = take_number(bytes, slot_count(page.header));
  packed.palette_size = take_number(bytes, kMaxPalette);
  for (size_t i = 0; i < packed.palette_size; ++i) packed.palette[i] = take_code(bytes);
  packed.bits = bits_per_slot(packed.palette_size);
  if (bytes.size() != (packed.slots * packed.bits + 7) / 8)
    throw Malformed("a page's slots are cut short");
  if (packed.palette_size == 0) throw Malformed(kOutsidePalette);
  packed.bytes = bytes;
  return packed;
}

// Compares a word of slots at a time.
uint32_t count_slots_with(uint64_t index, const PackedSlots& packed) {
  const uint64_t lowest_bits = UINT64_MAX / ((1U << packed.bits) - 1);
  const auto matches = [&](uint64_t word) {
    uint64_t differ = word ^ index * lowest_bits;
    for (unsigned shift = 1; shift < packed.bits; shift *= 2) differ |= differ >> shift;
    return ~differ & lowest_bits;
  };
  const char* next = packed.bytes.data();
  uint64_t bits_left = packed.slots * packed.bits;
  uint32_t count = 0;
  uint64_t word = 0;
  for (; bits_left >= 64; bits_left -= 64, next += sizeof word) {
    std::memcpy(&word, next, sizeof word);
    count += __builtin_popcountll(matches(word));
  }
  std::memcpy(&word, next, (bits_left + 7) / 8);
  return count + __builtin_popcountll(matches(word) & ((uint64_t{1} << bits_left) - 1));
}

void unpack_slots(const PackedSlots& packed, const PageHeader& page, std::vector<Run>& runs) {
  const auto [slots, palette_size, palette, bits, bytes] = packed;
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
  if (highest >= palette_size) throw Malformed(kOutsidePalette);
  runs.resize(last + 1);
  runs.erase(runs.begin());
}

}  // namespace

EncodedPage PageDecoder::next() {
  PageHeader page{};
  page.address = previous_end_ + protozero::decode_zigzag64(take_number(rest_));
  page.length = take_number(rest_);
  const uint32_t heap_and_kind = take_u32(rest_);
  page.kind = heap_and_kind & ((1U << kKindBits) - 1);
  page.heap = heap_and_kind >> kKindBits;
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
  if (const auto packed = packed_slots_of(page)) return unpack_slots(*packed, page.header, runs);
  std::string_view bytes = page.slots;
  const uint64_t encoding = take_number(bytes);
  const uint32_t slot_size = page.header.slot_size;
  if (encoding != (slot_size ? kRuns : kSizedRuns))
    throw Malformed("a page has an encoding that this version does not know");
  while (!bytes.empty()) {
    const uint32_t code = take_code(bytes);
    const uint32_t count = take_u32(bytes);
    runs.push_back({code, count, slot_size ? slot_size : take_number(bytes)});
  }
  check_fit(page.header, runs.data(), runs.size());
}

void tally_slots(const EncodedPage& page, std::vector<Run>& runs) {
  const std::optional<PackedSlots> packed = packed_slots_of(page);
  if (!packed) return decode_slots(page, runs);
  runs.clear();
  uint64_t counted = 0;
  for (size_t index = 0; index < packed->palette_size; ++index) {
    const uint32_t count = count_slots_with(index, *packed);
    if (count) runs.push_back({packed->palette[index], count, page.header.slot_size});
    counted += count;
  }
  if (counted != packed->slots) throw Malformed(kOutsidePalette);
}

}  // namespace pagescope::format
