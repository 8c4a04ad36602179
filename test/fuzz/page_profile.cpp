// An input is the text of a Julia page profile. What the importer accepts must be a sound capture.
#include <algorithm>
#include <stdexcept>

#include "capture/capture.h"
#include "fuzz/targets.h"
#include "runtimes/julia/page_profile_import.h"
#include "support/memory_file.h"

int fuzz_page_profile(const uint8_t* data, size_t size) {
  using namespace pagescope;
  std::string_view text(reinterpret_cast<const char*>(data), size);
  const auto read = [&](char* buffer, size_t capacity) {
    const size_t count = text.copy(buffer, std::min<size_t>(capacity, 1000));
    text.remove_prefix(count);
    return count;
  };
  std::string converted;
  try {
    page_profile::starts_like_json(text);
    page_profile::convert(read, [&](std::string_view bytes) { converted += bytes; });
  } catch (const page_profile::Refused&) {
    return 0;
  }
  const std::vector<std::string> faults = Capture(test::MemoryFile(converted).path()).verify();
  if (!faults.empty()) throw std::logic_error(faults.front());
  return 0;
}
