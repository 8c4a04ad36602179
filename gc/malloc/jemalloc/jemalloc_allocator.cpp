#include "malloc/jemalloc/jemalloc_allocator.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <set>
#include <string_view>

#include "base/load.h"
#include "recorder/ledger/own_address_space.h"

namespace pagescope::gc {
namespace {

constexpr uint64_t kPage = 4096;
constexpr uint64_t kMetadataBlock = 2U << 20;  // its own records are in aligned blocks of this size
constexpr uint64_t kLeastBlock = 16;           // that the index can tell apart

// The map has two levels, of 18 bits each. A leaf's entry has a size class above a pointer.
constexpr unsigned kLeafShift = 30;
constexpr uint64_t kLevelEntries = 1U << 18;
constexpr uint64_t kExtentBits = ((uint64_t{1} << 48) - 1) & ~uint64_t{127};

uint64_t entry_in(uint64_t leaf, uint64_t address) {
  return leaf + address / kPage % kLevelEntries * 8;
}

void add_joined(std::vector<Range>& sorted, Range range) {
  if (!sorted.empty() && sorted.back().end >= range.start)
    sorted.back().end = std::max(sorted.back().end, range.end);
  else
    sorted.push_back(range);
}

}  // namespace

// The start of an edata_t, as jemalloc 5.3 has it.
struct JemallocAllocator::Extent {
  bool is_slab() const { return bits >> 12 & 1; }
  bool is_in_use() const { return (bits >> 17 & 7) == 0; }
  uint64_t size_class() const { return bits >> 20 & 255; }
  uint64_t free_regions() const { return bits >> 28 & 1023; }
  bool is_free(uint64_t region) const { return free_bits[region / 64] >> region % 64 & 1; }
  Range range() const {
    const uint64_t first = start - start % kPage;
    return {first, first + size - size % kPage};
  }

