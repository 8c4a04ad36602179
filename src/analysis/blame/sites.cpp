#include "analysis/blame/sites.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "analysis/blame/grouping.h"
#include "analysis/blame/survivors.h"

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

using SiteAndType = std::pair<size_t, TypeId>;

std::map<SiteAndType, Usage> survivors_by_site(const Snapshot& snapshot, const SiteTable& sites,
                                               const std::vector<bool>* branches = nullptr) {
  std::map<SiteAndType, Usage> sums;
  for (const auto& [key, usage] : survivors_of(snapshot, branches))
    add_to(sums[{sites.number_of(key.second), key.first}], usage);
  return sums;
}

std::vector<LineUsage> lines_of(const Snapshot& snapshot, std::optional<TypeId> only,
                                const std::vector<bool>* branches) {
  if (!snapshot.samples) return {};
  const SiteTable sites(*snapshot.samples);
  std::map<size_t, LineUsage> lines;
  for (const auto& [key, usage] : survivors_by_site(snapshot, sites, branches)) {
    const auto [site, type] = key;
    if (only && type != *only) continue;
    LineUsage& line =
        lines.try_emplace(site, LineUsage{{{}, sites[site], snapshot.samples->rate}, {}})
            .first->second;
    add_to(line, usage);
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
  for (const auto& [key, usage] : survivors_by_site(snapshot, sites))
    types[index_of(key.second)].push_back({usage, sites[key.first], snapshot.samples->rate});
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
  std::map<SiteAndType, SampledShare> by_line;
  for (const SampledShare& share : snapshot.samples->allocated) {
    if (!selects(selection, share.type)) continue;
    SampledShare& sum = by_line[{sites.number_of(share.stack), share.type}];
    sum.count += share.count;
    sum.bytes += share.bytes;
  }

  Allocations all;
  std::map<TypeId, Allocated> by_type;
  for (const auto& [key, sum] : by_line) {
    const Usage usage{rounded(sum.count), rounded(sum.bytes)};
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
