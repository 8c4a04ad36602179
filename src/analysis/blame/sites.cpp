#include "analysis/blame/sites.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "analysis/pages/waste.h"

namespace pagescope {
namespace {

// Numbers the distinct sites of all stacks.
class SiteTable {
 public:
  explicit SiteTable(const Samples& samples) {
    std::map<std::tuple<std::string, uint32_t, std::string, bool>, size_t> known;
    for (const format::Stack& stack : samples.stacks) {
      const Site site = site_of(stack, samples.frames);
      const auto [entry, is_new] = known.try_emplace(
          {site.file, site.line, site.function, site.is_user_code}, sites_.size());
      if (is_new) sites_.push_back(site);
      by_stack_.push_back(entry->second);
    }
  }

  size_t number_of(StackId stack) const { return by_stack_[index_of(stack)]; }
  const Site& operator[](size_t number) const { return sites_[number]; }

 private:
  std::vector<Site> sites_;
  std::vector<size_t> by_stack_;
};

class Sums {
 public:
  void add(const SampledShare& share) {
    count_ += share.count;
    bytes_ += share.bytes;
  }
  void add_survivor(const SampledShare& share, const Page& page) {
    add(share);
    pinned_ += share.count * static_cast<double>(waste_of(page)) / page.live;
    if (page.nonresident_bytes)
      nonresident_ += share.bytes * static_cast<double>(page.nonresident_bytes) /
                      static_cast<double>(page.live_bytes);
  }
  Usage usage() const {
    Usage usage{rounded(count_), rounded(bytes_), rounded(std::min(pinned_, 0x1p62))};
    usage.nonresident_bytes = rounded(nonresident_);
    return usage;
  }

 private:
  double count_ = 0;
  double bytes_ = 0;
  double pinned_ = 0;
  double nonresident_ = 0;
};

using SiteAndType = std::pair<size_t, TypeId>;

// A sample stands for others on pages like its own, so it may outweigh the page that it is on.
// With `branches`, only those that are held at one of them.
std::map<SiteAndType, Sums> survivors_of(const Snapshot& snapshot, const SiteTable& sites,
                                         const std::vector<bool>* branches = nullptr) {
  std::map<SiteAndType, Sums> sums;
  for (const Page& page : snapshot.pages) {
    const auto add = [&](const SampledShare& share) {
      sums[{sites.number_of(share.stack), share.type}].add_survivor(share, page);
    };
    if (!branches) std::for_each(page.sampled.begin(), page.sampled.end(), add);
    for (const HeldSample& sample : page.held_samples)
      if (branches && (*branches)[sample.branch]) add(sample);
  }
  return sums;
}

std::vector<LineUsage> lines_of(const Snapshot& snapshot, std::optional<TypeId> only,
                                const std::vector<bool>* branches) {
  if (!snapshot.samples) return {};
  const SiteTable sites(*snapshot.samples);
  std::map<size_t, LineUsage> lines;
  for (const auto& [key, sums] : survivors_of(snapshot, sites, branches)) {
    const auto [site, type] = key;
    if (only && type != *only) continue;
    LineUsage& line =
        lines.try_emplace(site, LineUsage{{{}, sites[site], snapshot.samples->rate}, {}})
            .first->second;
    const Usage usage = sums.usage();
    line.live += usage.live;
    line.live_bytes += usage.live_bytes;
    line.pinned_bytes += usage.pinned_bytes;
    line.nonresident_bytes += usage.nonresident_bytes;
    line.types.push_back({usage, snapshot.types.names()[index_of(type)]});
  }
  std::vector<LineUsage> rows = values_of(std::move(lines));
  for (LineUsage& line : rows) sort_heaviest_first(line.types);
  sort_heaviest_first(rows);
  return rows;
}

void sort_largest_first(std::vector<Allocated>& rows) {
  std::stable_sort(rows.begin(), rows.end(),
                   [](const Allocated& a, const Allocated& b) { return a.bytes > b.bytes; });
}

}  // namespace

Site site_of(const format::Stack& stack, const std::vector<format::Frame>& frames) {
  if (stack.frames.empty()) return {};
  const auto rank = [&](uint32_t frame) {
    return frames[frame].is_user_code ? 1 + frames[frame].package.empty() : 0;
  };
  return site_at(
      frames[*std::max_element(stack.frames.begin(), stack.frames.end(),
                               [&](uint32_t a, uint32_t b) { return rank(a) < rank(b); })]);
}

std::vector<LineUsage> usage_by_site(const Snapshot& snapshot, const Selection& selection) {
  const std::vector<bool> branches = selected_branches(snapshot, selection);
  return lines_of(snapshot, selection.type, selection.holder ? &branches : nullptr);
}

std::vector<LineUsage> usage_by_site_at(const Snapshot& snapshot,
                                        const std::vector<bool>& branches) {
  return lines_of(snapshot, std::nullopt, &branches);
}

std::vector<std::vector<SiteUsage>> sites_by_type(const Snapshot& snapshot) {
  std::vector<std::vector<SiteUsage>> types(snapshot.types.names().size());
  if (!snapshot.samples) return types;
  const SiteTable sites(*snapshot.samples);
  for (const auto& [key, sums] : survivors_of(snapshot, sites))
    types[index_of(key.second)].push_back({sums.usage(), sites[key.first], snapshot.samples->rate});
  for (std::vector<SiteUsage>& rows : types) sort_heaviest_first(rows);
  return types;
}

std::vector<Allocated> finalizable_of(const Snapshot& snapshot) {
  std::vector<Allocated> rows;
  if (!snapshot.samples) return rows;
  const Samples& samples = *snapshot.samples;
  for (const SampledShare& share : samples.finalizable)
    rows.push_back({snapshot.types.names()[index_of(share.type)],
                    site_of(samples.stacks[index_of(share.stack)], samples.frames),
                    rounded(share.count)});
  return rows;
}

Allocations allocations_of(const Snapshot& snapshot, const Selection& selection) {
  if (!snapshot.samples) return {};
  const SiteTable sites(*snapshot.samples);
  std::map<SiteAndType, Sums> by_line;
  for (const SampledShare& share : snapshot.samples->allocated)
    if (selects(selection, share.type))
      by_line[{sites.number_of(share.stack), share.type}].add(share);

  Allocations all;
  std::map<TypeId, Allocated> by_type;
  for (const auto& [key, sums] : by_line) {
    const Usage usage = sums.usage();
    Allocated& type = by_type[key.second];
    type.type = snapshot.types.names()[index_of(key.second)];
    type.count += usage.live;
    type.bytes += usage.live_bytes;
    all.count += usage.live;
    all.bytes += usage.live_bytes;
    all.by_line.push_back({type.type, sites[key.first], usage.live, usage.live_bytes});
  }
  all.by_type = values_of(std::move(by_type));
  sort_largest_first(all.by_type);
  sort_largest_first(all.by_line);
  return all;
}

}  // namespace pagescope
