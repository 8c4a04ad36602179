// doc/reading-a-report.md states these rules. Change both together.
#include "analysis/verdict/verdict.h"

#include <algorithm>
#include <array>

#include "analysis/compare/row_sums.h"
#include "analysis/pages/ledger.h"
#include "analysis/pages/regions.h"
#include "analysis/pages/totals.h"
#include "analysis/pages/waste.h"

namespace pagescope {
namespace {

namespace fact = format::fact;
namespace owner_kind = format::owner_kind;
namespace part = format::part;
using format::Amount;
using format::Ledger;

constexpr Bytes kLeastCause = Bytes{64} << 20;
constexpr double kLeastShareOfOneCause = 0.10;   // of RSS
constexpr double kLeastShareOfAllCauses = 0.25;  // of RSS
constexpr double kLeastShareOfType = 0.10;       // of its cause
constexpr double kLeastShareOfOwner = 0.25;      // of its cause
constexpr double kLeastShareOfSaving = 0.25;     // of its cause
constexpr double kLeastUnsharedShare = 0.60;     // of summed RSS; libraries alone share less
constexpr double kLeastShareOfEnd = 0.80;        // of the peak; below it, the peak stands out
constexpr double kLeastShareOfLeftovers = 0.25;  // of the garbage, live at the peak

bool reaches(Bytes bytes, double share, Bytes whole) {
  return static_cast<double>(bytes) >= share * static_cast<double>(whole);
}

Finding finding(Cause cause, Bytes bytes, bool estimated = false) {
  Finding result;
  result.cause = cause;
  result.bytes = bytes;
  result.estimated = estimated;
  return result;
}

Finding sum(Cause cause, const std::vector<Amount>& parts, const std::vector<const char*>& keys) {
  Finding total = finding(cause, 0);
  for (const char* key : keys) {
    const Amount amount = find_amount(parts, key).value_or(Amount{});
    total.bytes += amount.value;
    total.estimated |= amount.estimated;
  }
  return total;
}

Finding live_data(const std::vector<Amount>& parts) {
  return sum(Cause::live, parts, {part::kLive, part::kLarge});
}

// Waste that no packing can remove lies behind objects that have whole pages to themselves.
Cause cause_of_waste(const Snapshot& snapshot) {
  Bytes packable = 0;
  Bytes tails = 0;
  for (const Page& page : snapshot.pages)
    (traits_of(page.header).packable ? packable : tails) += waste_of(page);
  return tails > packable ? Cause::humongous : Cause::fragmentation;
}

// The owners outside the collector's heap, by the cause that their memory counts for.
class OwnersByCause {
 public:
  explicit OwnersByCause(const Snapshot& snapshot) {
    std::optional<NativeUsage> native = native_usage_of(snapshot);
    were_sought = native && !native->owners.empty();
    for (OwnerUsage& owner : outside_heap(std::move(native))) {
      const bool is_unexplained = owner.mapping_kind == format::mapping_kind::kAnonymous &&
                                  owner.name.empty() && owner.sites.empty();
      if (were_sought || !is_unexplained) owners_[cause_of(owner)].push_back(std::move(owner));
    }
  }

  Bytes bytes_for(Cause cause) {
    Bytes bytes = 0;
    for (const OwnerUsage& owner : owners_[cause]) bytes += owner.blocks.resident;
    return bytes;
  }

  // An owner that is a cause by itself is set apart, so that many small ones cannot hide it.
  void add_findings(std::vector<Finding>& causes, Finding rest) {
    auto owner = owners_[rest.cause].begin();
    const auto end = owners_[rest.cause].end();
    const bool may_split = rest.cause == Cause::native || rest.cause == Cause::mapped;
    for (; may_split && owner != end && owner->blocks.resident >= kLeastCause; ++owner) {
      Finding own =
          finding(rest.cause, std::min(rest.bytes, owner->blocks.resident), !owner->is_mapping());
      own.owner = *owner;
      rest.bytes -= own.bytes;
      causes.push_back(std::move(own));
    }
    if (owner != end && reaches(owner->blocks.resident, kLeastShareOfOwner, rest.bytes))
      rest.owner = *owner;
    causes.push_back(std::move(rest));
  }

