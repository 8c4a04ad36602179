#include "analysis/holders/piles.h"

#include <set>

#include "analysis/blame/sites.h"

namespace pagescope {
namespace {

using Id = HolderTree::Id;

constexpr double kLeastFanOut = 8;

class Search {
 public:
  Search(const HolderTree& tree, const Weigh& weigh, Bytes least) : tree_(tree), least_(least) {
    for (const Id root : tree[HolderTree::kTop].children) add_up(root, weigh);
  }

  std::vector<Pile> piles() {
    for (const Id root : tree_[HolderTree::kTop].children)
      if (bytes_of(root) >= least_) descend(root);
    // A child's id is above its parent's, so the deepest take their bytes first.
    std::vector<Pile> piles;
    for (auto id = named_.rbegin(); id != named_.rend(); ++id) {
      Bytes bytes = bytes_of(*id);
      for (const Pile& deeper : piles)
        if (tree_.is_within(deeper.node, *id)) bytes -= deeper.bytes;
      if (bytes >= least_) piles.push_back({*id, bytes});
    }
    std::stable_sort(piles.begin(), piles.end(),
                     [](const Pile& a, const Pile& b) { return a.bytes > b.bytes; });
    return piles;
  }

 private:
  Bytes add_up(Id id, const Weigh& weigh) {
    Bytes bytes = 0;
    for (const Branch* branch : tree_[id].branches)
      for (const BranchShare& share : branch->shares) bytes += weigh(share);
    for (const Id child : tree_[id].children) bytes += add_up(child, weigh);
    if (bytes >= least_) heavy_[id] = bytes;
    return bytes;
  }

  Bytes bytes_of(Id id) const { return heavy_.count(id) ? heavy_.at(id) : 0; }

  // A chain ends wherever enough is left that no heavy child accounts for.
  void descend(Id id) {
    chain_.push_back(id);
    Bytes rest = bytes_of(id);
    for (const Id child : tree_[id].children) {
      if (!bytes_of(child) || has_spare_loaders(tree_[id])) continue;
      rest -= bytes_of(child);
      descend(child);
    }
    if (rest >= least_ || rest == bytes_of(id) || chain_.size() == 1)
      named_.insert(name_for_chain());
    chain_.pop_back();
  }

  // The step at which few objects lead to the most, as from a Dict to its values. A step counts
  // only the objects that the rest of the chain goes through.
  Id name_for_chain() const {
    std::vector<double> objects(chain_.size() + 1, 1);
    uint64_t fewest = UINT64_MAX;
    for (size_t i = chain_.size(); i-- > 0;) {
      if (tree_[chain_[i]].own_objects) fewest = std::min(fewest, tree_[chain_[i]].own_objects);
      objects[i + 1] = static_cast<double>(fewest == UINT64_MAX ? 1 : fewest);
    }
    objects[0] = std::max<uint32_t>(1, tree_[chain_[0]].members);
    size_t end = chain_.size() - 1;
    double most = kLeastFanOut;
    for (size_t i = 0; i < chain_.size(); ++i) {
      if (objects[i + 1] < most * objects[i]) continue;
      most = objects[i + 1] / objects[i];
      end = i;
    }
    while (end > 0 && is_inside(tree_[chain_[end]])) --end;
    // What a group of tasks keeps in its frames has no better name than the group.
    for (size_t i = 0; i < end; ++i)
      if (tree_[chain_[i]].kind == format::branch_kind::kBlocked) return chain_[i];
    return chain_[end];
  }

  const HolderTree& tree_;
  const Bytes least_;
  std::map<Id, Bytes> heavy_;
  std::vector<Id> chain_;
  std::set<Id> named_;
};

}  // namespace

std::vector<Pile> piles_in(const HolderTree& tree, const Weigh& weigh, Bytes least) {
  return Search(tree, weigh, std::max<Bytes>(least, 1)).piles();
}

std::optional<SiteUsage> site_within(const HolderTree& tree, Id id, Bytes (*weigh)(const Usage&)) {
  std::vector<bool> branches(tree.snapshot.branches.size());
  tree.for_each_within(id, [&](Id each) {
    for (const Branch* branch : tree[each].branches)
      branches[branch - tree.snapshot.branches.data()] = true;
  });
  const std::vector<LineUsage> lines = usage_by_site_at(tree.snapshot, branches);
  const auto most =
      std::max_element(lines.begin(), lines.end(),
                       [&](const Usage& a, const Usage& b) { return weigh(a) < weigh(b); });
  return most == lines.end() ? std::nullopt : std::optional<SiteUsage>(*most);
}

bool has_spare_loaders(const HolderTree::Node& node) {
  uint64_t loaders = 0, discarded = 0;
  for (const Branch* branch : node.branches) {
    for (const Sign& sign : branch->signs) {
      if (sign.kind != format::sign_kind::kLoader) continue;
      loaders += sign.objects;
      discarded += sign.room;
    }
  }
  return loaders > 1 || discarded;
}

}  // namespace pagescope
