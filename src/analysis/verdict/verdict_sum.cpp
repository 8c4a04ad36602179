#include <algorithm>

#include "analysis/compare/row_sums.h"
#include "analysis/verdict/causes.h"
#include "analysis/verdict/thresholds.h"

namespace pagescope {
namespace {

// Which of the pages are shared is not known, so every cause is taken to have its part of them.
void count_once(Finding& found, double own_share) {
  const auto scaled = [&](Bytes bytes) {
    return static_cast<Bytes>(static_cast<double>(bytes) * own_share);
  };
  found.bytes = scaled(found.bytes);
  if (found.saving) found.saving = scaled(*found.saving);
  found.estimated = found.is_shared = true;
}

}  // namespace

void VerdictSum::add(const Verdict& verdict) {
  all_healthy_ &= verdict.cause == Cause::healthy;
  if (verdict.bytes) add_finding(verdict);
  for (const Finding& found : verdict.next) add_finding(found);
}

void VerdictSum::add_finding(const Finding& found) {
  CauseSum& total = by_cause_[found.cause];
  Finding& all = total.finding;
  all.in_heap = found.in_heap && (all.in_heap || !all.bytes);
  all.cause = found.cause;
  all.bytes += found.bytes;
  all.precedence += found.precedence;
  all.estimated |= found.estimated;
  if (found.tasks) all.tasks = all.tasks.value_or(0) + *found.tasks;
  all.saves_heap |= found.saves_heap;
  all.has_idle_stacks |= found.has_idle_stacks;
  // The line, the pattern and the saving are those of the processes with the same thing to fix.
  Remedy& remedy = total.remedies[found.suspects.empty() ? (found.type    ? found.type->name
                                                            : found.owner ? found.owner->name
                                                                          : "")
                                                         : found.suspects.front().path];
  if (found.saving) remedy.saving = remedy.saving.value_or(0) + *found.saving;
  remedy.bytes += found.bytes;
  if (found.bytes > remedy.worst.bytes) remedy.worst = found;
  if (found.type) RowSums::add(total.types, {*found.type});
  if (found.owner) RowSums::add(total.owners, {*found.owner});
  if (found.finalized) RowSums::add(total.finalized, {*found.finalized});
}

Verdict VerdictSum::finish(double own_share) && {
  std::vector<Finding> matter;
  for (auto& [cause, total] : by_cause_) {
    RowSums::finish(total.types);
    RowSums::finish(total.finalized);
    if (!total.finalized.empty()) total.finding.finalized = total.finalized.front();
    RowSums::finish(total.owners);
    if (!total.owners.empty()) total.finding.owner = total.owners.front();
    name_type(total.finding, total.types);
    const Remedy& remedy =
        std::max_element(total.remedies.begin(), total.remedies.end(), [](auto& a, auto& b) {
          return a.second.bytes < b.second.bytes;
        })->second;
    total.finding.suspects = remedy.worst.suspects;
    total.finding.match = remedy.worst.match;
    total.finding.site = remedy.worst.site;
    total.finding.saving = remedy.saving;
    if (own_share < kLeastUnsharedShare) count_once(total.finding, own_share);
    matter.push_back(std::move(total.finding));
  }
  if (matter.empty()) return {finding(all_healthy_ ? Cause::healthy : Cause::unknown, 0), {}};
  sort_largest_first(matter);
  return {matter.front(), {matter.begin() + 1, matter.end()}};
}

}  // namespace pagescope
