#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <vector>

#include "fuzz/targets.h"

namespace pagescope::test {
namespace {

void replay(const char* folder, int (*target)(const uint8_t*, size_t)) {
  const auto corpus = std::filesystem::path(__FILE__).replace_filename("corpus") / folder;
  size_t inputs = 0;
  for (const std::filesystem::path& path : std::filesystem::directory_iterator(corpus)) {
    std::ifstream file(path, std::ios::binary);
    std::vector<uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
    // The capture's target picks its steps by an input's size, and ignores a short remainder.
    for (int padding = 0; padding < 4; ++padding, bytes.push_back(' '))
      EXPECT_NO_THROW(target(bytes.data(), bytes.size())) << path;
    ++inputs;
  }
  EXPECT_GT(inputs, 0U);
}

TEST(FuzzCorpus, CapturesGiveAReportOrAnError) { replay("capture", fuzz_capture); }
TEST(FuzzCorpus, PageProfilesGiveACaptureOrAnError) { replay("page_profile", fuzz_page_profile); }
TEST(FuzzCorpus, SettingsAreInRangeOrRefused) { replay("settings", fuzz_settings); }

}  // namespace
}  // namespace pagescope::test
