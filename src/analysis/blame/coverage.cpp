#include "analysis/blame/coverage.h"

namespace pagescope {
namespace {

template <class Row>
void add(Usage& total, const Row& row) {
  total.live += row.live;
  total.live_bytes += row.live_bytes;
  total.pinned_bytes += row.pinned_bytes;
}

}  // namespace

Coverage coverage_of(const Snapshot& snapshot, const std::vector<TypeUsage>& types) {
  Coverage coverage;
  Usage unnamed;
  for (const TypeUsage& type : types) {
    add(coverage.all, type);
    for (const HolderUsage& holder : type.holders)
      if (!holder.named) add(unnamed, holder);
  }
  if (!snapshot.holders.empty()) coverage.without_holder = unnamed;
  coverage.has_sites = snapshot.samples.has_value();
  return coverage;
}

}  // namespace pagescope
