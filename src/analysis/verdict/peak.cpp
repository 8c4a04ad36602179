#include "analysis/verdict/peak.h"

namespace pagescope {

std::optional<Peak> peak_in(const SnapshotOrigin& origin, const Snapshot& snapshot) {
  const format::Commit& commit = origin.commit;
  Verdict verdict = judge(commit, snapshot, usage_by_type(snapshot), origin.process);
  if (verdict.cause == Cause::healthy) return std::nullopt;
  return Peak{origin.snapshot_index, commit, std::move(verdict), region_heap_of(commit, snapshot)};
}

}  // namespace pagescope
