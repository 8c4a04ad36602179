// doc/reading-a-report.md states these rules. Change both together.
#include "analysis/verdict/verdict.h"

#include <algorithm>
#include <array>

#include "analysis/pages/ledger.h"
#include "analysis/pages/regions.h"
#include "analysis/pages/totals.h"
#include "analysis/verdict/causes.h"
#include "analysis/verdict/diagnosis.h"
#include "analysis/verdict/gathering.h"
#include "analysis/verdict/thresholds.h"

namespace pagescope {
namespace {

namespace part = format::part;
using format::Amount;
using format::Ledger;

void complete(Finding& found, const std::vector<TypeUsage>& types) {
  name_type(found, types);
  if (found.saving && !reaches(*found.saving, kLeastShareOfSaving, found.bytes))
    found.saving.reset();
  found.has_idle_stacks = found.cause == Cause::stacks && found.saving;
}

struct Subject {
  const format::Process& process;
  const format::Commit& commit;
  const std::vector<TypeUsage>& types;
  const HolderTree tree;
  const std::optional<RegionHeap> heap = region_heap_of(commit, tree.snapshot);
};

// Humongous waste is seldom resident, so it is set against the heap and not against RSS.
std::optional<Finding> humongous_waste(const RegionHeap& heap) {
  const bool is_large = heap.waste >= kLeastCause ||
                        (heap.limit && reaches(heap.waste, kLeastShareOfOneCause, *heap.limit));
  if (!heap.waste || !is_large || !reaches(heap.waste, kLeastShareOfOneCause, heap.used))
    return std::nullopt;
  Finding found = finding(Cause::humongous, heap.waste);
  // An object's waste is always less than the object, so by bytes alone it could never lead. At a
  // quarter of the heap, its regions are over half of it: it then stands for the whole heap.
  if (reaches(heap.waste, kLeastShareOfAllCauses, heap.used))
    found.precedence = heap.used - heap.waste;
  return found;
}

// A heap of regions that is mostly unused is one cause, whether that room is free or is garbage.
void add_free_heap(std::vector<Finding>& causes, const Ledger& ledger) {
  const std::vector<Amount> parts = known_parts(ledger);
  const Bytes free = sum(Cause::free_heap, parts, {part::kFreePages}).bytes;
  const Bytes garbage = sum(Cause::garbage, parts, {part::kGarbage}).bytes;
  if (free > garbage && free > live_data(parts).bytes)
    causes.push_back(finding(Cause::free_heap, free));
}

// Room that the next collection will reuse matters less than a mistake that is known.
void rank_known_mistakes(std::vector<Finding>& matter, const RegionHeap& heap) {
  Bytes reusable = 0;
  for (const Finding& found : matter)
    if (found.cause == Cause::free_heap ||
        (found.cause == Cause::garbage && young_garbage_of(heap) * 2 > garbage_of(heap)))
      reusable = std::max(reusable, found.bytes);
  for (Finding& found : matter)
    if (found.match && !found.suspects.empty()) found.precedence += reusable;
}

Verdict verdict_of(std::vector<Finding> matter, const Subject& subject) {
  for (Finding& found : matter) {
    complete(found, subject.types);
    diagnose(found, subject.process, subject.commit, subject.tree);
    const bool is_of_objects = found.cause == Cause::live || found.cause == Cause::humongous ||
                               (found.cause == Cause::garbage && !found.match);
    found.saves_heap =
        is_of_objects && (subject.heap || (subject.commit.heaps.size() == 1 &&
                                           subject.commit.heaps.front().moves_objects));
  }
  if (subject.heap) rank_known_mistakes(matter, *subject.heap);
  sort_largest_first(matter);
  return {matter.front(), {matter.begin() + 1, matter.end()}};
}

Verdict weigh(const Subject& subject, Bytes least_cause) {
  const format::Commit& commit = subject.commit;
  const Snapshot& snapshot = subject.tree.snapshot;
  const std::optional<RegionHeap>& heap = subject.heap;
  std::vector<Finding> causes =
      commit.ledger ? causes_in(*commit.ledger, snapshot) : causes_on_pages(snapshot);
  if (heap && commit.ledger) add_free_heap(causes, *commit.ledger);
  gather_symbols(causes, subject.tree, subject.types);
  gather_generated_code(causes, subject.process, subject.tree, subject.types);
  sort_largest_first(causes);
  Bytes whole = rss_of(commit).value_or(total_of(snapshot, PageGroup::pages).bytes +
                                        total_of(snapshot, PageGroup::large).bytes);
  if (commit.ledger)  // profiling must not change the verdict
    whole -= std::min(whole, sum(Cause::unknown, commit.ledger->parts, {part::kProfiler}).bytes);
  std::vector<Finding> matter;
  Bytes explained = 0;
  for (Finding& found : causes) {
    if (heap && found.cause == Cause::humongous) continue;  // only its resident part
    if (found.bytes < least_cause || !reaches(found.bytes, kLeastShareOfOneCause, whole)) continue;
    explained += found.bytes;
    matter.push_back(std::move(found));
  }
  if (auto tails = heap ? humongous_waste(*heap) : std::nullopt) {
    explained += tails->bytes;
    if (tails->precedence) whole = 0;  // it needs no share of RSS
    matter.push_back(std::move(*tails));
  }
  if (matter.empty() || !reaches(explained, kLeastShareOfAllCauses, whole))
    return {finding(commit.ledger ? Cause::healthy : Cause::unknown, 0), {}};
  return verdict_of(std::move(matter), subject);
}

// A heap with a limit of its own can be filled only by what a collection must keep.
std::optional<Verdict> what_filled(const RegionHeap& heap, const Subject& subject) {
  Finding live = finding(Cause::live, 0);
  for (const auto& [kind, totals] : heap.kinds) live.bytes += totals.live_bytes;
  if (!reaches(live.bytes + heap.waste, kLeastShareOfAllCauses, *heap.limit)) return std::nullopt;
  std::vector<Finding> matter{live};
  if (auto tails = humongous_waste(heap)) matter.push_back(std::move(*tails));
  return verdict_of(std::move(matter), subject);
}

bool is_well_above(Bytes peak, Bytes end) {
  return peak > end && peak - end >= kLeastCause && !reaches(end, kLeastShareOfEnd, peak);
}

}  // namespace

const char* name_of(Cause cause) {
  constexpr std::array kNames{"healthy", "unknown", "fragmentation", "humongous",  "live",
                              "garbage", "malloc",  "stacks",        "finalizers", "code",
                              "native",  "mapped",  "free_heap"};
  return kNames.at(static_cast<size_t>(cause));
}

Verdict judge(const format::Commit& commit, const Snapshot& snapshot,
              const std::vector<TypeUsage>& types, const format::Process& process) {
  return weigh({process, commit, types, HolderTree(snapshot)}, kLeastCause);
}

Verdict judge_death(const format::Ending& death, const format::Commit& commit,
                    const Snapshot& snapshot, const std::vector<TypeUsage>& types,
                    const format::Process& process) {
  const Subject subject{process, commit, types, HolderTree(snapshot)};
  const std::optional<RegionHeap>& heap = subject.heap;
  if (death.kind == format::Ending::kOutOfMemory && heap && heap->limit)
    if (auto verdict = what_filled(*heap, subject)) return *std::move(verdict);

  const Bytes limit = death.limit.value_or(0);
  const Bytes least = limit ? std::min(kLeastCause, limit / 10) : kLeastCause;
  Verdict verdict = weigh(subject, least);
  const bool is_too_early = !reaches(rss_of(commit).value_or(0), kLeastShareOfAllCauses, limit);
  if (verdict.cause == Cause::healthy || is_too_early) return {finding(Cause::unknown, 0), {}};
  return verdict;
}

bool stands_out(const format::Commit& peak, const format::Commit& end) {
  const auto peak_rss = rss_of(peak);
  const auto end_rss = rss_of(end);
  if (peak_rss && end_rss && is_well_above(*peak_rss, *end_rss)) return true;
  if (!peak.ledger || !end.ledger) return false;
  const auto in_use = [](const Ledger& ledger) {
    return sum(Cause::native, ledger.parts, {part::kMallocUsed}).bytes;
  };
  return is_well_above(live_data(peak.ledger->parts).bytes, live_data(end.ledger->parts).bytes) ||
         is_well_above(in_use(*peak.ledger), in_use(*end.ledger));
}

bool is_left_from(const Verdict& peak, const Verdict& end) {
  return end.cause == Cause::garbage && peak.cause == Cause::live &&
         reaches(peak.bytes, kLeastShareOfLeftovers, end.bytes);
}

// The peak's snapshot is from its last collection, and the program may have gone on to make more.
void blame_leftovers(Verdict& peak, Verdict& end, double later_growth) {
  if (peak.saving && peak.type && end.type && peak.type->name == end.type->name) {
    const double most = static_cast<double>(*peak.saving) * 1.5 * later_growth;
    const double shown = std::min(static_cast<double>(end.type->garbage_bytes), most);
    peak.saving = std::max(*peak.saving, static_cast<Bytes>(shown));
  }
  end.suspects = peak.suspects;
  end.match = peak.match;
  end.site = peak.site;
  end.saving = peak.saving;
}

}  // namespace pagescope
