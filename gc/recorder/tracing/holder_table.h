// What a trace finds: short paths from its roots, and how many objects of each type are at each
// path on each page. Whenever that outgrows the budget it is written out, and the reader adds it
// up.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "format/attribution.h"
#include "page_profiler.h"
#include "recorder/memory/address_map.h"
#include "recorder/tracing/owned_bytes.h"

namespace pagescope::gc {

enum class PathId : uint32_t {};
// A type at a path.
enum class PlaceId : uint32_t {};

class HolderSink {
 public:
  // Holders are numbered from 0, in the order in which they are added.
  virtual void add(const format::Holder& holder) = 0;
  virtual void add(const format::Held& held) = 0;
  // A sentence about detail that was dropped. It may come more than once.
  virtual void omit(const char* sentence) = 0;
  // What objects keep outside their heap, or null.
  virtual OwnedBytes* owned() { return nullptr; }

 protected:
  ~HolderSink() = default;
};

class HolderTable {
 public:
  static constexpr std::string_view kElements = "[]";
  static constexpr unsigned kIdBits = 17;  // of a path or a place: what an address leaves free

  explicit HolderTable(HolderSink& sink) : sink_(sink) {}

  // With `is_leaf`, everything that the root holds is counted at the root itself.
  PathId root(std::string_view name, bool is_leaf = false);
  // One field further on, out of an object of type `owner`. A path stops growing at some length.
  PathId step(PathId from, uint64_t owner, std::string_view label);
  // Where an object of `type` that was reached at `path` is counted. A type that the path has
  // already gone through leads back there, so that a list or a tree has one path.
  PathId fold(PathId path, uint64_t type) const;
  // The part that two paths from one root share. It takes no further steps.
  PathId shared_start(PathId a, PathId b);

  PlaceId place(PathId path, pagescope_name type);
  // `bytes` is 0 on a page with a slot size.
  void count(PlaceId place, uint64_t page, uint64_t objects, uint64_t bytes);

  bool has_many_paths() const;
  bool has_many_places() const;
  // Both write out the counts first. Paths can be forgotten only between two roots.
  void forget_places();
  void forget_paths();

  HolderSink& sink() { return sink_; }

 private:
  struct Node {
    PathId parent;  // itself, for a root
    uint32_t depth;
    uint64_t owner;
    const std::string* label;
    uint64_t weight = 0;  // of a root: about the bytes that it holds
    std::optional<uint32_t> holder = std::nullopt;
  };
  struct Sum {
    uint64_t objects : 24;
    uint64_t bytes : 40;
  };

  Node& node(PathId path) { return nodes_[static_cast<size_t>(path)]; }
  const Node& node(PathId path) const { return nodes_[static_cast<size_t>(path)]; }
  PathId find_or_add(PathId from, uint64_t owner, std::string_view label, uint32_t depth);
  PathId root_of(PathId path) const;
  format::Holder describe(PathId path) const;
  uint32_t holder_for(PathId path);
  void write(PlaceId place, uint64_t page, uint64_t objects, uint64_t bytes);
  void write_counts();

  HolderSink& sink_;
  std::vector<Node> nodes_;
  std::map<std::tuple<PathId, uint64_t, std::string>, PathId, std::less<>> paths_;
  std::vector<std::pair<PathId, pagescope_name>> places_;
  AddressMap<Sum> counts_;  // by place and page
  PathId current_root_{};
  uint32_t holders_ = 0;
  std::optional<uint32_t> small_roots_;
};

}  // namespace pagescope::gc
