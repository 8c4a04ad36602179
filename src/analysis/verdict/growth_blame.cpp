#include "analysis/verdict/growth_blame.h"

#include <set>

#include "analysis/holders/piles.h"

namespace pagescope {
namespace {

constexpr size_t kMostBlamed = 30;
constexpr Bytes kPartsOfRise = 4;  // a holder has at least a quarter of the rise

using ByPath = std::map<std::string, Bytes>;

// Calls visit(node, bytes) for each place where the type piles up.
template <class Visit>
void for_each_pile(const HolderTree& tree, const Growth& growth, Visit visit) {
  const Weigh weigh = [&](const BranchShare& share) {
    const bool is_wanted = tree.snapshot.types.names()[index_of(share.type)] == growth.name;
    return is_wanted ? share.bytes - share.native_bytes : 0;
  };
  const Bytes rise =
      growth.last.live_bytes - std::min(growth.last.live_bytes, growth.first.live_bytes);
  for (const Pile& pile : piles_in(tree, weigh, rise / kPartsOfRise)) visit(pile.node, pile.bytes);
}

void blame_owner(Growth& growth, const Snapshot& snapshot) {
  for (const OwnerUsage& owner : outside_heap(native_usage_of(snapshot))) {
    if (label_of(owner) != growth.name) continue;
    if (owner.main_holder()) growth.holder = owner.main_holder()->path;
    if (!owner.sites.empty()) growth.site = owner.sites.front();
    return;
  }
}

// The holder that gained most is to blame, even if another has more.
void blame_type(Growth& growth, const HolderTree& tree, const std::vector<TypeUsage>& types,
                ByPath& before) {
  Bytes most = 0;
  if (growth.leak) {
    for_each_pile(tree, growth, [&](HolderTree::Id node, Bytes bytes) {
      const Bytes gain = bytes - std::min(bytes, before[tree.path_of(node)]);
      if (gain <= most) return;
      most = gain;
      growth.holder = tree.path_of(node);
      growth.site = site_within(tree, node);
    });
  }
  const auto type = std::find_if(types.begin(), types.end(),
                                 [&](const TypeUsage& each) { return each.name == growth.name; });
  if (most || type == types.end()) return;
  if (!type->holders.empty()) growth.holder = type->holders.front().path;
  if (!type->sites.empty()) growth.site = type->sites.front();
}

}  // namespace

void blame_growth(std::vector<Growth>& growing, const std::function<Snapshot(size_t)>& load) {
  const size_t count = std::min(growing.size(), kMostBlamed);
  std::set<size_t> indices;
  for (size_t i = 0; i < count; ++i)
    indices.insert({growing[i].first.index, growing[i].last.index});
  std::vector<ByPath> before(count);
  for (const size_t index : indices) {
    const Snapshot snapshot = load(index);
    const HolderTree tree(snapshot);
    const std::vector<TypeUsage> types = usage_by_type(snapshot);
    for (size_t i = 0; i < count; ++i) {
      Growth& growth = growing[i];
      if (growth.first.index == index && !growth.is_native)
        for_each_pile(tree, growth, [&](HolderTree::Id node, Bytes bytes) {
          before[i][tree.path_of(node)] = bytes;
        });
      if (growth.last.index != index) continue;
      growth.is_native ? blame_owner(growth, snapshot) : blame_type(growth, tree, types, before[i]);
    }
  }
}

}  // namespace pagescope
