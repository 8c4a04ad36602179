#include "report/model/explanation.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/pages/compaction.h"
#include "analysis/pages/ledger.h"
#include "report/model/advice.h"
#include "report/model/native_explanation.h"
#include "report/text/shorten.h"
#include "runtimes/profile.h"
#include "text/units.h"

namespace pagescope {
namespace {

std::string objects_of(const TypeUsage& type) {
  const std::string resident =
      is_largely_absent(type) ? format_bytes(resident_bytes_of(type)) + " resident, of " : "";
  return fmt::format("{} {} ({}{})", format_count(type.live), brief(type.name), resident,
                     format_bytes(type.live_bytes));
}

std::string summary_of_waste(const Finding& finding, const std::string& size) {
  const char* title = finding.cause == Cause::humongous ? "Humongous objects" : "Fragmentation";
  if (!finding.type)
    return fmt::format("{}: objects of many types waste {} in partly used pages.", title, size);
  const TypeUsage& type = *finding.type;
  const std::string pages = format_bytes(type.live_bytes + type.pinned_bytes);
  return fmt::format("{}: {} {} {} of pages in use.", title, objects_of(type),
                     type.live == 1 ? "keeps" : "keep", pages);
}

std::string summary_of_tails(const Finding& finding, const RegionHeap& heap) {
  const Bytes waste = finding.type ? finding.type->pinned_bytes : finding.bytes;
  uint64_t count = 0;  // the type's other objects are not to blame
  for (const auto& [object, live] : heap.humongous)
    if (!finding.type || object.first == finding.type->name) count += live;
  return fmt::format(
      "Humongous objects: {} {} {} {}, {} of the heap in use. That counts against "
      "{}, resident or not.",
      format_count(count), finding.type ? brief(finding.type->name) : "of many types",
      count == 1 ? "wastes" : "waste", format_bytes(waste), format_share(waste, heap.used),
      heap.limit_name.empty() ? "its limit" : brief(heap.limit_name));
}

std::string summary_of(const Finding& finding, const format::Commit& commit,
                       const RuntimeFacts* runtime, const std::optional<RegionHeap>& heap) {
  const std::string size = (finding.estimated ? "about " : "") + format_bytes(finding.bytes);
  const auto& type = finding.type;
  if (finding.owner) return summary_of_owner(finding);
  switch (finding.cause) {
    case Cause::healthy:
      return "Healthy: nothing here is worth fixing.";
    case Cause::unknown:
      if (finding.in_heap)
        return fmt::format("Heap: it takes {}. Only a snapshot can tell how much is alive.", size);
      if (finding.bytes == 0)
        return "No verdict: the pages show no problem, and the rest of RSS was not recorded.";
      return fmt::format("Unknown: {} is outside the heap, where not all could be measured.", size);
    case Cause::fragmentation:
      return summary_of_waste(finding, size);
    case Cause::humongous:
      return heap ? summary_of_tails(finding, *heap) : summary_of_waste(finding, size);
    case Cause::live:
      return fmt::format("Live data: {} is reachable, {}.", size,
                         type ? "led by " + objects_of(*type) : "spread over many types");
    case Cause::garbage:
      return fmt::format("Garbage: {} has died and was not yet collected{}.", size,
                         type ? ", led by " + brief(type->name) : "");
    case Cause::malloc:
      return fmt::format("Malloc: {} was freed, but the allocator has not returned it.", size);
    case Cause::stacks: {
      const std::string has_stack = runtime ? runtime->has_stack : "thread";
      if (!finding.tasks || finding.has_idle_stacks)
        return fmt::format("Stacks: {} is in the stacks of {}s.", size, has_stack);
      return fmt::format("Stacks: {} is in the stacks of {}.", size,
                         format_count(*finding.tasks, has_stack));
    }
    case Cause::finalizers:
      return fmt::format("Finalizers: {} of C memory was waiting for the finalizers of {}.", size,
                         finding.finalized
                             ? fmt::format("{} dead {}", format_count(finding.finalized->value),
                                           brief(finding.finalized->key))
                             : "dead objects");
    case Cause::code:
      if (finding.match && finding.match->pattern == "repeated-code")
        return fmt::format("Generated code: {} in all, with its types and the compiler's data.",
                           size);
      if (commit.ledger && find_amount(commit.ledger->parts, format::part::kMetaspace))
        return fmt::format("Code: classes in metaspace and compiled code take {}.", size);
      return fmt::format("Compiled code: it takes {}.", size);
    case Cause::free_heap:
      return fmt::format("Free heap: {} is resident, though no object is in it.", size);
    case Cause::native:
      return fmt::format("Native memory: {} is in use outside the collector's heap.", size);
    case Cause::mapped:
      return fmt::format("Mapped memory: {} is resident in files and the program's own mappings.",
                         size);
  }
  return {};
}

// The figures of its type or owner count shared pages once for each process, so they are left out.
std::string summary_of_shared(const Finding& finding, const std::string& usual) {
  const std::string name = finding.type    ? finding.type->name
                           : finding.owner ? finding.owner->name
                                           : "";
  return fmt::format("{}: about {}, counting once what the processes share{}.",
                     usual.substr(0, usual.find(':')), format_bytes(finding.bytes),
                     name.empty() ? "" : ", led by " + brief(name));
}

bool is_of_peak(const Finding& finding, const Report& report) {
  if (!report.peak) return false;
  const Verdict& peak = report.peak->verdict;
  return &finding == &peak || std::any_of(peak.next.begin(), peak.next.end(),
                                          [&](const Finding& next) { return &next == &finding; });
}

std::string gain_of(const Finding& finding, const Report& report) {
  const auto& together = report.fix_together;
  const bool of_peak = is_of_peak(finding, report);
  const auto saving = [&] {
    return describe_saving(*finding.saving, finding.match, finding, report.regions.has_value());
  };
  if (finding.match) return saving();
  // The forecast has its own section, and was tried rather than estimated.
  const auto& forecast = report.commit.compaction;
  if (finding.cause == Cause::fragmentation && forecast && !frees_little(*forecast) && !of_peak)
    return {};
  if (finding.cause == Cause::fragmentation && together && !of_peak) {
    std::vector<std::string> names;
    for (const std::string& name : together->types) names.push_back(brief(name));
    return fmt::format(
        "Fix {} together: they share pages. That would free about {}, against {} "
        "for one at a time.",
        fmt::join(names, " and "), format_bytes(together->reclaimable_bytes),
        format_bytes(together->separately_bytes));
  }
  if (finding.saving && finding.owner && finding.precedence)
    return saving() + " That includes the freed memory between these blocks.";
  if (finding.saving) return saving();
  if (finding.cause == Cause::fragmentation && finding.type)
    return fmt::format("Other types share these pages, so this one alone would free only {}.",
                       format_bytes(finding.type->reclaimable_bytes));
  return {};
}

}  // namespace

std::string describe_death(const format::Ending& death, uint64_t pid) {
  const std::string subject = pid ? fmt::format("process {}", pid) : "the program";
  if (death.kind == format::Ending::kOutOfMemory)
    return fmt::format("Out of memory: {} ended after it raised {}.", subject, brief(death.reason));
  return fmt::format("Out of memory: {} was killed at its memory limit{}.", subject,
                     death.limit ? " of " + format_bytes(*death.limit) : "");
}

std::optional<std::string> holder_of(const Finding& finding) {
  if (finding.owner && finding.owner->main_holder() &&
      (finding.suspects.empty() || finding.suspects.front().members == 0))
    return finding.owner->main_holder()->path;
  if (!finding.suspects.empty()) return finding.suspects.front().path;
  if (finding.type && !finding.type->holders.empty()) return finding.type->holders.front().path;
  return std::nullopt;
}

std::string describe_saving(Bytes saving, const std::optional<Match>& match, const Finding& finding,
                            bool has_heap_limit) {
  const bool is_at_most =
      match ? match->is_at_most : !finding.suspects.empty() || finding.cause == Cause::live;
  return fmt::format("That would free {} {}{}.", is_at_most ? "up to" : "about",
                     format_bytes(saving),
                     !has_heap_limit      ? ""
                     : finding.saves_heap ? " of heap"
                                          : " of RSS");
}

bool peak_leads(const Report& report) {
  // A heap of regions may keep its garbage for good, so there it is a problem of its own.
  return report.peak && !report.regions && is_left_from(report.peak->verdict, report.verdict);
}

Explanation explain(const Finding& finding, const Report& report) {
  const bool has_no_verdict =
      &finding == &report.verdict && finding.cause == Cause::unknown && !finding.bytes;
  if (has_no_verdict && report.death)
    return {"No verdict: this snapshot does not show what took the memory.",
            {},
            "It may have been one very large allocation, or have come between two collections. "
            "Try again with --sites --at every=1s.",
            {}};
  if (has_no_verdict && report.failure)
    return {
        "No verdict: recording stopped early, and there was no problem until then.", {}, {}, {}};
  // Collecting sooner would not have helped: at the peak, all this was still in use.
  if (&finding == &report.verdict && peak_leads(report))
    return {
        fmt::format("Garbage: {} is left over from the peak.", format_bytes(finding.bytes)),
        finding.match ? finding.match->evidence : "",
        advice_for(report.peak->verdict, report.peak->commit, report.peak->heap, report.process),
        {}};
  const bool of_peak = is_of_peak(finding, report);
  const format::Commit& commit = of_peak ? report.peak->commit : report.commit;
  const std::optional<RegionHeap>& heap = of_peak ? report.peak->heap : report.regions;
  const std::string summary = summary_of(finding, commit, profile_of(report.process), heap);
  return {finding.is_shared ? summary_of_shared(finding, summary) : summary,
          finding.match ? finding.match->evidence : "",
          advice_for(finding, commit, heap, report.process), gain_of(finding, report)};
}

}  // namespace pagescope
