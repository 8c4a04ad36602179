#include "html/map_pages.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "analysis/blame/grouping.h"
#include "format/page_rules.h"
#include "html/map_slots.h"
#include "text/units.h"

namespace pagescope {
namespace {

constexpr size_t kMostPages = 400'000;  // the viewer draws this many in a fraction of a second
constexpr size_t kBytesPerPage = 19;
constexpr size_t kBytesPerShare = 4;

void put_block(std::string& bytes, const std::string& block) {
  put_varints(bytes, {block.size()});
  bytes += block;
}

std::vector<HeldShare> shares_of(const Page& page) {
  std::vector<HeldShare> shares;
  for_each_share(page, [&](const HeldShare& share, Bytes) { shares.push_back(share); });
  std::stable_sort(shares.begin(), shares.end(),
                   [](const HeldShare& a, const HeldShare& b) { return a.live > b.live; });
  return shares;
}

std::string dead_types_on(const Page& page, size_t most) {
  std::string block;
  for (const Tally& tally : page.tallies)
    if (tally.garbage_bytes && most && most--) put_varints(block, {index_of(tally.type)});
  return block;
}

// The most shares that each page may keep, if all together are to be no more than `total`.
size_t share_limit(const std::vector<const Page*>& pages, size_t total) {
  for (size_t limit = 4096;; limit /= 2) {
    size_t kept = 0;
    for (const Page* page : pages)
      kept += std::min(limit, std::max(page->held.size(), page->tallies.size()));
    if (kept <= total || limit == 1) return limit;
  }
}

// The most wasteful pages get their slots first.
std::vector<std::string> encode_slots(const Snapshot& snapshot,
                                      const std::vector<const Page*>& pages, size_t room) {
  std::vector<size_t> order(pages.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](size_t a, size_t b) { return waste_of(*pages[a]) > waste_of(*pages[b]); });
  std::vector<std::string> blocks(pages.size());
  for (const size_t index : order) {
    std::string block = encode_runs(*pages[index], snapshot.types);
    if (block.size() > room) break;
    room -= block.size();
    blocks[index] = std::move(block);
  }
  return blocks;
}

}  // namespace

MapPages encode_map_pages(const Snapshot& snapshot, size_t room) {
  MapPages result;
  const size_t most_pages = std::clamp<size_t>(room / 2 / kBytesPerPage, 1, kMostPages);
  const size_t step = std::max<size_t>(1, (snapshot.pages.size() + most_pages - 1) / most_pages);
  std::vector<const Page*> pages;
  for (size_t i = 0; i < snapshot.pages.size(); i += step) pages.push_back(&snapshot.pages[i]);
  if (step > 1)
    result.notes.push_back(fmt::format(
        "To keep this file small, the map draws one page in {}. The figures cover all.", step));

  const size_t most_shares = share_limit(pages, room / 4 / kBytesPerShare);
  const std::vector<std::string> slots = encode_slots(snapshot, pages, room / 3);
  bool cut_shares = false;
  uint64_t address = 0;
  for (size_t i = 0; i < pages.size(); ++i) {
    const Page& page = *pages[i];
    const format::PageHeader& header = page.header;
    put_varints(result.bytes, {header.address - address, header.length,
                               header.kind | header.heap << format::kKindBits, header.slot_size,
                               header.first_slot, page.live, page.live_bytes, page.garbage_bytes});
    address = header.address;
    const std::vector<HeldShare> shares = shares_of(page);
    cut_shares |= shares.size() > most_shares;
    std::string block;
    for (size_t j = 0; j < std::min(shares.size(), most_shares); ++j)
      put_varints(block, {index_of(shares[j].type), index_of(shares[j].holder), shares[j].live});
    put_block(result.bytes, block);
    put_block(result.bytes, dead_types_on(page, most_shares));
    put_block(result.bytes, slots[i]);
  }

  if (cut_shares)
    result.notes.push_back(fmt::format(
        "To keep this file small, a page lights up only for its {} commonest types and holders.",
        most_shares));
  if (const size_t without = std::count(slots.begin(), slots.end(), ""))
    result.notes.push_back(
        fmt::format("To keep this file small, single slots are left out of the {} least wasteful.",
                    format_count(without, "page")));
  return result;
}

}  // namespace pagescope
