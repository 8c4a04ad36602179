#include "recorder/ledger/residency.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <string_view>

#include "base/descriptor.h"
#include "base/proc.h"
#include "recorder/guard.h"

namespace pagescope::gc {
namespace {

const uint64_t kPage = getpagesize();

// Asks the kernel about anonymous memory, a stretch at a time and in rising order.
class ResidencyWindow {
 public:
  explicit ResidencyWindow(uint64_t end) : end_(end) {}

  bool is_resident(uint64_t address) {
    if (!known_.contains(address)) {
      known_.start = address - address % kPage;
      known_.end = std::min(end_, known_.start + pages_.size() * kPage);
      if (mincore(reinterpret_cast<void*>(known_.start), known_.size(), pages_.data()) != 0)
        pages_.fill(0);
    }
    return pages_[(address - known_.start) / kPage] & 1;
  }

 private:
  const uint64_t end_;
  Range known_;
  std::array<uint8_t, 256> pages_;
};

}  // namespace

Residency::Residency() {
  std::set<std::string> with_code;
  const bool was_read = for_each_mapping(own_proc("smaps"), [&](const ProcMapping& listed) {
    swapped_ += listed.swapped;
    if (listed.is_executable && !listed.name.empty()) with_code.insert(listed.name);
    // A mapping that changes while the file is read can be listed twice.
    const bool is_new = mappings_.empty() || mappings_.back().range.end <= listed.start;
    if (!listed.resident || !is_new) return;
    rss_ += listed.resident;
    const Mapping::Kind kind = kind_of(listed);
    const uint64_t unclaimed = kind == Mapping::Kind::vast ? 0 : listed.resident;
    pss_ += listed.proportional;
    mappings_.push_back({{listed.start, listed.end},
                         kind,
                         listed.is_readable && listed.is_writable && !listed.is_shared,
                         &*names_.insert(listed.name).first,
                         listed.resident,
                         listed.proportional,
                         unclaimed});
  });
  if (!was_read) throw system_failure("cannot read /proc/self/smaps");
  for (Mapping& mapping : mappings_)
    if (with_code.count(*mapping.name))
      mapping.kind = kind_beside_code(mapping.kind, *mapping.name);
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
  const Descriptor pagemap(open(own_proc("pagemap").c_str(), O_RDONLY | O_CLOEXEC));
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
    if (mapping.kind == Mapping::Kind::vast) mapping.unclaimed = mapping.resident;
    mapping.kind = Mapping::Kind::anonymous;
  });
}

// Each page's PSS is divided among its views, so it adds up to the page. But smaps is not read at
// one moment: if the collector touches a page through a view that has been listed already, a share
// is lost. The view that has the most resident is then nearer the truth.
uint64_t Residency::count_views_once(std::string_view name, std::string_view use) {
  constexpr unsigned kViewBits = 42;  // views start at least 4 TiB apart
  const auto is_view = [&](const Mapping& mapping) {
    return mapping.name->rfind(name, 0) == 0 && !mapping.may_hold_pointers;
  };
  uint64_t shares = 0;
  std::map<uint64_t, uint64_t> by_view{{0, 0}};
  for (const Mapping& mapping : mappings_) {
    if (!is_view(mapping)) continue;
    shares += mapping.proportional;
    by_view[mapping.range.start >> kViewBits] += mapping.resident;
  }
  const auto [fullest, resident] = *std::max_element(
      by_view.begin(), by_view.end(), [](auto a, auto b) { return a.second < b.second; });
  uint64_t total = 0;
  for (Mapping& mapping : mappings_) {
    if (!is_view(mapping)) continue;
    const uint64_t if_fullest = mapping.range.start >> kViewBits == fullest ? mapping.resident : 0;
    const uint64_t counted = resident > shares ? if_fullest : mapping.proportional;
    rss_ -= mapping.resident - counted;
    pss_ += counted - mapping.proportional;
    mapping.resident = mapping.unclaimed = mapping.proportional = counted;
    total += claim(mapping.range, use);
  }
  return total;
}

uint64_t Residency::claim(Range range, std::string_view use) {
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
    if (!bytes) return;
    mapping.unclaimed -= bytes;
    total += bytes;
    const auto same = std::find_if(mapping.claims.begin(), mapping.claims.end(),
                                   [&](const auto& earlier) { return earlier.first == use; });
    (same == mapping.claims.end() ? mapping.claims.emplace_back(use, 0) : *same).second += bytes;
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

uint64_t Residency::resident_of(const Mapping& mapping, Range range) {
  if (range.size() == mapping.range.size()) return mapping.resident;
  load_pages(mappings_[&mapping - mappings_.data()]);
  return resident_in(range);
}

Range Residency::first_scannable(Range range, uint64_t most_bytes) {
  auto mapping = std::partition_point(mappings_.begin(), mappings_.end(),
                                      [&](const Mapping& m) { return m.range.end <= range.start; });
  for (; mapping != mappings_.end() && mapping->range.start < range.end; ++mapping) {
    if (!mapping->may_hold_pointers || mapping->kind == Mapping::Kind::vast) continue;
    Range found = range.within(mapping->range);
    // A byte for each page would be too much for thousands of large stacks that are mostly unused.
    const bool is_of_file = mapping->name->rfind('/', 0) == 0;
    if (is_of_file) load_pages(*mapping);
    ResidencyWindow window(found.end);
    const auto is_resident = [&](uint64_t address) {
      if (mapping->pages.empty()) return window.is_resident(address);
      return mapping->pages[(address - mapping->range.start) / kPage] != kAbsent;
    };
    while (found.start < found.end && !is_resident(found.start))
      found.start += kPage - found.start % kPage;
    if (found.start >= found.end) continue;
    const uint64_t limit = std::min(found.end, found.start + most_bytes);
    for (found.end = found.start; found.end < limit && is_resident(found.end);)
      found.end += kPage - found.end % kPage;
    return {found.start, std::min(found.end, limit)};
  }
  return {};
}

std::vector<Range> Residency::unclaimed_in(const Mapping& mapping) const {
  std::vector<Range> ranges;
  if (!mapping.unclaimed) return ranges;
  const auto address_of = [&](auto page) {
    return mapping.range.start + (page - mapping.pages.begin()) * kPage;
  };
  for (auto page = mapping.pages.begin(); page != mapping.pages.end();) {
    const auto end = std::find(page, mapping.pages.end(), kClaimed);
    if (std::find(page, end, kResident) != end)
      ranges.push_back({address_of(page), address_of(end)});
    page = std::find_if(end, mapping.pages.end(), [](uint8_t state) { return state != kClaimed; });
  }
  return ranges;
}

}  // namespace pagescope::gc
