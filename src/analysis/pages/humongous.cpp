// doc/reading-a-report.md states these rules. Change both together.
#include "analysis/pages/humongous.h"

#include <algorithm>
#include <cstdlib>

namespace pagescope {
namespace {

constexpr Bytes kLargestUsualRegion = Bytes{32} << 20;
constexpr uint64_t kFewestRegions = 64;  // a collector needs some to spare for eden and for copying

uint64_t regions_for(Bytes size, Bytes region) { return (size - 1) / region + 1; }

HumongousObjects objects_of(const std::string& name, Bytes size, uint64_t live, Bytes region) {
  const uint64_t regions = regions_for(size, region);
  const Bytes target = regions > 1 ? (regions - 1) * region : std::min(size, region / 2);
  return {name, size, live, regions, live * (regions * region - size), size - target};
}

// Smaller regions make humongous some objects that are ordinary now, so all big ones count.
RegionChoice choice_of(const RegionHeap& heap, Bytes region) {
  RegionChoice choice{region};
  for (const auto& [size, live] : heap.big_objects) {
    if (size > region / 2) {
      choice.humongous += live;
      choice.waste_bytes += live * (regions_for(size, region) * region - size);
    } else {
      choice.end_bytes += live / (region / size) * (region % size);
    }
  }
  return choice;
}

std::vector<RegionChoice> choices_of(const RegionHeap& heap) {
  if (!heap.largest_region_size) return {choice_of(heap, heap.region_size)};
  std::vector<RegionChoice> choices;
  for (Bytes region = kSmallestRegion;
       region <= std::max(heap.largest_region_size, heap.region_size); region *= 2) {
    const bool is_usual = region <= std::max(kLargestUsualRegion, heap.region_size);
    if (!is_usual && !choices.back().humongous) break;
    choices.push_back(choice_of(heap, region));
  }
  return choices;
}

Bytes loss_of(const RegionChoice& choice) { return choice.waste_bytes + choice.end_bytes; }

// The smallest size that does nearly as well as the best, if it saves half of the waste.
std::optional<RegionChoice> better_of(std::vector<RegionChoice> choices, const RegionHeap& heap) {
  const Bytes largest = std::max(
      heap.region_size, heap.limit.value_or(heap.committed) / heap.processes / kFewestRegions);
  while (!choices.empty() && choices.back().region_size > largest) choices.pop_back();
  const Bytes now = loss_of(choice_of(heap, heap.region_size));
  Bytes least = now;
  for (const RegionChoice& choice : choices) least = std::min(least, loss_of(choice));
  for (const RegionChoice& choice : choices)
    if (heap.waste && loss_of(choice) <= least + heap.waste / 10 &&
        loss_of(choice) + heap.waste / 2 <= now)
      return choice;
  return std::nullopt;
}

}  // namespace

std::optional<Humongous> humongous_in(const std::optional<RegionHeap>& heap) {
  if (!heap || heap->region_size < kSmallestRegion) return std::nullopt;
  Humongous result{heap->region_size, heap->waste, {}, choices_of(*heap), {}};
  for (const auto& [object, live] : heap->humongous)
    result.objects.push_back(objects_of(object.first, object.second, live, heap->region_size));
  std::stable_sort(result.objects.begin(), result.objects.end(),
                   [](const auto& a, const auto& b) { return a.waste_bytes > b.waste_bytes; });
  result.better = better_of(result.region_sizes, *heap);
  return result;
}

}  // namespace pagescope
