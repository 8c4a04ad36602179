#include "analysis/blame/holders.h"

#include <map>
#include <set>
#include <utility>

#include "analysis/blame/grouping.h"

namespace pagescope {
namespace {

HolderUsage holder_usage(const Snapshot& snapshot, HolderId id, const Usage& usage) {
  const format::Holder& holder = snapshot.holders[index_of(id)];
  return {usage, holder.root, holder.path, id != HolderId::unnamed};
}

// For each holder, the first that has the same root.
std::vector<HolderId> first_of_each_root(const Snapshot& snapshot) {
  std::map<std::string, HolderId> first;
  std::vector<HolderId> ids;
  ids.reserve(snapshot.holders.size());
  for (const format::Holder& holder : snapshot.holders)
    ids.push_back(first.try_emplace(holder.root, static_cast<HolderId>(ids.size())).first->second);
  return ids;
}

std::vector<Bytes> native_bytes_by_holder(const Snapshot& snapshot, const Selection& selection) {
  std::vector<Bytes> bytes(snapshot.holders.size());
  if (!snapshot.native) return bytes;
  for (const NativeShare& share : snapshot.native->held)
    if (selects(selection, snapshot.native->owner_types[share.owner]))
      bytes[index_of(share.holder)] += share.bytes;
  return bytes;
}

void add_retained(std::map<HolderId, RootUsage>& roots, const Snapshot& snapshot,
                  const std::vector<HolderId>& root_of) {
  std::vector<const Branch*> tops(snapshot.branches.size());
  std::set<HolderId> inexact;
  for (size_t number = 1; number < tops.size(); ++number) {
    const Branch& branch = snapshot.branches[number];
    const Branch* top = tops[number] = branch.parent ? tops[branch.parent] : &branch;
    const auto root = roots.find(root_of[index_of(branch.holder)]);
    if (branch.holder == HolderId::unnamed || root == roots.end()) continue;
    RootUsage& usage = root->second;
    if (top->label != usage.root) usage.group = top->label;
    if (!top->is_exact || top->members > 1) inexact.insert(root->first);
    for (const BranchShare& share : branch.shares) {
      usage.retained_bytes = usage.retained_bytes.value_or(0) + share.bytes - share.shared_bytes;
      usage.shared_bytes += share.shared_bytes;
    }
  }
  for (const HolderId id : inexact) roots[id].retained_bytes.reset();
}

}  // namespace

std::vector<RootUsage> usage_by_root(const Snapshot& snapshot, const Selection& selection) {
  if (snapshot.holders.empty()) return {};
  const std::vector<HolderId> root_of = first_of_each_root(snapshot);
  const auto by_path = [](const Page&, const HeldShare& share) { return share.holder; };
  const auto by_root = [&](const Page&, const HeldShare& share) {
    return root_of[index_of(share.holder)];
  };
  const auto by_root_and_type = [&](const Page& page, const HeldShare& share) {
    return std::pair(by_root(page, share), share.type);
  };

  std::map<HolderId, RootUsage> roots;
  for (const auto& [id, usage] : usage_by(snapshot, selection, by_root))
    roots[id] = {holder_usage(snapshot, id, usage), {}, {}};
  const std::vector<Bytes> native_bytes = native_bytes_by_holder(snapshot, selection);
  for (const auto& [id, usage] : usage_by(snapshot, selection, by_path)) {
    RootUsage& root = roots[root_of[index_of(id)]];
    root.paths.push_back(holder_usage(snapshot, id, usage));
    root.native_bytes += root.paths.back().native_bytes = native_bytes[index_of(id)];
  }
  for (const auto& [key, usage] : usage_by(snapshot, selection, by_root_and_type))
    roots[key.first].types.push_back({usage, snapshot.types.names()[index_of(key.second)]});
  if (!selection.type && !selection.holder) add_retained(roots, snapshot, root_of);

  std::vector<RootUsage> rows = values_of(std::move(roots));
  for (RootUsage& root : rows) {
    root.path = root.root;
    sort_heaviest_first(root.types);
    sort_heaviest_first(root.paths);
  }
  sort_heaviest_first(rows);
  return rows;
}

std::vector<std::vector<HolderUsage>> holders_by_type(const Snapshot& snapshot,
                                                      const Selection& selection) {
  std::vector<std::vector<HolderUsage>> types(snapshot.types.names().size());
  if (snapshot.holders.empty()) return types;
  const auto by_type_and_path = [](const Page&, const HeldShare& share) {
    return std::pair(share.type, share.holder);
  };
  for (const auto& [key, usage] : usage_by(snapshot, selection, by_type_and_path))
    types[index_of(key.first)].push_back(holder_usage(snapshot, key.second, usage));
  for (std::vector<HolderUsage>& holders : types) sort_heaviest_first(holders);
  return types;
}

}  // namespace pagescope