  uint64_t bits, start, size;
  std::array<uint64_t, 5> links;
  std::array<uint64_t, 8> free_bits;
};

template <class Value>
std::optional<Value> JemallocAllocator::ask(const std::string& question) const {
  Value value{};
  size_t size = sizeof value;
  if (control_(question.c_str(), &value, &size, nullptr, 0) != 0) return std::nullopt;
  return value;
}

JemallocAllocator::JemallocAllocator(const LoadedFile& library, uint64_t control)
    : Allocator("jemalloc"), control_(reinterpret_cast<Control*>(control)) {
  for (unsigned bin = 0; bin < ask<unsigned>("arenas.nbins"); ++bin)
    region_sizes_.push_back(ask<size_t>("arenas.bin." + std::to_string(bin) + ".size").value_or(0));
  const std::string_view version = ask<const char*>("version").value_or("");
  if (version.substr(0, 4) == "5.3." && ask<size_t>("arenas.page") == kPage &&
      ask<bool>("opt.retain") == true)
    map_ = find_map(library);
}

// The map's first level is among the library's variables. One of them must lead to a planted block.
uint64_t JemallocAllocator::find_map(const LoadedFile& library) const {
  constexpr size_t kPlantedSize = 64;
  const std::unique_ptr<void, void (*)(void*)> planted(malloc(kPlantedSize), free);
  const auto block = reinterpret_cast<uint64_t>(planted.get());
  const OwnAddressSpace memory;
  for (const Range data : library.writable) {
    for (uint64_t at = data.start + -data.start % 8; at + 8 <= data.end; at += 8) {
      const auto entry = load(at) ? memory.read<uint64_t>(entry_in(load(at), block)) : std::nullopt;
      const auto extent = entry ? memory.read<Extent>(*entry & kExtentBits) : std::nullopt;
      const uint64_t map = at - (block >> kLeafShift) * 8;
      if (extent && extent->range().contains(block) && extent->is_in_use() &&
          region_size_of(*extent) == kPlantedSize &&
          !extent->is_free((block - extent->start) / kPlantedSize) && data.contains(map) &&
          map + kLevelEntries * 8 <= data.end)
        return map;
    }
  }
  return 0;
}

// Only the first and last pages of an extent are in the map, unless it is a slab.
const JemallocAllocator::Extent* JemallocAllocator::extent_at(uint64_t address) const {
  const uint64_t leaf = load(map_ + (address >> kLeafShift) % kLevelEntries * 8);
  return reinterpret_cast<const Extent*>(leaf ? load(entry_in(leaf, address)) & kExtentBits : 0);
}

// `visit` gets a copy of each extent, since other threads go on changing them.
template <class Visit>
void JemallocAllocator::for_each_extent(Range range, Visit visit) const {
  for (uint64_t page = range.start; page < range.end;) {
    const Extent* record = extent_at(page);
    const Extent extent = record ? *record : Extent{};
    if (extent.range().start != page || !extent.range().size() || extent.range().end > range.end) {
      page += kPage;
      continue;
    }
    visit(extent, reinterpret_cast<uint64_t>(record));
    page = extent.range().end;
  }
}

uint64_t JemallocAllocator::region_size_of(const Extent& extent) const {
  const bool is_known = extent.is_slab() && extent.size_class() < region_sizes_.size();
  return is_known ? region_sizes_[extent.size_class()] : 0;
}

std::optional<uint64_t> JemallocAllocator::bytes_in_use() {
  uint64_t epoch = 1;  // it brings its statistics up to date only when told to
  control_("epoch", nullptr, nullptr, &epoch, sizeof epoch);
  return ask<size_t>("stats.allocated");
}

std::optional<MallocSurvey> JemallocAllocator::survey(Residency& residency) {
  if (!map_) return std::nullopt;
  const std::optional<uint64_t> allocated = bytes_in_use();
  if (!allocated) return std::nullopt;
  std::vector<Range> mappings;  // an extent may lie across several
  for (const Mapping& mapping : residency.mappings())
    if (mapping.kind == Mapping::Kind::anonymous || mapping.kind == Mapping::Kind::main_heap)
      add_joined(mappings, mapping.range);

  std::vector<Range> ranges;
  std::set<uint64_t> metadata;
  for (const Range mapping : mappings) {
    for_each_extent(mapping, [&](const Extent& extent, uint64_t record) {
      add_joined(ranges, extent.range());
      const uint64_t leaf = load(map_ + (extent.start >> kLeafShift) % kLevelEntries * 8);
      for (const uint64_t address : {record, leaf, entry_in(leaf, extent.start)})
        metadata.insert(address - address % kMetadataBlock);
    });
  }
  MallocSurvey survey;
  survey.used_in_arenas = *allocated;
  survey.retained = ask<size_t>("stats.retained");
  for (const uint64_t start : metadata) {
    ranges.push_back({start, start + kMetadataBlock});
    survey.used_in_arenas += residency.resident_in(ranges.back());
  }
  std::sort(ranges.begin(), ranges.end(), [](Range a, Range b) { return a.start < b.start; });
  for (const Range range : ranges) add_joined(survey.arenas, range);
  return survey;
}

// The regions of a slab that are in use share the blame for pinning its free ones.
BlockFacts JemallocAllocator::facts_of(uint64_t start) const {
  const Extent* record = extent_at(start);
  const Extent slab = record ? *record : Extent{};
  const uint64_t size = region_size_of(slab);
  const uint64_t regions = size ? slab.range().size() / size : 0;
  if (regions <= slab.free_regions()) return {kLeastBlock, 0};  // it was freed since the walk
  return {std::max(size, kLeastBlock),
          slab.free_regions() * size / (regions - slab.free_regions())};
}

void JemallocAllocator::walk_slab(const Extent& slab, uint64_t region_size, BlockSink& sink) const {
  const uint64_t regions = std::min(slab.range().size() / region_size, slab.free_bits.size() * 64);
  const uint64_t step = std::max<uint64_t>(1, kLeastBlock / region_size);
  const BlockFacts facts{region_size * step, facts_of(slab.start).pinned};
  for (uint64_t region = 0; region + step <= regions; region += step) {
    const uint64_t start = slab.start + region * region_size;
    if (slab.is_free(region) && slab.is_free(region + step - 1))
      sink.add_free({start, start + facts.size}, {});
    else
      sink.add_used(start, facts);
  }
}

const char* JemallocAllocator::walk(const MallocSurvey& survey, BlockSink& sink) {
  for (const Range range : survey.arenas) {
    for_each_extent(range, [&](const Extent& extent, uint64_t /*record*/) {
      if (!extent.is_in_use())
        sink.add_free(extent.range(), extent.range());
      else if (const uint64_t region_size = region_size_of(extent))
        walk_slab(extent, region_size, sink);
      else if (const uint64_t size = extent.range().end - extent.start; size > kPage)
        sink.add_used(extent.start, {size, 0});
    });
  }
  return nullptr;
}

}  // namespace pagescope::gc
