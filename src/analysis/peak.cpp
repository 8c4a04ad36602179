#include "analysis/peak.h"

namespace pagescope {

std::optional<Peak> peak_before(const Capture& capture, size_t reported) {
  const std::optional<size_t> index = capture.last_peak_up_to(reported);
  if (!index) return std::nullopt;
  const format::Commit& commit = capture.snapshot(*index).commit;
  if (!stands_out(commit, capture.snapshot(reported).commit)) return std::nullopt;
  const Snapshot snapshot = capture.load(*index);
  Verdict verdict = judge(commit, snapshot, usage_by_type(snapshot));
  if (verdict.cause == Cause::healthy) return std::nullopt;
  return Peak{*index, commit, std::move(verdict), region_heap_of(commit, snapshot)};
}

}  // namespace pagescope
