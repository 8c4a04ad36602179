#include "analysis/holders/retained.h"

#include <set>

namespace pagescope {
namespace {

using Id = HolderTree::Id;

constexpr Bytes kLeastOpened = 64U << 10;
constexpr Bytes kPartsOfAll = 200;    // a row below a root has at least 1/200 of all the bytes
constexpr Bytes kPartsOfParent = 20;  // and 1/20 of its parent's
constexpr uint64_t kFanOut = 8;

class Rows {
 public:
  Rows(const HolderTree& tree, Bytes whole)
      : tree_(tree), least_(std::max(kLeastOpened, whole / kPartsOfAll)) {}

  Retained row_of(Id id, size_t parents_length) const {
    const HolderTree::Node& node = tree_[id];
    const std::vector<BranchShare> types = tree_.types_within(id);
    Retained row{tree_.path_of(id),
                 "",
                 node.members,
                 node.all.objects,
                 types.empty() ? "" : tree_.snapshot.types.names()[index_of(types.front().type)],
                 node.retained_bytes,
                 node.is_exact,
                 node.all.shared_bytes,
                 node.all.native_bytes,
                 node.all.nonresident_bytes};
    row.label = row.path.substr(parents_length);
    for (const Id field : fields_below(id, bytes_of(id) / kPartsOfParent))
      row.children.push_back(row_of(end_of_chain(field), row.path.size()));
    sort_heaviest_first(row.children);
    return row;
  }

 private:
  Bytes bytes_of(Id id) const { return resident_bytes_of(tree_[id].all); }

  // The steps inside a container get no rows of their own.
  std::vector<Id> fields_below(Id id, Bytes least) const {
    std::vector<Id> fields;
    for (const Id child : tree_[id].children) {
      if (bytes_of(child) < std::max(least, least_)) break;
      const std::vector<Id> more =
          is_inside(tree_[child]) ? fields_below(child, least) : std::vector{child};
      fields.insert(fields.end(), more.begin(), more.end());
    }
    return fields;
  }

  // Fields that each pass nearly everything on are one row, until the objects multiply.
  Id end_of_chain(Id id) const {
    const std::vector<Id> next = fields_below(id, bytes_of(id) - bytes_of(id) / kPartsOfParent);
    const bool goes_on =
        next.size() == 1 && !tree_[id].members &&
        tree_[next[0]].own_objects < kFanOut * std::max<uint64_t>(1, tree_[id].own_objects);
    return goes_on ? end_of_chain(next[0]) : id;
  }

  const HolderTree& tree_;
  const Bytes least_;
};

// The root's shared bytes are exact. They are divided as its samples are.
void add_shared(std::vector<SharedMemory>& rows, const HolderTree& tree, Id id) {
  std::map<std::pair<std::vector<std::string>, bool>, Bytes> by_roots;
  Bytes sampled = 0;
  tree.for_each_within(id, [&](Id each) {
    for (const Branch* branch : tree[each].branches) {
      for (const format::Sharers& sharers : branch->sharers) {
        by_roots[{sharers.roots, sharers.more > 0}] += sharers.bytes;
        sampled += sharers.bytes;
      }
    }
  });
  const Bytes shared = tree[id].all.shared_bytes;
  if (!sampled) by_roots = {{{{}, true}, sampled = 1}};
  for (const auto& [others, bytes] : by_roots) {
    SharedMemory& row = rows.emplace_back();
    row.roots = others.first;
    row.roots.insert(row.roots.begin(), tree[tree.root_of(id)].label);
    row.estimated = by_roots.size() > 1;
    row.bytes = row.estimated
                    ? static_cast<Bytes>(static_cast<double>(shared) /
                                         static_cast<double>(sampled) * static_cast<double>(bytes))
                    : shared;
    row.has_more_roots = others.second;
  }
}

// The highest nodes that the selection names.
std::vector<Id> starts_of(const HolderTree& tree, const Selection& selection) {
  if (!selection.holder) return tree[HolderTree::kTop].children;
  const std::vector<bool> branches = selected_branches(tree.snapshot, selection);
  std::set<Id> chosen;
  for (size_t number = 1; number < branches.size(); ++number)
    if (branches[number]) chosen.insert(tree.node_of(number));
  std::vector<Id> starts;
  for (const Id id : chosen) {
    Id above = tree[id].parent;
    while (above != HolderTree::kTop && !chosen.count(above)) above = tree[above].parent;
    if (above == HolderTree::kTop) starts.push_back(id);
  }
  return starts;
}

}  // namespace

Retention retention_of(const HolderTree& tree, const Selection& selection) {
  const std::vector<Id> starts = starts_of(tree, selection);
  Bytes whole = 0;
  for (const Id id : starts) whole += resident_bytes_of(tree[id].all);
  const Rows rows(tree, whole);
  Retention retention;
  for (const Id id : starts) {
    if (tree[id].all.bytes) retention.roots.push_back(rows.row_of(id, 0));
    if (tree[id].all.shared_bytes) add_shared(retention.shared, tree, id);
  }
  sort_heaviest_first(retention.roots);
  std::stable_sort(retention.shared.begin(), retention.shared.end(),
                   [](const SharedMemory& a, const SharedMemory& b) { return a.bytes > b.bytes; });
  return retention;
}

}  // namespace pagescope
