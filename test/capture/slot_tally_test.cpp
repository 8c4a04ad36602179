#include "format/slot_tally.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <map>
#include <random>

#include "support/capture_builder.h"

namespace pagescope::test {
namespace {

// The slots of each code, or the error.
auto outcome(decltype(format::decode_slots)& decode, const format::EncodedPage& page) {
  std::pair<std::map<std::pair<uint32_t, uint64_t>, uint64_t>, std::string> result;
  std::vector<format::Run> runs{live(7, 7)};
  try {
    decode(page, runs);
    for (const format::Run& run : runs) result.first[{run.code, run.size}] += run.count;
  } catch (const format::Malformed& cause) {
    result.second = cause.what();
  }
  return result;
}

RC_GTEST_PROP(SlotTally, AgreesWithTheRunsOnWholeAndDamagedPages, (uint64_t seed)) {
  std::mt19937_64 random(seed);
  for (uint32_t kinds = 1; kinds <= 17; ++kinds) {
    TestPage page = pool(32, {});
    page.runs.resize(random() % 512);
    for (format::Run& run : page.runs) {
      const uint32_t kind = random() % kinds;
      run = {format::slot_code(kind * 1001, kind % 3), 1, 0};
    }
    format::PageEncoder encoder;
    encoder.add(page.header, page.runs.data(), page.runs.size());
    const std::string payload = encoder.take();
    std::string slots(format::PageDecoder(payload).next().slots);
    const format::EncodedPage encoded{page.header, slots};
    RC_ASSERT(outcome(format::tally_slots, encoded).second.empty());
    // The last byte may have bits to spare.
    for (const size_t at : {slots.size() - 1, random() % slots.size(), random() % slots.size()}) {
      RC_ASSERT(outcome(format::tally_slots, encoded) == outcome(format::decode_slots, encoded));
      slots[at] = static_cast<char>(random());
    }
    RC_ASSERT(outcome(format::tally_slots, encoded) == outcome(format::decode_slots, encoded));
  }
}

}  // namespace
}  // namespace pagescope::test
