#include "capture/attribution.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "capture/branches.h"
#include "format/chunk.h"

namespace pagescope {
namespace {

using format::Malformed;

// Low enough that every sum of sampled figures converts to a whole number.
constexpr double kMaxSampledTotal = 0x1p62;
// Limited because every entry for an address searches all the pages there.
constexpr ptrdiff_t kMaxPagesAtOneAddress = 64;

using PageCursor = std::vector<Page>::iterator;

// `page` is the first at or above the address. A big object and the data inside it can start at
// one address, so the type decides.
Page* page_with_live(Snapshot& snapshot, PageCursor page, uint64_t address, TypeId type) {
  for (const auto first = page; page != snapshot.pages.end() && page->header.address == address;
       ++page) {
    if (page - first == kMaxPagesAtOneAddress)
      throw Malformed("it is over the limit of 64 pages at one address");
    const auto tally = std::partition_point(page->tallies.begin(), page->tallies.end(),
                                            [&](const Tally& t) { return t.type < type; });
    if (tally != page->tallies.end() && tally->type == type && tally->live) return &*page;
  }
  return nullptr;
}

PageCursor first_page_from(Snapshot& snapshot, uint64_t address) {
  return std::partition_point(snapshot.pages.begin(), snapshot.pages.end(),
                              [&](const Page& p) { return p.header.address < address; });
}

Page* page_with_live(Snapshot& snapshot, uint64_t address, TypeId type) {
  return page_with_live(snapshot, first_page_from(snapshot, address), address, type);
}

// Returns the id for each index in the file. Holders that are spelled alike are one holder.
std::vector<HolderId> number_holders(Snapshot& snapshot,
                                     const std::vector<format::Holders>& chunks) {
  snapshot.holders = {{kUnnamedHolder, kUnnamedHolder}};
  std::map<std::pair<std::string, std::string>, HolderId> known{
      {{kUnnamedHolder, kUnnamedHolder}, HolderId::unnamed}};
  std::vector<HolderId> ids;
  for (const format::Holders& chunk : chunks) {
    for (const format::Holder& holder : chunk.holders) {
      const auto [entry, is_new] = known.try_emplace(
          {holder.root, holder.path}, static_cast<HolderId>(snapshot.holders.size()));
      if (is_new) snapshot.holders.push_back(holder);
      ids.push_back(entry->second);
    }
  }
  return ids;
}

void add_share(std::vector<HeldShare>& shares, const HeldShare& share) {
  if (!share.live && !share.live_bytes) return;
  if (shares.empty() || shares.back().type != share.type || shares.back().holder != share.holder)
    return shares.push_back(share);
  shares.back().live += share.live;
  shares.back().live_bytes += share.live_bytes;
}

// Replaces the claims on a page with shares that add up to its tallies.
// `claims` is only room to work in.
void settle_claims(Page& page, std::vector<HeldShare>& claims) {
  claims = page.held;
  page.held.clear();
  std::sort(claims.begin(), claims.end(), [](const HeldShare& a, const HeldShare& b) {
    return std::tie(a.type, a.holder) < std::tie(b.type, b.holder);
  });
  const bool counts_objects = traits_of(page.header).counts_objects;
  auto claim = claims.begin();
  for (const Tally& tally : page.tallies) {
    HeldShare rest{tally.type, HolderId::unnamed, counts_objects ? tally.live : 0,
                   tally.live_bytes};
    for (; claim != claims.end() && claim->type == tally.type; ++claim) {
      HeldShare share = *claim;
      share.live = std::min(share.live, rest.live);
      if (counts_objects) {
        if (!share.live) continue;
        if (page.header.slot_size) share.live_bytes = Bytes{share.live} * page.header.slot_size;
        // No bytes may be left over without an object.
        if (share.live == rest.live) share.live_bytes = rest.live_bytes;
      }
      share.live_bytes = std::min(share.live_bytes, rest.live_bytes);
      rest.live -= share.live;
      rest.live_bytes -= share.live_bytes;
      add_share(page.held, share);
    }
    add_share(page.held, rest);
  }
}

// In order of page, so that they join the pages in one pass: a search for each misses the cache.
std::vector<format::Held> entries_by_page(std::vector<format::Holders> chunks) {
  size_t count = 0;
  for (const format::Holders& chunk : chunks) count += chunk.held.size();
  std::vector<format::Held> entries;
  entries.reserve(count);
  for (format::Holders& chunk : chunks) {
    entries.insert(entries.end(), chunk.held.begin(), chunk.held.end());
    chunk = {};
  }
  std::stable_sort(entries.begin(), entries.end(),
                   [](const format::Held& a, const format::Held& b) { return a.page < b.page; });
  return entries;
}

Samples join_stacks(const std::vector<format::Sites>& chunks) {
  Samples samples;
  samples.rate = 0;
  for (const format::Sites& chunk : chunks) {
    samples.rate = std::max(samples.rate, chunk.rate);
    samples.frames.insert(samples.frames.end(), chunk.frames.begin(), chunk.frames.end());
    samples.stacks.insert(samples.stacks.end(), chunk.stacks.begin(), chunk.stacks.end());
  }
  if (!samples.rate) throw Malformed("the sites have no sampling rate");
  for (const format::Stack& stack : samples.stacks)
    for (const uint32_t frame : stack.frames)
      if (frame >= samples.frames.size()) throw Malformed("a stack's frame is not listed");
  return samples;
}

}  // namespace

void attach_absent_bytes(Snapshot& snapshot, const std::vector<format::NotResident>& chunks) {
  for (const format::NotResident& chunk : chunks) {
    for (const format::AbsentBytes& absent : chunk.pages) {
      auto page = first_page_from(snapshot, absent.page);
      const auto end = page + std::min(kMaxPagesAtOneAddress, snapshot.pages.end() - page);
      page = std::find_if(page, end, [&](const Page& one) {
        return one.header.address == absent.page && one.live_bytes >= absent.bytes;
      });
      if (page != end) page->nonresident_bytes = absent.bytes;
    }
  }
}

void attach_holders(Snapshot& snapshot, std::vector<format::Holders> chunks) {
  if (chunks.empty()) return;
  const std::vector<HolderId> ids = number_holders(snapshot, chunks);
  BranchReader branches(snapshot, chunks, ids);
  for (const format::Holders& chunk : chunks) {
    for (const format::HeldSample& sample : chunk.samples) {
      const uint32_t branch = branches.branch_of(sample.holder);
      const TypeId type = snapshot.types.resolve(sample.type);
      if (Page* page = page_with_live(snapshot, sample.page, type))
        page->held_samples.push_back(
            {{type, static_cast<StackId>(sample.stack), sample.count, sample.bytes},
             ids[sample.holder],
             branch});
    }
  }
  auto cursor = snapshot.pages.begin();
  for (const format::Held& held : entries_by_page(std::move(chunks))) {
    if (held.holder >= ids.size()) throw Malformed("an object's holder is not listed");
    if (snapshot.native && held.page - 1 < snapshot.native->owners.size()) {
      const auto owner = static_cast<uint32_t>(held.page - 1);
      const Bytes bytes = std::min(held.bytes, snapshot.native->owners[owner].blocks.resident);
      snapshot.native->held.push_back({owner, ids[held.holder], held.count, bytes});
      branches.add_native(held, snapshot.native->owner_types[owner], bytes);
      continue;
    }
    const TypeId type = snapshot.types.resolve(held.type);
    while (cursor != snapshot.pages.end() && cursor->header.address < held.page) ++cursor;
    Page* page = page_with_live(snapshot, cursor, held.page, type);
    if (!page || ids[held.holder] == HolderId::unnamed) continue;
    branches.add(held, type, *page);
    page->held.reserve(page->tallies.size());
    page->held.push_back({type, ids[held.holder], held.count, held.bytes});
  }
  std::vector<HeldShare> claims;
  for (Page& page : snapshot.pages) settle_claims(page, claims);
}

void attach_sites(Snapshot& snapshot, const std::vector<format::Sites>& chunks) {
  if (chunks.empty()) return;
  Samples& samples = snapshot.samples.emplace(join_stacks(chunks));
  double total = 0;
  const auto check = [&](const SampledShare& sampled) {
    if (index_of(sampled.stack) >= samples.stacks.size())
      throw Malformed("a sample's stack is not listed");
    total += sampled.count + sampled.bytes;
    const bool in_range = sampled.count >= 0 && sampled.bytes >= 0 && total <= kMaxSampledTotal;
    if (!in_range) throw Malformed("a sample's figures are negative, too large or not numbers");
    return sampled;
  };
  const auto checked = [&](const format::Sampled& sampled) {
    return check({snapshot.types.resolve(sampled.type), static_cast<StackId>(sampled.stack),
                  sampled.count, sampled.bytes});
  };
  for (const Page& page : snapshot.pages)
    for (const HeldSample& sample : page.held_samples) check(sample);
  total = 0;
  for (const format::Sites& chunk : chunks) {
    for (const format::Sampled& sampled : chunk.allocated)
      samples.allocated.push_back(checked(sampled));
    for (const format::Sampled& sampled : chunk.finalizable)
      samples.finalizable.push_back(checked(sampled));
    for (const format::Sampled& sampled : chunk.survivors) {
      const SampledShare share = checked(sampled);
      if (Page* page = page_with_live(snapshot, sampled.page, share.type))
        page->sampled.push_back(share);
    }
  }
}

}  // namespace pagescope
