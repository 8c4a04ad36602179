#include <algorithm>
#include <array>
#include <protozero/exception.hpp>
#include <protozero/varint.hpp>

#include "format/page_rules.h"
#include "format/pages.h"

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
  if (state_of(code) > PAGESCOPE_SLOT_GARBAGE) throw Malformed("a slot has an unknown state");
  return code;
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
