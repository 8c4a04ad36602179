#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "julia/made_up_heap.h"

namespace pagescope::gc::julia {
namespace {

uint64_t pick(uint64_t low, uint64_t high) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

// Long runs, short runs of a few types, and short runs of too many for a palette.
std::vector<uint64_t> any_headers(uint32_t slot_size) {
  const uint64_t types = *rc::gen::element(1, 2, 7, 8, 9, 400);
  const uint64_t longest = *rc::gen::element(1, 3, 100);
  const size_t count = pick(0, (kMadeUpPageSize - kFirstSlot) / slot_size);
  std::vector<uint64_t> headers;
  while (headers.size() < count)
    headers.insert(headers.end(), pick(1, longest),
                   pick(0, 3) ? made_up_header(pick(1, types), pick(0, 7)) : kFreeSlot);
  headers.resize(count);
  return headers;
}

std::vector<uint32_t> codes_after_encoding(const PoolPage& page, const SlotReader& reader,
                                           uint64_t& live_bytes) {
  const format::PageHeader header{page.start, kMadeUpPageSize, PAGESCOPE_PAGE_POOL, page.slot_size,
                                  kFirstSlot};
  format::PageEncoder encoder;
  live_bytes = reader.palette_slots()
                   ? encoder.add_palette(header, *reader.palette_slots())
                   : encoder.add(header, reader.runs().data(), reader.runs().size());
  const std::string payload = encoder.take();
  std::vector<format::Run> runs;
  format::decode_slots(format::PageDecoder(payload).next(), runs);
  std::vector<uint32_t> codes;
  for (const format::Run& run : runs) codes.insert(codes.end(), run.count, run.code);
  return codes;
}

RC_GTEST_PROP(SlotReader, EveryFastPathEqualsThePlainWalk, ()) {
  constexpr size_t kPages = 3;  // one reader, so that a page could leave something behind
  MadeUpHeap heap(kPages);
  MadeUpTypes types;
  SlotReader reader(types);
  for (size_t n = 0; n < kPages; ++n) {
    const uint32_t slot_size = *rc::gen::element(24U, 64U, 2032U);
    const std::vector<uint64_t> headers = any_headers(slot_size);
    const PoolPage page = heap.add_page(slot_size, headers);
    std::vector<uint32_t> plain;
    std::vector<uint64_t> to_look_at;
    uint64_t plain_live_bytes = 0;
    for (const uint64_t header : headers) {
      const SlotMeaning meaning = header == kFreeSlot ? SlotMeaning{} : types.meaning_of(header);
      if (meaning.needs_a_look)
        to_look_at.push_back(page.start + kFirstSlot + plain.size() * slot_size);
      plain.push_back(meaning.code);
      plain_live_bytes += (header & 1) * slot_size;
    }

    types.looked_at.clear();
    reader.read(page);
    std::vector<uint32_t> expanded;
    reader.expand_to(expanded);
    uint64_t live_bytes = 0;
    RC_ASSERT(expanded == plain);
    RC_ASSERT(codes_after_encoding(page, reader, live_bytes) == plain);
    RC_ASSERT(live_bytes == plain_live_bytes);
    RC_ASSERT(types.looked_at == to_look_at);
    RC_ASSERT(reader.is_all_empty() == (plain == std::vector<uint32_t>(plain.size())));
  }
}

}  // namespace
}  // namespace pagescope::gc::julia
