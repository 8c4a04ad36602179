#include "format/pages.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <tuple>
#include <utility>
#include <vector>

#include "format/chunk.h"
#include "page_profiler.h"

namespace pagescope::format {
namespace {

struct Page {
  PageHeader header{};
  std::vector<Run> runs;
};

// Uniform whatever the size of the test case, so that every encoding is reached.
uint64_t pick(uint64_t low, uint64_t high) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

Page any_page() {
  Page page;
  page.header = {pick(0, uint64_t{1} << 60), 16384, static_cast<uint32_t>(pick(0, 7)),
                 *rc::gen::element(0U, 8U, 48U, 2032U), *rc::gen::element(0U, 8U)};
  const uint64_t palette = *rc::gen::element(1, 2, 3, 4, 5, 16, 17, 1000);
  const uint64_t longest = *rc::gen::element(1, 3, 200);
  uint64_t room = page.header.length - page.header.first_slot;
  for (uint64_t left = pick(0, 120); left > 0; --left) {
    const uint64_t index = pick(0, palette - 1);
    const Run run{slot_code(index * 1001, index % 3), static_cast<uint32_t>(pick(1, longest)),
                  page.header.slot_size ? page.header.slot_size : pick(1, 300)};
    if (run.count * run.size > room) break;
    room -= run.count * run.size;
    page.runs.push_back(run);
  }
  return page;
}

auto fields(const PageHeader& page) {
  return std::tuple(page.address, page.length, page.kind, page.slot_size, page.first_slot);
}

// The decoder may join alike runs, so pages are compared slot by slot.
auto slots(const std::vector<Run>& runs) {
  std::vector<std::pair<uint32_t, uint64_t>> each;
  for (const auto& run : runs) each.insert(each.end(), run.count, {run.code, run.size});
  return each;
}

std::string encode_page(const Page& page) {
  PageEncoder encoder;
  encoder.add(page.header, page.runs.data(), page.runs.size());
  return encoder.take();
}

constexpr PageHeader kPoolPage{0x4000, 16384, PAGESCOPE_PAGE_POOL, 48, 8};

RC_GTEST_PROP(PageCodec, ACodePerSlotGivesTheSamePageAsRuns, ()) {
  const Page page = any_page();
  RC_PRE(page.header.slot_size != 0U);
  std::vector<uint32_t> codes;
  for (const auto& run : page.runs) codes.insert(codes.end(), run.count, run.code);
  PageEncoder encoder;
  RC_ASSERT(encoder.add_slots(page.header, codes.data(), codes.size()) ==
            PageEncoder().add(page.header, page.runs.data(), page.runs.size()));
  const std::string payload = encoder.take();
  std::vector<Run> decoded;
  decode_slots(PageDecoder(payload).next(), decoded);
  RC_ASSERT(slots(decoded) == slots(page.runs));
}

RC_GTEST_PROP(PageCodec, PagesRoundTripInAnyAddressOrder, ()) {
  PageEncoder encoder;
  for (int payloads = 0; payloads < 2; ++payloads) {
    std::vector<Page> pages(pick(0, 4));
    for (Page& page : pages) {
      page = any_page();
      encoder.add(page.header, page.runs.data(), page.runs.size());
    }
    const std::string payload = encoder.take();
    PageDecoder decoder(payload);
    std::vector<Run> runs;
    for (const Page& page : pages) {
      const EncodedPage encoded = decoder.next();
      decode_slots(encoded, runs);
      RC_ASSERT(fields(encoded.header) == fields(page.header));
      RC_ASSERT(slots(runs) == slots(page.runs));
    }
    RC_ASSERT(decoder.done());
  }
}

RC_GTEST_PROP(PageCodec, APageThatIsCutShortIsMalformed, ()) {
  std::string payload = encode_page(any_page());
  payload.resize(pick(0, payload.size() - 1));
  RC_ASSERT_THROWS_AS(PageDecoder(payload).next(), Malformed);
}

RC_GTEST_PROP(PageCodec, ADamagedPageIsMalformedOrStillFits, ()) {
  std::string payload = encode_page(any_page());
  payload[pick(0, payload.size() - 1)] = static_cast<char>(pick(0, 255));
  EncodedPage page{};
  std::vector<Run> runs;
  try {
    page = PageDecoder(payload).next();
    decode_slots(page, runs);
  } catch (const Malformed&) {
    return;
  }
  uint64_t bytes = page.header.first_slot;
  for (const auto& run : runs) bytes += run.count * run.size;
  RC_ASSERT(bytes <= page.header.length);
}

TEST(PageCodec, OneSlotMoreThanFitsIsRefused) {
  const uint32_t live = slot_code(1, PAGESCOPE_SLOT_LIVE);
  EXPECT_NO_THROW(encode_page({kPoolPage, {{live, 341, 0}}}));
  EXPECT_THROW(encode_page({kPoolPage, {{live, 342, 0}}}), Malformed);
}

TEST(PageCodec, TwoAlternatingTypesTakeAboutABitPerSlot) {
  Page page{kPoolPage, {}};
  for (uint32_t i = 0; i < 341; ++i)
    page.runs.push_back({slot_code(1 + i % 2, PAGESCOPE_SLOT_LIVE), 1, 0});
  EXPECT_LT(encode_page(page).size(), 341 / 8 + 24);
}

}  // namespace
}  // namespace pagescope::format
