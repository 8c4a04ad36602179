#include "capture/snapshot_builder.h"

#include <algorithm>
#include <utility>

#include "format/chunk.h"
#include "format/slot_tally.h"

namespace pagescope {
namespace {

// Low enough that no sum of sizes overflows.
constexpr Bytes kMaxSnapshotBytes = Bytes{1} << 60;

uint32_t checked_count(uint64_t objects) {
  if (objects > UINT32_MAX) throw format::Malformed("a page is over the limit of 2^32 objects");
  return static_cast<uint32_t>(objects);
}

// Pages are big, so their addresses are sorted and each page moves once. A merge sort suits the
// long rising and falling stretches that runtimes list them in.
void sort_by_address(std::vector<Page>& pages) {
  std::vector<std::pair<uint64_t, size_t>> sources(pages.size());
  for (size_t i = 0; i < pages.size(); ++i) sources[i] = {pages[i].header.address, i};
  std::stable_sort(sources.begin(), sources.end());
  for (size_t start = 0; start < pages.size(); ++start) {
    if (sources[start].second == start) continue;
    Page displaced = std::move(pages[start]);
    for (size_t hole = start;;) {
      const size_t source = std::exchange(sources[hole].second, hole);
      if (source == start) {
        pages[hole] = std::move(displaced);
        break;
      }
      pages[hole] = std::move(pages[source]);
      hole = source;
    }
  }
}

// A page that is listed twice would be counted twice. One heap may take its pages from another's.
void check_disjoint(const std::vector<Page>& sorted, size_t heaps) {
  std::vector<uint64_t> ends(heaps);
  for (const Page& page : sorted) {
    if (traits_of(page.header).group != PageGroup::pages) continue;
    uint64_t& end = ends[page.header.heap];
    if (page.header.address < end) throw format::Malformed("two pages overlap");
    end = page.header.address + page.header.length;
  }
}

}  // namespace

SnapshotBuilder::SnapshotBuilder(TypeTable types, size_t heaps, Detail detail)
    : heaps_(heaps), detail_(detail), sums_(types.names().size()) {
  snapshot_.types = std::move(types);
}

void SnapshotBuilder::add(const format::EncodedPage& encoded) {
  if (encoded.header.heap >= heaps_) throw format::Malformed("a page's heap is not listed");
  total_bytes_ += encoded.header.length;
  if (total_bytes_ > kMaxSnapshotBytes)
    throw format::Malformed("the pages add up to over the limit of 1 EiB");
  format::tally_slots(encoded, runs_);
  sum_runs();
  Page& page = snapshot_.pages.emplace_back();
  page.header = encoded.header;
  if (detail_ == Detail::slots) page.slots = encoded.slots;
  take_tallies(page);
}

void SnapshotBuilder::sum_runs() {
  for (const format::Run& run : runs_) {
    const TypeId type = snapshot_.types.resolve(format::name_of(run.code));
    Sums& sums = sums_[index_of(type)];
    if (!sums.on_page) {
      sums.on_page = true;
      types_on_page_.push_back(type);
    }
    sums.slots[format::state_of(run.code)] += run.count;
    sums.bytes[format::state_of(run.code)] += run.count * run.size;
    if (run.size > kSmallestRegion / 2 && format::state_of(run.code) == format::slot::kLive)
      snapshot_.big_objects[run.size] += run.count;
  }
}

void SnapshotBuilder::take_tallies(Page& page) {
  std::sort(types_on_page_.begin(), types_on_page_.end());
  page.tallies.reserve(types_on_page_.size());
  for (const TypeId type : types_on_page_) {
    const Sums sums = std::exchange(sums_[index_of(type)], {});
    const Tally tally{type, checked_count(sums.slots[format::slot::kLive]),
                      checked_count(sums.slots[format::slot::kGarbage]),
                      sums.bytes[format::slot::kLive], sums.bytes[format::slot::kGarbage]};
    if (tally.live == 0 && tally.garbage == 0) continue;
    page.tallies.push_back(tally);
    page.live = checked_count(uint64_t{page.live} + tally.live);
    page.live_bytes += tally.live_bytes;
    page.garbage_bytes += tally.garbage_bytes;
  }
  types_on_page_.clear();
}

Snapshot SnapshotBuilder::finish() && {
  sort_by_address(snapshot_.pages);
  check_disjoint(snapshot_.pages, heaps_);
  return std::move(snapshot_);
}

}  // namespace pagescope
