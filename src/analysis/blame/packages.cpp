#include "analysis/blame/packages.h"

#include "analysis/blame/sites.h"

namespace pagescope {
namespace {

std::string package_of(const format::Stack& stack, const std::vector<format::Frame>& frames) {
  for (const uint32_t index : stack.frames) {
    if (!frames[index].package.empty()) return frames[index].package;
    if (frames[index].is_user_code) return "(the application)";
  }
  return kUnnamedHolder;
}

}  // namespace

std::vector<PackageUsage> usage_by_package(const Snapshot& snapshot, const Selection& selection) {
  if (!snapshot.samples) return {};
  const Samples& samples = *snapshot.samples;
  struct Sums {
    double live = 0, native = 0, allocated = 0;
  };
  std::vector<Sums> by_stack(samples.stacks.size());
  const auto add = [&](const SampledShare& share, double Sums::*figure) {
    if (selects(selection, share.type)) by_stack[index_of(share.stack)].*figure += share.bytes;
  };
  const std::vector<bool> branches = selected_branches(snapshot, selection);
  for (const Page& page : snapshot.pages) {
    for (const SampledShare& share : page.sampled)
      if (!selection.holder) add(share, &Sums::live);
    for (const HeldSample& sample : page.held_samples)
      if (selection.holder && branches[sample.branch]) add(sample, &Sums::live);
  }
  for (const SampledShare& share : samples.allocated)
    if (!selection.holder) add(share, &Sums::allocated);
  if (snapshot.native && !selection.holder && !selection.type)
    for (const format::NativeSite& site : snapshot.native->sites)
      if (site.stack && (!site.owner ||
                         snapshot.native->owners[site.owner - 1].kind != format::owner_kind::kHeap))
        by_stack[site.stack].native += static_cast<double>(site.bytes);

  std::map<std::string, PackageUsage> packages;
  for (size_t stack = 0; stack < by_stack.size(); ++stack) {
    const auto [live, native, allocated] = by_stack[stack];
    if (live + native + allocated == 0) continue;
    const std::string name = package_of(samples.stacks[stack], samples.frames);
    PackageUsage& row = packages.try_emplace(name, PackageUsage{name}).first->second;
    row.live_bytes += rounded(live);
    row.native_bytes += rounded(native);
    row.allocated_bytes += rounded(allocated);
  }
  std::vector<PackageUsage> rows = values_of(std::move(packages));
  sort_heaviest_first(rows);
  return rows;
}

}  // namespace pagescope
