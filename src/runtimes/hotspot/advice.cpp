#include "runtimes/hotspot/advice.h"

#include <fmt/core.h>

#include <algorithm>

#include "text/units.h"

namespace pagescope {
namespace {

// Names a number of bytes only if objects of that one size have most of the waste.
std::string shrinking_advice(const Finding& finding, const Humongous& humongous) {
  const auto& all = humongous.objects;
  const auto worst = std::find_if(all.begin(), all.end(), [&](const HumongousObjects& objects) {
    return finding.type && objects.name == finding.type->name;
  });
  if (worst == all.end() || worst->waste_bytes * 2 <= finding.type->pinned_bytes)
    return fmt::format("Split them into pieces of at most {} bytes, header included.",
                       format_count(humongous.region_size / 2));
  return fmt::format("Make each one of {} bytes at least {} bytes smaller, so that it {}.",
                     format_count(worst->size), format_count(worst->shrink_by),
                     worst->regions == 1 ? "is no longer over half a region"
                                         : "fits in " + format_count(worst->regions - 1, "region"));
}

std::string humongous_advice(const Finding& finding, const std::optional<Humongous>& humongous) {
  if (!humongous)
    return "Keep each under half a region, or raise -XX:G1HeapRegionSize. The report on a single "
           "process says by how much.";
  std::string advice = shrinking_advice(finding, *humongous);
  if (const auto& better = humongous->better)
    advice += fmt::format(
        " Or start Java with -XX:G1HeapRegionSize={}m, which would lose about {}.",
        better->region_size >> 20, format_bytes(better->waste_bytes + better->end_bytes));
  return advice;
}

std::string garbage_advice(const std::optional<RegionHeap>& heap) {
  if (heap && young_garbage_of(*heap) * 2 > garbage_of(*heap))
    return "Most of it is young, and the next collection will reuse that room: this is normal. To "
           "trade speed for memory, lower -Xmx or -XX:MaxNewSize.";
  return "G1 leaves old garbage until the heap fills. Call System.gc() once the work is done (from "
         "outside: jcmd PID GC.run), or lower -Xmx.";
}

}  // namespace

std::string java_advice(const Finding& finding, const std::optional<RegionHeap>& heap,
                        const std::optional<Humongous>& humongous) {
  switch (finding.cause) {
    case Cause::humongous:
      return humongous_advice(finding, humongous);
    case Cause::live:
      return "Put a bound on the collection or cache that holds it, or work in batches.";
    case Cause::garbage:
      return garbage_advice(heap);
    case Cause::malloc:
      return "Run jcmd PID System.trim_native_heap, or start Java with "
             "-XX:TrimNativeHeapInterval=5000 or MALLOC_ARENA_MAX=2.";
    case Cause::stacks:
      return "Keep fewer threads: use a fixed pool, or virtual threads from JDK 21 on.";
    case Cause::code:
      return "Look for classes that are generated again and again, and for class loaders that stay "
             "reachable: jcmd PID VM.classloader_stats.";
    default:
      return {};
  }
}

}  // namespace pagescope
