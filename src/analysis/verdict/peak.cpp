#include "analysis/verdict/peak.h"

#include "analysis/pages/ledger.h"

namespace pagescope {

std::optional<Peak> peak_in(const SnapshotOrigin& origin, const Snapshot& snapshot) {
  const format::Commit& commit = origin.commit;
  Verdict verdict = judge(commit, snapshot, usage_by_type(snapshot), origin.process);
  if (verdict.cause == Cause::healthy) return std::nullopt;
  return Peak{origin.snapshot_index, commit, std::move(verdict), region_heap_of(commit, snapshot)};
}

std::optional<Bytes> rss_beyond(const format::Commit& peak, const format::Commit& later) {
  if (!peak.ledger || !later.ledger) return std::nullopt;
  const auto then = find_amount(peak.ledger->facts, format::fact::kHighestRss);
  const auto since = find_amount(later.ledger->facts, format::fact::kHighestRss);
  if (!then || !since || since->value <= then->value + then->value / 5) return std::nullopt;
  return since->value;
}

}  // namespace pagescope
