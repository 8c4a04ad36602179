#include "runtimes/hotspot/advice.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/pages/ledger.h"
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

std::string garbage_advice(const format::Commit& commit) {
  return std::string("The JVM leaves old garbage until the heap fills. Once the work is done, ") +
         (option_of(commit, "DisableExplicitGC")
              ? "run jcmd PID GC.run."
              : "call System.gc(), or from outside run jcmd PID GC.run.");
}

std::string malloc_advice(const format::Commit& commit) {
  std::vector<const char*> settings;
  if (!option_of(commit, "TrimNativeHeapInterval"))
    settings.push_back("-XX:TrimNativeHeapInterval=5000");
  if (!option_of(commit, "MALLOC_ARENA_MAX")) settings.push_back("MALLOC_ARENA_MAX=2");
  return fmt::format("Run jcmd PID System.trim_native_heap{}{}.",
                     settings.empty() ? "" : ", or start Java with ", fmt::join(settings, " or "));
}

}  // namespace

std::string java_advice(const Finding& finding, const format::Commit& commit,
                        const std::optional<Humongous>& humongous) {
  switch (finding.cause) {
    case Cause::humongous:
      return humongous_advice(finding, humongous);
    case Cause::garbage:
      return garbage_advice(commit);
    case Cause::malloc:
      return malloc_advice(commit);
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
