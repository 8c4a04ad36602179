// What each holder keeps, step by step, with like holders joined into one.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/blame/usage.h"

namespace pagescope {

class HolderTree {
 public:
  using Id = uint32_t;
  static constexpr Id kTop = 0;  // above all the roots

  struct Node {
    Id parent = kTop;
    std::string label, kind;
    uint32_t members = 0;  // 0 or 1 unless it is a group
    std::optional<Site> site;
    std::vector<Id> children;  // the most resident bytes first
    std::vector<const Branch*> branches;
    uint64_t own_objects = 0;  // of its commonest type, at the node itself
    BranchShare all;           // at it and below it
    // What letting go of it would free, or if that is not exact the most that it could.
    Bytes retained_bytes = 0;
    bool is_exact = true;
  };

  // It points into the snapshot.
  explicit HolderTree(const Snapshot& of);

  bool is_empty() const { return nodes_.size() == 1; }
  const Node& operator[](Id id) const { return nodes_[id]; }
  Id node_of(uint32_t branch) const { return node_of_branch_[branch]; }
  Id root_of(Id id) const;
  bool is_within(Id id, Id ancestor) const;
  std::string path_of(Id id) const;

  // Calls visit(id) for the node and all below it, each before its children.
  template <class Visit>
  void for_each_within(Id id, Visit&& visit) const {
    visit(id);
    for (const Id child : nodes_[id].children) for_each_within(child, visit);
  }
  // At the node and below it. The most resident bytes first.
  std::vector<BranchShare> types_within(Id id) const;
  // The other roots that were seen to reach its shared bytes, those with most of them first.
  std::vector<std::string> sharers_of(Id id) const;

  const Snapshot& snapshot;

 private:
  void join_branches();
  void add_up();
  void bound(Id id, Bytes slack, bool may_free_shared);

  std::vector<Node> nodes_;
  std::vector<Id> node_of_branch_;
};

inline Bytes resident_bytes_of(const BranchShare& share) {
  return share.bytes - share.nonresident_bytes;
}

// Whether it is a step that the user does not write, such as one within a container.
inline bool is_inside(const HolderTree::Node& node) {
  return node.kind == format::branch_kind::kInside || node.kind == format::branch_kind::kCut;
}

// The labels from its root on, joined.
std::string path_of(const Snapshot& snapshot, uint32_t branch);

}  // namespace pagescope
