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
    // The variance treats the share as one sample. One that stands only for itself was sure to be
    // taken, and adds none.
    const double miss = share.count >= 1 ? 1 - 1 / static_cast<double>(share.count) : 1;
    count_variance += miss * share.count * share.count;
    bytes_variance += miss * share.bytes * share.bytes;
  }
  void operator+=(const Estimate& other) {
    count += other.count;
    bytes += other.bytes;
    pinned += other.pinned;
    count_variance += other.count_variance;
    bytes_variance += other.bytes_variance;
  }

  double count = 0, bytes = 0, pinned = 0, nonresident = 0;
  double count_variance = 0, bytes_variance = 0;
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

// What the stacks of a type are to add up to. Samples may cover its bytes and not its count, as
// when a few large arrays are sampled among many small ones that are older.
Usage target_for(const Estimate& sum, const Usage& exact, uint64_t rate) {
  const auto covers = [&](double estimate, double variance, uint64_t whole) {
    const double chance = rate == 1 ? 0 : kDeviations * std::sqrt(variance);
    return rounded(estimate + chance) >= whole;
  };
  Usage target = exact;
  if (!covers(sum.count, sum.count_variance, exact.live)) {
    target.live = rounded(sum.count);
    target.pinned_bytes = std::min(exact.pinned_bytes, rounded(sum.pinned));
  }
  if (!covers(sum.bytes, sum.bytes_variance, exact.live_bytes))
    target.live_bytes = rounded(sum.bytes);
  return target;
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
    Portions count(target.live, sum.count);
    Portions bytes(target.live_bytes, sum.bytes);
    Portions pinned(target.pinned_bytes, sum.pinned);
    for (const auto& [stack, one] : branches ? held[type] : stacks) {
      Usage& usage = survivors[{type, stack}];
      usage = {count.take(one.count), bytes.take(one.bytes), pinned.take(one.pinned)};
      if (one.nonresident > 0)
        usage.nonresident_bytes =
            rounded(one.nonresident / one.bytes * static_cast<double>(usage.live_bytes));
    }
  }
  return survivors;
}

}  // namespace pagescope
