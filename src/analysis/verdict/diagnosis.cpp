// doc/reading-a-report.md states these rules. Change both together.
#include "analysis/verdict/diagnosis.h"

#include "analysis/blame/sites.h"
#include "analysis/compare/row_sums.h"
#include "analysis/holders/piles.h"
#include "analysis/verdict/pattern.h"

namespace pagescope {
namespace {

constexpr Bytes kPartsOfCause = 10;  // a suspect has at least a tenth of its cause
constexpr size_t kMostSuspects = 4;

// Empty if the cause is not one that holders answer for.
Weigh weight_for(const Finding& finding, const Snapshot& snapshot) {
  if (finding.cause == Cause::live)
    return [](const BranchShare& share) {
      return resident_bytes_of(share) - std::min(resident_bytes_of(share), share.native_bytes);
    };
  if (!finding.owner || (finding.owner->kind != format::owner_kind::kObject &&
                         finding.owner->kind != format::owner_kind::kCode))
    return nullptr;
  return [&](const BranchShare& share) {
    return snapshot.types.names()[index_of(share.type)] == finding.owner->name ? share.native_bytes
                                                                               : 0;
  };
}

// Classes are outside the heap, so their loaders answer for them however little those hold.
std::vector<Pile> piles_of_loaders(const HolderTree& tree, Bytes classes) {
  std::vector<Pile> piles = piles_in(
      tree, [](const BranchShare& share) { return share.bytes; },
      classes / kPartsOfCause / kPartsOfCause);
  const auto lacks_loaders = [&](const Pile& pile) {
    bool has_any = false;
    tree.for_each_within(pile.node, [&](auto id) { has_any |= has_spare_loaders(tree[id]); });
    return !has_any;
  };
  piles.erase(std::remove_if(piles.begin(), piles.end(), lacks_loaders), piles.end());
  return piles;
}

std::vector<Pile> piles_for(const Finding& finding, const HolderTree& tree) {
  const bool has_holders = finding.owner && finding.owner->main_holder();
  if (finding.cause == Cause::code && !has_holders) return piles_of_loaders(tree, finding.bytes);
  if (finding.cause == Cause::live && finding.is_gathered) return {};
  const Weigh weigh = weight_for(finding, tree.snapshot);
  const Bytes whole = finding.owner ? finding.owner->blocks.resident : finding.bytes;
  return weigh ? piles_in(tree, weigh, whole / kPartsOfCause) : std::vector<Pile>();
}

Suspect suspect_at(const HolderTree& tree, const Pile& pile) {
  const HolderTree::Node& node = tree[pile.node];
  const BranchShare most = tree.types_within(pile.node).front();
  Suspect suspect{tree.path_of(pile.node), 0, tree.snapshot.types.names()[index_of(most.type)],
                  most.objects, resident_bytes_of(node.all)};
  for (HolderTree::Id at = pile.node; at != HolderTree::kTop; at = tree[at].parent) {
    if (!suspect.members && tree[at].members > 1) suspect.members = tree[at].members;
    suspect.is_local |= tree[at].label.rfind(", local ", 0) == 0 &&
                        (tree[at].parent == tree.root_of(at) || tree[tree[at].parent].members);
  }
  if (node.all.shared_bytes >= node.all.bytes / kPartsOfCause) {
    suspect.shared_bytes = std::min(suspect.bytes, node.all.shared_bytes);
    suspect.shared_with = tree.sharers_of(pile.node);
  }
  suspect.site = site_within(tree, pile.node);
  return suspect;
}

// Of one type, or of all. A line that made too little to explain the finding is not named.
std::optional<Site> line_with_most_dead(const Snapshot& snapshot, const Finding& finding) {
  const std::optional<TypeId> type = finding.type ? std::optional(finding.type->id) : std::nullopt;
  std::map<std::string, std::pair<Site, int64_t>> dead;
  const auto add = [&](const Site& site, int64_t bytes) {
    dead.try_emplace(describe(site), site, 0).first->second.second += bytes;
  };
  for (const Allocated& row : allocations_of(snapshot, {type, {}}).by_line)
    add(row.site, static_cast<int64_t>(row.bytes));
  for (const LineUsage& line : usage_by_site(snapshot, {type, {}}))
    add(line, -static_cast<int64_t>(line.live_bytes));
  const auto most = std::max_element(dead.begin(), dead.end(), [](const auto& a, const auto& b) {
    return a.second.second < b.second.second;
  });
  if (most == dead.end() ||
      most->second.second <= static_cast<int64_t>(finding.bytes / kPartsOfCause))
    return std::nullopt;
  return most->second.first;
}

std::optional<Site> line_of_most_tasks(const HolderTree& tree) {
  const HolderTree::Node* most = nullptr;
  tree.for_each_within(HolderTree::kTop, [&](HolderTree::Id id) {
    const HolderTree::Node& node = tree[id];
    const bool has_stacks =
        node.kind == format::branch_kind::kThreads || node.kind == format::branch_kind::kBlocked;
    if (has_stacks && node.site && (!most || node.members > most->members)) most = &node;
  });
  return most ? most->site : std::nullopt;
}

std::optional<Site> site_for(const Finding& finding, const HolderTree& tree) {
  if (finding.owner && !finding.owner->sites.empty()) return finding.owner->sites.front();
  if (!finding.suspects.empty()) return finding.suspects.front().site;
  if (finding.type && !finding.type->sites.empty()) return finding.type->sites.front();
  if (finding.cause == Cause::stacks) return line_of_most_tasks(tree);
  const bool was_churned = finding.cause == Cause::garbage || finding.cause == Cause::malloc ||
                           finding.cause == Cause::free_heap;
  return was_churned ? line_with_most_dead(tree.snapshot, finding) : std::nullopt;
}

// For a finding whose saving is not already known from the pages or from malloc.
std::optional<Bytes> usual_saving(const Finding& finding) {
  if (finding.owner && finding.owner->kind != format::owner_kind::kUnknown)
    return std::min(finding.bytes, finding.owner->blocks.resident);
  if (!finding.suspects.empty()) return finding.suspects.front().bytes;
  switch (finding.cause) {
    case Cause::humongous:
      return finding.type ? finding.type->pinned_bytes : finding.bytes;
    case Cause::live:
      return finding.type ? std::optional(resident_bytes_of(*finding.type)) : std::nullopt;
    case Cause::garbage:
    case Cause::finalizers:
    case Cause::stacks:
      return finding.bytes;
    default:
      return std::nullopt;
  }
}

}  // namespace

void diagnose(Finding& finding, const format::Process& process, const format::Commit& commit,
              const HolderTree& tree) {
  for (const Pile& pile : piles_for(finding, tree)) {
    if (finding.suspects.size() == kMostSuspects) break;
    Suspect suspect = suspect_at(tree, pile);
    if (finding.owner && !finding.owner->sites.empty()) suspect.site = finding.owner->sites.front();
    suspect.match = match_pattern({process, commit, tree, finding, pile.node});
    if (suspect.match && suspect.match->site) suspect.site = suspect.match->site;
    finding.suspects.push_back(std::move(suspect));
  }
  finding.match = finding.suspects.empty() ? match_pattern({process, commit, tree, finding})
                                           : finding.suspects.front().match;
  finding.site =
      finding.match && finding.match->site ? finding.match->site : site_for(finding, tree);
  if (finding.match)
    finding.saving = finding.match->saving;
  else if (!finding.saving)
    finding.saving = usual_saving(finding);
}

void find_line_of_handles(Verdict& verdict, std::vector<Allocated> finalizable) {
  RowSums::finish(finalizable);
  const auto find_for = [&](Finding& finding) {
    const Allocated* most = nullptr;
    for (const Allocated& row : finalizable)
      if (finding.match && row.type == finding.match->site_of_type && row.site.is_user_code &&
          (!most || row.count > most->count))
        most = &row;
    if (most) finding.site = most->site;
    if (most && !finding.suspects.empty()) finding.suspects.front().site = most->site;
  };
  find_for(verdict);
  std::for_each(verdict.next.begin(), verdict.next.end(), find_for);
}

}  // namespace pagescope
