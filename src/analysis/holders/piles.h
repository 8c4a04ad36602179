// The places where memory piles up. doc/holders.md states the rules.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "analysis/holders/holder_tree.h"

namespace pagescope {

struct Pile {
  HolderTree::Id node;  // the variable or field that a user would name
  Bytes bytes;          // less those of any pile below it
};

// What counts of a share, such as its resident bytes in the heap.
using Weigh = std::function<Bytes(const BranchShare&)>;

// Those of at least `least` bytes, the largest first.
std::vector<Pile> piles_in(const HolderTree& tree, const Weigh& weigh, Bytes least);

// The line that made most of what is at a node and below it, by live or by pinned bytes.
std::optional<SiteUsage> site_within(const HolderTree& tree, HolderTree::Id id,
                                     Bytes (*weigh)(const Usage&) = resident_bytes_of);

// Whether class loaders that were discarded, or several alike, are at the node itself.
bool has_spare_loaders(const HolderTree::Node& node);

}  // namespace pagescope
