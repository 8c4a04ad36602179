// What an adapter fills in as it traces from its roots: short paths, and what is found at each.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "recorder/address_map.h"
#include "recorder/snapshot.h"

namespace pagescope::gc {

enum class PathId : uint32_t {};

// The objects of one type at one path, page by page.
class HeldObjects {
 public:
  struct Sum {
    uint64_t count = 0;
    uint64_t bytes = 0;  // stays 0 on a page with a slot size
  };

  Sum& on_page(uint64_t page) {
    if (page != recent_page_) recent_ = &pages_[page];
    recent_page_ = page;
    return *recent_;
  }

 private:
  friend class HolderTable;

  AddressMap<Sum> pages_;
  uint64_t recent_page_ = 0;
  Sum* recent_ = nullptr;
};

class HolderTable {
 public:
  static constexpr std::string_view kElements = "[]";

  // With `is_leaf`, everything that the root holds is counted at the root itself.
  PathId root(std::string name, bool is_leaf = false);
  // One field further on, out of an object of type `owner`. A path stops growing at some length.
  PathId step(PathId from, uint64_t owner, std::string_view label);
  // Where an object of `type` that was reached at `path` is counted. A type that the path has
  // already gone through leads back there, so that a list or a tree has one path.
  PathId fold(PathId path, uint64_t type) const;

  // The reference stays valid.
  HeldObjects& held(PathId path, pagescope_name type);

  // `holder` in each entry is not filled in.
  void for_each(const std::function<void(const format::Holder&, const format::Held&)>& visit);
  void write(Snapshot& snapshot);

 private:
  struct Node {
    PathId parent;  // itself, for a root
    uint32_t depth;
    uint64_t owner;
    std::string label;
  };

  const Node& node(PathId path) const { return nodes_[static_cast<size_t>(path)]; }
  format::Holder describe(PathId path) const;

  std::vector<Node> nodes_;
  std::map<std::tuple<PathId, uint64_t, std::string>, PathId> steps_;
  std::map<std::pair<PathId, pagescope_name>, HeldObjects> held_;
};

}  // namespace pagescope::gc
