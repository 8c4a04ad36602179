// doc/reading-a-report.md states these rules. Change both together.
#include "analysis/verdict/causes.h"

#include <algorithm>

#include "analysis/pages/ledger.h"
#include "analysis/pages/waste.h"
#include "analysis/verdict/thresholds.h"

namespace pagescope {
namespace {

namespace fact = format::fact;
namespace owner_kind = format::owner_kind;
namespace part = format::part;
using format::Amount;
using format::Ledger;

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

// Free memory that no trim can return is the fault of the blocks that lie between its holes.
void charge_holes(Finding& found, const Finding& freed) {
  if (found.cause != Cause::native || !found.owner || found.owner->is_mapping()) return;
  const Bytes stuck = freed.bytes - std::min(freed.bytes, freed.saving.value_or(0));
  const Bytes holes = std::min(stuck, found.owner->blocks.pinned);
  if (holes < freed.bytes / 2 || !reaches(holes, kLeastShareOfSaving, found.bytes)) return;
  found.precedence = holes;
  found.saving = std::min(found.bytes, found.owner->blocks.resident) + holes;
}

template <class Row>
void rank(std::vector<Row>& usages, Cause cause) {
  std::stable_sort(usages.begin(), usages.end(), [&](const Row& a, const Row& b) {
    return blame_of(a, cause) > blame_of(b, cause);
  });
}

}  // namespace

Finding finding(Cause cause, Bytes bytes, bool estimated) {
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

std::vector<Finding> causes_in(const Ledger& ledger, const Snapshot& snapshot) {
  const std::vector<Amount> parts = known_parts(ledger);
  const auto fact_of = [&](const char* key) -> std::optional<uint64_t> {
    const auto amount = find_amount(ledger.facts, key);
    return amount ? std::optional(amount->value) : std::nullopt;
  };
  OwnersByCause owners(snapshot);
  Finding native = sum(Cause::native, parts, {part::kMallocUsed, part::kMalloc});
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
  for (Finding& found : causes) charge_holes(found, freed);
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

void sort_largest_first(std::vector<Finding>& causes) {
  std::stable_sort(causes.begin(), causes.end(), [](const Finding& a, const Finding& b) {
    return a.bytes + a.precedence > b.bytes + b.precedence;
  });
}

}  // namespace pagescope
