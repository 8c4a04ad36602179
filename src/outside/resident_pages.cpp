#include "outside/resident_pages.h"

#include <unistd.h>

#include "base/glibc_chunks.h"

namespace pagescope::outside {

using gc::glibc::kPage;

ResidentPages::ResidentPages(const Descriptor& pagemap, const ProcMapping& mapping)
    : start_(mapping.start),
      pages_((mapping.end - mapping.start) / kPage,
             mapping.end - mapping.start == mapping.resident) {
  constexpr unsigned kPresentBit = 63;
  constexpr size_t kEntriesAtOnce = 8192;
  if (mapping.end - mapping.start == mapping.resident) return;
  std::vector<uint64_t> entries(std::min(kEntriesAtOnce, pages_.size()));
  for (size_t first = 0; first < pages_.size(); first += entries.size()) {
    const ssize_t size =
        pread(pagemap.get(), entries.data(), std::min(entries.size(), pages_.size() - first) * 8,
              static_cast<off_t>((start_ / kPage + first) * 8));
    for (ssize_t i = 0; i < size / 8; ++i) pages_[first + i] = entries[i] >> kPresentBit;
  }
}

bool ResidentPages::has(uint64_t address) const {
  const uint64_t page = (address - start_) / kPage;
  return page < pages_.size() && pages_[page];
}

uint64_t ResidentPages::bytes_in(uint64_t start, uint64_t end) const {
  end = std::min(end, start_ + pages_.size() * kPage);
  uint64_t bytes = 0;
  for (uint64_t next = 0; start < end; start = next) {
    next = std::min(end, start - start % kPage + kPage);
    if (has(start)) bytes += next - start;
  }
  return bytes;
}

}  // namespace pagescope::outside
