#include "analysis/blame/survivors.h"

#include <cmath>

#include "analysis/blame/grouping.h"
#include "analysis/blame/portions.h"

namespace pagescope {
namespace {

constexpr double kDeviations = 4;

struct Estimate {
  // A sample stands for others on pages like its own, so it may outweigh the page that it is on.
  void add(const SampledShare& share, const Page& page) {
    count += share.count;
    bytes += share.bytes;
    if (page.live) pinned += share.count * static_cast<double>(waste_of(page)) / page.live;
    if (page.nonresident_bytes)
      nonresident += share.bytes * static_cast<double>(page.nonresident_bytes) /
                     static_cast<double>(page.live_bytes);
    ++entries;
  }
  void operator+=(const Estimate& other) {
    count += other.count;
    bytes += other.bytes;
    pinned += other.pinned;
    entries += other.entries;
  }

  double count = 0, bytes = 0, pinned = 0, nonresident = 0;
  double entries = 0;  // each has at least one sample
};

using Estimates = std::map<TypeId, std::map<StackId, Estimate>>;

Estimates estimate(const Snapshot& snapshot, const std::vector<bool>* branches) {
  Estimates types;
  for (const Page& page : snapshot.pages) {
    if (!branches)
      for (const SampledShare& share : page.sampled)
        types[share.type][share.stack].add(share, page);
    else
      for (const HeldSample& sample : page.held_samples)
        if ((*branches)[sample.branch]) types[sample.type][sample.stack].add(sample, page);
  }
  return types;
}

std::vector<Usage> exact_totals(const Snapshot& snapshot) {
  std::vector<Usage> types(snapshot.types.names().size());
  for (const Page& page : snapshot.pages) {
    for_each_share(page, [&](const HeldShare& share, Bytes pinned_bytes) {
      Usage& type = types[index_of(share.type)];
      type.live += share.live;
      type.live_bytes += share.live_bytes;
      type.pinned_bytes += pinned_bytes;
    });
  }
  return types;
}

// What the stacks of a type are to add up to.
Usage target_for(const Estimate& sum, const Usage& exact, uint64_t rate) {
  const double margin = 1 + kDeviations / std::sqrt(sum.entries);
  const bool has_older = rate == 1 ? rounded(sum.count) < exact.live
                                   : sum.bytes * margin < static_cast<double>(exact.live_bytes);
  if (!has_older) return exact;
  return {std::min(exact.live, rounded(sum.count)), std::min(exact.live_bytes, rounded(sum.bytes)),
          std::min(exact.pinned_bytes, rounded(sum.pinned))};
}

}  // namespace

SurvivorsByStack survivors_of(const Snapshot& snapshot, const std::vector<bool>* branches) {
  if (!snapshot.samples) return {};
  const std::vector<Usage> exact = exact_totals(snapshot);
  const Estimates all = estimate(snapshot, nullptr);
  Estimates held = branches ? estimate(snapshot, branches) : Estimates();
  SurvivorsByStack survivors;
  for (const auto& [type, stacks] : all) {
    Estimate sum;
    for (const auto& [stack, one] : stacks) sum += one;
    const Usage target = target_for(sum, exact[index_of(type)], snapshot.samples->rate);
    // A sample of an array's data has no count, and a type may have no other samples.
    const auto weight = sum.count > 0 ? &Estimate::count : &Estimate::bytes;
    Portions count(target.live, sum.*weight);
    Portions bytes(target.live_bytes, sum.bytes);
    Portions pinned(target.pinned_bytes, sum.pinned);
    for (const auto& [stack, one] : branches ? held[type] : stacks) {
      Usage& usage = survivors[{type, stack}];
      usage = {count.take(one.*weight), bytes.take(one.bytes), pinned.take(one.pinned)};
      if (one.nonresident > 0)
        usage.nonresident_bytes =
            rounded(one.nonresident / one.bytes * static_cast<double>(usage.live_bytes));
    }
  }
  return survivors;
}

}  // namespace pagescope
