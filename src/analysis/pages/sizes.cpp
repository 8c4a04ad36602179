#include "analysis/pages/sizes.h"

#include <utility>

#include "analysis/blame/grouping.h"

namespace pagescope {
namespace {

using Kind = SizeUsage::Kind;

std::pair<Kind, Bytes> size_of(const Page& page, const HeldShare& /*share*/) {
  const PageTraits& traits = traits_of(page.header);
  if (traits.group != PageGroup::large)
    return {page.header.slot_size ? Kind::slot : Kind::unslotted, page.header.slot_size};
  Bytes bound = 1;
  while (bound < page.header.length) bound *= 2;
  return {traits.counts_objects ? Kind::big_object : Kind::array_data, bound};
}

}  // namespace

std::vector<SizeUsage> usage_by_size(const Snapshot& snapshot, const Selection& selection) {
  std::vector<SizeUsage> sizes;
  for (const auto& [key, usage] : usage_by(snapshot, selection, size_of))
    sizes.push_back({usage, key.first, key.second});
  return sizes;
}

}  // namespace pagescope
