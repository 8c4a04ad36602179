// The paths that a trace has taken from its roots, as a tree of labelled steps.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>

#include "format/attribution.h"
#include "recorder/memory/address_map.h"
#include "recorder/tracing/root.h"

namespace pagescope::gc {

enum class PathId : uint32_t {};

struct Step {
  std::string_view label;        // if it is empty, the path stays as it is
  uint64_t owner = 0;            // the type that it leads out of
  const char* kind = "";         // one of format::branch_kind
  bool is_only_in_tree = false;  // a holder's own path leaves it out
};

class PathTree {
 public:
  static constexpr unsigned kIdBits = 17;  // what an address leaves free
  // A path of more steps is shown only if it leads to this many bytes.
  static constexpr uint32_t kShallow = 6;
  static constexpr uint64_t kLeastDeepBytes = 64U << 10;

  // The path at which a trace of this root starts: its name, then its `within` and its `step`.
  PathId start_of(const RootName& root);
  // A path that grows too long, or has too many others beside it, loses its middle.
  PathId step(PathId from, const Step& step);
  // Where an object of `type` that was reached at `path` is counted. A type that the path has
  // already gone through leads back there, so that a list or a tree has one path. A container does
  // so only within other containers: two Dicts with a field between them are not one structure.
  PathId fold(PathId path, uint64_t type, bool is_container);
  // The part that two paths from one root share.
  PathId common_start(PathId a, PathId b) const;
  // The same, for objects whose own paths are lost. It takes no further steps.
  PathId cut_to_common_start(PathId a, PathId b);
  PathId root_of(PathId path) const { return node(path).root; }
  bool is_root(PathId path) const { return root_of(path) == path; }

  // There are many objects here, so the paths that go on from it stay whole.
  void note_bulk(PathId path) { node(path).is_bulk = true; }
  void add_weight(PathId path, uint64_t bytes);
  uint64_t weight_of(PathId path) const { return node(path).weight; }
  // The path itself, or the nearest before it that is worth showing.
  PathId shown_for(PathId path, bool is_weight_final);

  // Marks the paths from `first` on as exact: nothing outside such a path points into it.
  // note_inexact() then takes that back for each exception.
  void presume_exact(PathId first);
  void note_inexact(PathId path, PathId entered_from);

  format::Holder describe(PathId path) const;
  // Its `parent` is left for the caller to number.
  format::Branch branch_of(PathId path) const;
  PathId parent_of(PathId path) const { return node(path).parent; }

  PathId next_id() const { return static_cast<PathId>(nodes_.size()); }
  bool is_large() const;
  bool has_lost_ends() const { return has_lost_ends_; }
  void clear();

 private:
  struct Label {
    const std::string* text;
    uint64_t owner;
    const char* kind;
    bool is_only_in_tree;
  };
  struct Node {
    PathId parent;  // itself, for a root
    PathId root;
    uint32_t label;
    uint8_t depth;
    uint8_t spills = 0;
    bool is_end = false, is_bulk = false, is_exact = false;
    uint64_t weight = 0;  // about the bytes at it and below it
  };
  struct Extra {
    std::optional<Group> group;
    bool takes_the_rest = false;
    uint64_t slack = 0;
    uint64_t slack_at = UINT64_MAX;  // the root's weight when that last grew
  };

  Node& node(PathId path) { return nodes_[static_cast<size_t>(path)]; }
  const Node& node(PathId path) const { return nodes_[static_cast<size_t>(path)]; }
  const Label& label_at(PathId path) const { return labels_[node(path).label]; }
  bool is_inside(PathId path) const;
  PathId find_or_add(std::optional<PathId> from, const Step& step);
  void spill(PathId from, PathId to);
  bool is_full() const;

  std::deque<Node> nodes_;
  AddressMap<PathId> children_;  // by parent and label
  std::deque<Label> labels_;
  std::map<std::tuple<uint64_t, const char*, std::string>, uint32_t, std::less<>> label_numbers_;
  std::map<PathId, Extra> extras_;
  bool has_lost_ends_ = false;
};

}  // namespace pagescope::gc
