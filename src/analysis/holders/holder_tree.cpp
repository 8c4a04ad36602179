#include "analysis/holders/holder_tree.h"

#include <set>

namespace pagescope {
namespace {

constexpr size_t kLeastLikeVariables = 10;

void add(BranchShare& sum, const BranchShare& more) {
  sum.objects += more.objects;
  sum.bytes += more.bytes;
  sum.shared_bytes += more.shared_bytes;
  sum.native_bytes += more.native_bytes;
  sum.nonresident_bytes += more.nonresident_bytes;
}

bool is_variable(const Branch& branch) {
  return !branch.parent && branch.kind.empty() && !branch.members;
}

}  // namespace

HolderTree::HolderTree(const Snapshot& of) : snapshot(of), nodes_(1) {
  join_branches();
  add_up();
  for (const Id root : nodes_[kTop].children) {
    Bytes slack = 0;
    for (const Branch* branch : nodes_[root].branches) slack += branch->slack;
    // Variables that were joined here may share with each other, and would then free that too.
    bound(root, slack, !nodes_[root].is_exact && nodes_[root].members > 1);
  }
}

void HolderTree::join_branches() {
  const std::vector<Branch>& branches = snapshot.branches;
  std::map<std::string, std::set<std::string_view>> variables;
  for (const Branch& branch : branches)
    if (is_variable(branch) && branch.label.find_first_of("0123456789") != std::string::npos)
      variables[format::without_numbers(branch.label)].insert(branch.label);

  std::map<std::pair<Id, std::string>, Id> known;
  node_of_branch_.resize(std::max<size_t>(1, branches.size()));
  for (size_t number = 1; number < branches.size(); ++number) {
    const Branch& branch = branches[number];
    const auto alike = is_variable(branch) ? variables.find(format::without_numbers(branch.label))
                                           : variables.end();
    const bool is_joined = alike != variables.end() && alike->second.size() >= kLeastLikeVariables;
    const Id parent = node_of_branch_[branch.parent];
    const auto [entry, is_new] =
        known.try_emplace({parent, is_joined ? alike->first : branch.label}, nodes_.size());
    if (is_new) {
      nodes_[parent].children.push_back(entry->second);
      Node& added = nodes_.emplace_back();
      added.parent = parent;
      added.label = entry->first.second;
      added.kind = branch.kind;
      if (const auto& site = branch.site) added.site = site_at(*site);
    }
    Node& node = nodes_[node_of_branch_[number] = entry->second];
    node.branches.push_back(&branch);
    node.members =
        std::max<size_t>(node.members, is_joined ? alike->second.size() : branch.members);
    node.is_exact &= branch.is_exact && !is_joined;
  }
}

void HolderTree::add_up() {
  for (Id id = nodes_.size() - 1; id != kTop; --id) {
    Node& node = nodes_[id];
    std::map<TypeId, uint64_t> objects;
    for (const Branch* branch : node.branches) {
      for (const BranchShare& share : branch->shares) {
        add(node.all, share);
        node.own_objects = std::max(node.own_objects, objects[share.type] += share.objects);
      }
    }
    add(nodes_[node.parent].all, node.all);
  }
  for (Node& node : nodes_)
    std::stable_sort(node.children.begin(), node.children.end(), [&](Id a, Id b) {
      return resident_bytes_of(nodes_[a].all) > resident_bytes_of(nodes_[b].all);
    });
}

// Whatever a step alone keeps alive was reached through it, so it is counted below that step, or
// below the one that it spills to. Other roots still keep what is shared, unless they too may reach
// it through this step.
void HolderTree::bound(Id id, Bytes slack, bool may_free_shared) {
  Node& node = nodes_[id];
  const Node& root = nodes_[root_of(id)];
  const auto most_of = [&](const Node& of) {
    return of.all.bytes - (may_free_shared ? 0 : of.all.shared_bytes);
  };
  node.retained_bytes = most_of(node);
  if (node.parent != kTop) {
    uint32_t spills = 0;
    for (const Branch* branch : node.branches) spills = std::max(spills, branch->spills);
    Id above = id;
    for (; spills && nodes_[above].parent != kTop; --spills) above = nodes_[above].parent;
    node.is_exact &= root.is_exact && !slack && !(may_free_shared && node.all.shared_bytes) &&
                     nodes_[node.parent].kind != format::branch_kind::kCut;
    node.retained_bytes = std::min(most_of(root), most_of(nodes_[above]) + slack);
  }
  for (const Branch* branch : node.branches)
    for (const BranchShare& share : branch->shares) may_free_shared |= share.shared_bytes > 0;
  for (const Id child : node.children) bound(child, slack, may_free_shared);
}

HolderTree::Id HolderTree::root_of(Id id) const {
  while (nodes_[id].parent != kTop) id = nodes_[id].parent;
  return id;
}

bool HolderTree::is_within(Id id, Id ancestor) const {
  while (id > ancestor) id = nodes_[id].parent;
  return id == ancestor;
}

std::string HolderTree::path_of(Id id) const {
  return id == kTop ? "" : path_of(nodes_[id].parent) + nodes_[id].label;
}

std::vector<BranchShare> HolderTree::types_within(Id id) const {
  std::map<TypeId, BranchShare> by_type;
  for_each_within(id, [&](Id each) {
    for (const Branch* branch : nodes_[each].branches)
      for (const BranchShare& share : branch->shares)
        add(by_type.try_emplace(share.type, BranchShare{share.type}).first->second, share);
  });
  std::vector<BranchShare> types = values_of(std::move(by_type));
  std::stable_sort(types.begin(), types.end(), [](const BranchShare& a, const BranchShare& b) {
    return resident_bytes_of(a) > resident_bytes_of(b);
  });
  return types;
}

std::vector<std::string> HolderTree::sharers_of(Id id) const {
  std::map<std::string, Bytes> by_root;
  Bytes all = 0;
  for_each_within(id, [&](Id each) {
    for (const Branch* branch : nodes_[each].branches) {
      for (const format::Sharers& sharers : branch->sharers) {
        all += sharers.bytes;
        for (const std::string& root : sharers.roots) by_root[root] += sharers.bytes;
      }
    }
  });
  std::vector<std::string> roots;
  for (const auto& [root, bytes] : by_root)
    if (bytes >= all / 20) roots.push_back(root);
  std::stable_sort(roots.begin(), roots.end(),
                   [&](const auto& a, const auto& b) { return by_root[a] > by_root[b]; });
  return roots;
}

std::string path_of(const Snapshot& snapshot, uint32_t branch) {
  if (!branch || snapshot.branches.empty()) return {};
  return path_of(snapshot, snapshot.branches[branch].parent) + snapshot.branches[branch].label;
}

}  // namespace pagescope