  bool were_sought = false;

 private:
  static Cause cause_of(const OwnerUsage& owner) {
    if (owner.kind == owner_kind::kSymbols) return Cause::native;
    if (owner.is_mapping()) return Cause::mapped;
    if (owner.kind == owner_kind::kDead) return Cause::finalizers;
    if (owner.kind == owner_kind::kGarbage) return Cause::garbage;
    return owner.kind == owner_kind::kCode ? Cause::code : Cause::native;
  }

  std::map<Cause, std::vector<OwnerUsage>> owners_;
};

std::vector<Finding> causes_in(const Ledger& ledger, const Snapshot& snapshot) {
  const std::vector<Amount> parts = known_parts(ledger);
  const auto fact_of = [&](const char* key) -> std::optional<uint64_t> {
    const auto amount = find_amount(ledger.facts, key);
    return amount ? std::optional(amount->value) : std::nullopt;
  };
  OwnersByCause owners(snapshot);
  Finding native = sum(Cause::native, parts, {part::kMallocUsed});
  const auto take_from_malloc = [&](Finding& found, Bytes wanted) {
    const Bytes taken = std::min(wanted, native.bytes);
    native.bytes -= taken;
    found.bytes += taken;
    found.estimated |= taken >= kLeastCause / 10;
  };
  Finding finalizers = finding(Cause::finalizers, 0, true);
  take_from_malloc(finalizers, std::max(fact_of(fact::kFinalizerBytes).value_or(0),
                                        owners.bytes_for(Cause::finalizers)));
  for (const Amount& type : ledger.finalized)
    if (!finalizers.finalized || type.value > finalizers.finalized->value)
      finalizers.finalized = type;
  Finding garbage = sum(Cause::garbage, parts, {part::kGarbage});
  take_from_malloc(garbage, owners.bytes_for(Cause::garbage));
  Finding code = sum(Cause::code, parts, {part::kCode, part::kMetaspace});
  take_from_malloc(code, owners.bytes_for(Cause::code));

  // Once malloc has been looked into, what is left over can only have been mapped.
  Finding mapped = sum(Cause::mapped, parts, {part::kMapped});
  (owners.were_sought ? mapped : native).bytes += sum(Cause::unknown, parts, {part::kOther}).bytes;
  native.bytes += sum(Cause::native, parts, {part::kSymbols}).bytes;
  // The remainder then includes whatever could not be measured, so it proves nothing.
  if (!ledger.unknown.empty()) native.cause = Cause::unknown;

  Finding freed = sum(Cause::malloc, parts, {part::kMallocFree});
  freed.saving = fact_of(fact::kMallocTrimmable);
  Finding stacks = sum(Cause::stacks, parts, {part::kStacks});
  stacks.saving = fact_of(fact::kPooledStacks);
  stacks.tasks = fact_of(fact::kTasks);

  Finding heap = sum(Cause::unknown, parts, {part::kHeap});
  heap.in_heap = true;

  std::vector<Finding> causes{sum(cause_of_waste(snapshot), parts, {part::kWaste}),
                              live_data(parts),
                              garbage,
                              freed,
                              stacks,
                              heap};
  for (const Finding& found : {code, finalizers, native, mapped})
    owners.add_findings(causes, found);
  return causes;
}

std::vector<Finding> causes_on_pages(const Snapshot& snapshot) {
  Finding waste = finding(cause_of_waste(snapshot), 0);
  Finding live = finding(Cause::live, 0);
  Finding garbage = finding(Cause::garbage, 0);
  for (const Page& page : snapshot.pages) {
    waste.bytes += waste_of(page);
    live.bytes += page.live_bytes;
    if (waste_of(page) == 0) garbage.bytes += page.garbage_bytes;
  }
  return {waste, live, garbage};
}

template <class Row>
void rank(std::vector<Row>& usages, Cause cause) {
  std::stable_sort(usages.begin(), usages.end(), [&](const Row& a, const Row& b) {
    return blame_of(a, cause) > blame_of(b, cause);
  });
}

void name_type(Finding& found, const std::vector<TypeUsage>& types) {
  const Cause cause = found.cause;
  const bool dead = cause == Cause::garbage;
  if (!dead && cause != Cause::live && cause != Cause::fragmentation && cause != Cause::humongous)
    return;
  const auto blame = [&](const TypeUsage& type) {
    return dead ? type.garbage_bytes : blame_of(type, cause);
  };
  const auto worst =
      std::max_element(types.begin(), types.end(),
                       [&](const auto& a, const auto& b) { return blame(a) < blame(b); });
  if (worst == types.end() || !reaches(blame(*worst), kLeastShareOfType, found.bytes)) return;

  TypeUsage& type = found.type.emplace(*worst);
  if (dead) {  // they describe the survivors
    type.holders.clear();
    type.sites.clear();
  }
  rank(type.holders, cause);
  rank(type.sites, cause);
  if (cause == Cause::fragmentation) found.saving = type.reclaimable_bytes;
}

void complete(Finding& found, const std::vector<TypeUsage>& types) {
  name_type(found, types);
  if (found.owner && found.owner->kind == owner_kind::kUnreferenced)
    found.saving = found.owner->blocks.resident;
  if (found.saving && !reaches(*found.saving, kLeastShareOfSaving, found.bytes))
    found.saving.reset();
}

void sort_largest_first(std::vector<Finding>& causes) {
  std::stable_sort(causes.begin(), causes.end(), [](const Finding& a, const Finding& b) {
    return a.bytes + a.precedence > b.bytes + b.precedence;
  });
}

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

Verdict weigh(const format::Commit& commit, const Snapshot& snapshot,
              const std::vector<TypeUsage>& types, Bytes least_cause) {
  std::vector<Finding> causes =
      commit.ledger ? causes_in(*commit.ledger, snapshot) : causes_on_pages(snapshot);
  sort_largest_first(causes);
  Bytes whole = rss_of(commit).value_or(total_of(snapshot, PageGroup::pages).bytes +
                                        total_of(snapshot, PageGroup::large).bytes);
  if (commit.ledger)  // profiling must not change the verdict
    whole -= std::min(whole, sum(Cause::unknown, commit.ledger->parts, {part::kProfiler}).bytes);
  const std::optional<RegionHeap> heap = region_heap_of(commit, snapshot);
  std::vector<Finding> matter;
  Bytes explained = 0;
  for (Finding& found : causes) {
    if (heap && found.cause == Cause::humongous) continue;  // only its resident part
    if (found.bytes < least_cause || !reaches(found.bytes, kLeastShareOfOneCause, whole)) break;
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
  for (Finding& found : matter) complete(found, types);
  sort_largest_first(matter);
  return {matter.front(), {matter.begin() + 1, matter.end()}};
}

// A heap with a limit of its own can be filled only by what a collection must keep.
std::optional<Verdict> what_filled(const RegionHeap& heap, const std::vector<TypeUsage>& types) {
  Finding live = finding(Cause::live, 0);
  for (const auto& [kind, totals] : heap.kinds) live.bytes += totals.live_bytes;
  if (!reaches(live.bytes + heap.waste, kLeastShareOfAllCauses, *heap.limit)) return std::nullopt;
  std::vector<Finding> matter{live};
  if (auto tails = humongous_waste(heap)) matter.push_back(std::move(*tails));
  for (Finding& found : matter) complete(found, types);
  sort_largest_first(matter);
  return Verdict{matter.front(), {matter.begin() + 1, matter.end()}};
}

// Which of the pages are shared is not known, so every cause is taken to have its part of them.
void count_once(Finding& found, double own_share) {
  const auto scaled = [&](Bytes bytes) {
    return static_cast<Bytes>(static_cast<double>(bytes) * own_share);
  };
  found.bytes = scaled(found.bytes);
  if (found.saving) found.saving = scaled(*found.saving);
  found.estimated = found.is_shared = true;
}

bool is_well_above(Bytes peak, Bytes end) {
  return peak > end && peak - end >= kLeastCause && !reaches(end, kLeastShareOfEnd, peak);
}

}  // namespace

const char* name_of(Cause cause) {
  constexpr std::array kNames{"healthy",    "unknown", "fragmentation", "humongous",
                              "live",       "garbage", "malloc",        "stacks",
                              "finalizers", "code",    "native",        "mapped"};
  return kNames.at(static_cast<size_t>(cause));
}

Verdict judge(const format::Commit& commit, const Snapshot& snapshot,
              const std::vector<TypeUsage>& types) {
  return weigh(commit, snapshot, types, kLeastCause);
}

Verdict judge_death(const format::Ending& death, const format::Commit& commit,
                    const Snapshot& snapshot, const std::vector<TypeUsage>& types) {
  const std::optional<RegionHeap> heap = region_heap_of(commit, snapshot);
  if (death.kind == format::Ending::kOutOfMemory && heap && heap->limit)
    if (auto verdict = what_filled(*heap, types)) return *std::move(verdict);

  const Bytes limit = death.limit.value_or(0);
  const Bytes least = limit ? std::min(kLeastCause, limit / 10) : kLeastCause;
  Verdict verdict = weigh(commit, snapshot, types, least);
  const bool is_too_early = !reaches(rss_of(commit).value_or(0), kLeastShareOfAllCauses, limit);
  if (verdict.cause == Cause::healthy || is_too_early) return {finding(Cause::unknown, 0), {}};
  return verdict;
}

void VerdictSum::add(const Verdict& verdict) {
  all_healthy_ &= verdict.cause == Cause::healthy;
  if (verdict.bytes) add_finding(verdict);
  for (const Finding& found : verdict.next) add_finding(found);
}

void VerdictSum::add_finding(const Finding& found) {
  CauseSum& total = by_cause_[found.cause];
  Finding& all = total.finding;
  all.cause = found.cause;
  all.bytes += found.bytes;
  all.precedence += found.precedence;
  all.estimated |= found.estimated;
  if (found.tasks) all.tasks = all.tasks.value_or(0) + *found.tasks;
  // For fragmentation, the saving is that of the type to be named.
  if (found.saving && !found.type && !found.owner)
    all.saving = all.saving.value_or(0) + *found.saving;
  if (found.type) RowSums::add(total.types, {*found.type});
  if (found.owner) RowSums::add(total.owners, {*found.owner});
  if (found.finalized) RowSums::add(total.finalized, {*found.finalized});
}

Verdict VerdictSum::finish(double own_share) && {
  std::vector<Finding> matter;
  for (auto& [cause, total] : by_cause_) {
    RowSums::finish(total.types);
    RowSums::finish(total.finalized);
    if (!total.finalized.empty()) total.finding.finalized = total.finalized.front();
    RowSums::finish(total.owners);
    if (!total.owners.empty()) total.finding.owner = total.owners.front();
    complete(total.finding, total.types);
    if (own_share < kLeastUnsharedShare) count_once(total.finding, own_share);
    matter.push_back(std::move(total.finding));
  }
  if (matter.empty()) return {finding(all_healthy_ ? Cause::healthy : Cause::unknown, 0), {}};
  sort_largest_first(matter);
  return {matter.front(), {matter.begin() + 1, matter.end()}};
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

}  // namespace pagescope
