// Known mistakes. Each is one file in src/runtimes/patterns, and a row of doc/advice.md.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "analysis/holders/holder_tree.h"
#include "analysis/verdict/verdict.h"

namespace pagescope {

// What a pattern may look at: a finding, and one of the places where its memory piles up.
struct Clues {
  using Id = HolderTree::Id;
  using Test = std::function<bool(const HolderTree::Node&)>;

  // Some branches, and what is at them and below them.
  struct Part {
    Id first = HolderTree::kTop;  // the largest
    Bytes bytes = 0;              // resident
    uint64_t objects = 0;         // at the branches themselves
  };

  const format::Process& process;
  const format::Commit& commit;
  const HolderTree& tree;
  const Finding& finding;
  Id pile = HolderTree::kTop;  // kTop if the finding has no pile

  bool has_pile() const { return pile != HolderTree::kTop; }
  Bytes bytes() const { return resident_bytes_of(tree[pile].all); }
  const std::string& name_of(TypeId type) const {
    return tree.snapshot.types.names()[index_of(type)];
  }
  // The commonest at the node itself; empty if it has no objects.
  std::string type_at(const HolderTree::Node& node) const;
  // At the node itself.
  uint64_t count_at(const HolderTree::Node& node, std::string_view type) const;

  // The highest branches that pass the test, on the way to the pile or within it. Nothing unless
  // they have half of its bytes.
  std::optional<Part> most_of_it(const Test& test) const;
  // Calls visit(node, sign) for each sign of a kind within the pile.
  void for_each_sign(std::string_view kind,
                     const std::function<void(const HolderTree::Node&, const Sign&)>& visit) const;
  static bool has_sign(const HolderTree::Node& node, std::string_view kind);
};

// Constructing one adds it to those that are tried, so define it once, at namespace scope.
struct Pattern {
  using Find = std::optional<Match> (*)(const Clues&);
  // Of two that match, the one that says more precisely what is wrong wins.
  enum class Says : uint8_t { what_is_wrong, how_it_is_kept, where_it_is_kept, how_it_is_stored };

  Pattern(const char* name, Says says, Find find);
};

std::optional<Match> match_pattern(const Clues& clues);

}  // namespace pagescope
