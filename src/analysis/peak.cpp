#include "analysis/peak.h"

namespace pagescope {

std::optional<Peak> peak_before(const Capture& capture, size_t reported) {
  const std::vector<SnapshotEntry>& entries = capture.snapshots();
  for (size_t index = reported + 1; index-- > 0;) {
    const format::Commit& commit = entries[index].commit;
    if (entries[index].damage || commit.trigger != "peak") continue;
    if (!stands_out(commit, entries[reported].commit)) break;
    const Snapshot snapshot = capture.load(index);
    Verdict verdict = judge(commit, snapshot, usage_by_type(snapshot));
    if (verdict.cause == Cause::healthy) break;
    return Peak{index, commit, std::move(verdict), region_heap_of(commit, snapshot)};
  }
  return std::nullopt;
}

}  // namespace pagescope
