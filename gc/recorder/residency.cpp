#include "recorder/residency.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string_view>

#include "recorder/descriptor.h"
#include "recorder/failure.h"

namespace pagescope::gc {
namespace {

const uint64_t kPage = getpagesize();
constexpr uint64_t kVast = uint64_t{16} << 30;

bool starts_with(std::string_view text, std::string_view start) {
  return text.substr(0, start.size()) == start;
}

Mapping::Kind kind_of(std::string_view permissions, std::string_view name) {
  using Kind = Mapping::Kind;
  if (starts_with(name, "[heap]")) return Kind::main_heap;
  if (starts_with(name, "[stack]")) return Kind::main_stack;
  const bool is_memory = starts_with(name, "/memfd:") || starts_with(name, "/dev/zero");
  if (starts_with(name, "[v") || (starts_with(name, "/") && !is_memory)) return Kind::file;
  return permissions[2] == 'x' ? Kind::code : Kind::anonymous;
}

Mapping parse_mapping(const char* line) {
  Mapping mapping;
  std::array<char, 5> permissions{};
  int name = 0;
  sscanf(line, "%" SCNx64 "-%" SCNx64 " %4s %*s %*s %*s %n",  // NOLINT(cert-err34-c)
         &mapping.range.start, &mapping.range.end, permissions.data(), &name);
  mapping.kind = kind_of({permissions.data(), 4}, line + name);
  return mapping;
}

}  // namespace

Residency::Residency() {
  const std::unique_ptr<FILE, int (*)(FILE*)> smaps(fopen("/proc/self/smaps", "re"), fclose);
  if (!smaps) throw system_failure("cannot read /proc/self/smaps");
  std::array<char, 8192> line;
  Mapping mapping;
  while (fgets(line.data(), line.size(), smaps.get())) {
    const auto kib = [&](size_t after) { return strtoull(&line[after], nullptr, 10) << 10; };
    if (line[0] < 'A' || line[0] > 'Z') {
      mapping = parse_mapping(line.data());
    } else if (starts_with({line.data(), 4}, "Rss:")) {
      mapping.resident = mapping.unclaimed = kib(4);
      // A mapping that changes while the file is read can be listed twice.
      const bool is_new = mappings_.empty() || mappings_.back().range.end <= mapping.range.start;
      if (!mapping.resident || !is_new) continue;
      rss_ += mapping.resident;
      // Looking at each page of terabytes that are merely reserved would itself take gigabytes.
      const uint64_t size = mapping.range.end - mapping.range.start;
      if (mapping.kind == Mapping::Kind::anonymous && size > kVast &&
          mapping.resident < size / 64) {
        mapping.kind = Mapping::Kind::vast;
        mapping.unclaimed = 0;
      }
      mappings_.push_back(mapping);
    } else if (starts_with({line.data(), 5}, "Swap:")) {
      swapped_ += kib(5);
    }
  }
}

void Residency::load_pages(Mapping& mapping) {
  if (!mapping.pages.empty()) return;
  const size_t count = (mapping.range.end - mapping.range.start) / kPage;
  const bool is_whole = count * kPage == mapping.resident;
  mapping.pages.assign(count, is_whole ? kResident : kAbsent);
  if (is_whole) return;

  if (!read_pagemap(mapping)) estimate_pages(mapping);
}

// "Present" includes the shared zero page, which RSS does not. "Exclusive" leaves that out, but
// also whatever a forked child still shares. The count in smaps says which of the two is right.
bool Residency::read_pagemap(Mapping& mapping) {
  constexpr unsigned kPresentBit = 63;
  constexpr unsigned kExclusiveBit = 56;
  constexpr uint8_t kShared = 3;
  const Descriptor pagemap(open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC));
  std::array<uint64_t, 1024> entries;
  uint64_t exclusive = 0;
  for (size_t first = 0; first < mapping.pages.size(); first += entries.size()) {
    const size_t wanted = std::min(entries.size(), mapping.pages.size() - first);
    const auto offset = static_cast<off_t>((mapping.range.start / kPage + first) * 8);
    if (pread(pagemap.get(), entries.data(), wanted * 8, offset) !=
        static_cast<ssize_t>(wanted * 8))
      return false;
    for (size_t i = 0; i < wanted; ++i) {
      if (!(entries[i] >> kPresentBit)) continue;
      const bool is_exclusive = entries[i] >> kExclusiveBit & 1;
      mapping.pages[first + i] = is_exclusive ? uint8_t{kResident} : kShared;
      exclusive += is_exclusive;
    }
  }
  std::replace(mapping.pages.begin(), mapping.pages.end(), kShared,
               uint8_t{exclusive * kPage < mapping.resident ? kResident : kAbsent});
  return true;
}

// A process that has changed its user may not read its own pagemap, and some sandboxes have none.
// mincore also counts pages that were only ever read, but no claim exceeds the count in smaps.
void Residency::estimate_pages(Mapping& mapping) {
  is_estimated_ = true;
  const bool is_told = mincore(reinterpret_cast<void*>(mapping.range.start),
                               mapping.range.end - mapping.range.start, mapping.pages.data()) == 0;
  for (uint8_t& page : mapping.pages) page = !is_told || (page & 1) ? kResident : kAbsent;
}

void Residency::freeze() {
  for (Mapping& mapping : mappings_)
    if (mapping.unclaimed) load_pages(mapping);
}

template <class Visit>
void Residency::for_each_overlap(Range range, Visit visit) {
  auto mapping = std::partition_point(mappings_.begin(), mappings_.end(),
                                      [&](const Mapping& m) { return m.range.end <= range.start; });
  for (; mapping != mappings_.end() && mapping->range.start < range.end; ++mapping) {
    const uint64_t base = mapping->range.start;
    visit(*mapping, std::max(range.start, base) - base,
          std::min(range.end, mapping->range.end) - base);
  }
}

void Residency::expect_pages_in(Range range) {
  for_each_overlap(range, [](Mapping& mapping, uint64_t /*from*/, uint64_t /*to*/) {
    if (mapping.kind != Mapping::Kind::vast) return;
    mapping.kind = Mapping::Kind::anonymous;
    mapping.unclaimed = mapping.resident;
  });
}

uint64_t Residency::claim(Range range) {
  uint64_t total = 0;
  for_each_overlap(range, [&](Mapping& mapping, uint64_t from, uint64_t to) {
    uint64_t bytes = mapping.unclaimed;
    if (bytes && to - from < mapping.range.end - mapping.range.start) {
      load_pages(mapping);
      bytes = 0;
      for (uint64_t page = from / kPage; page * kPage < to; ++page) {
        if (mapping.pages[page] != kResident) continue;
        mapping.pages[page] = kClaimed;
        bytes += kPage;
      }
    }
    bytes = std::min(bytes, mapping.unclaimed);
    mapping.unclaimed -= bytes;
    total += bytes;
  });
  return total;
}

uint64_t Residency::resident_in(Range range) {
  uint64_t total = 0;
  for_each_overlap(range, [&](Mapping& mapping, uint64_t from, uint64_t to) {
    if (!mapping.unclaimed && mapping.pages.empty()) return;  // another part has all of it
    load_pages(mapping);
    for (uint64_t page = from / kPage; page * kPage < to; ++page)
      if (mapping.pages[page] != kAbsent)
        total += std::min(to, (page + 1) * kPage) - std::max(from, page * kPage);
  });
  return total;
}

}  // namespace pagescope::gc
