// What a trace finds: how many objects of each type are at each path on each page. Whenever that
// outgrows the budget it is written out, and the reader adds it up.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "page_profiler.h"
#include "recorder/memory/address_map.h"
#include "recorder/tracing/holder_sink.h"
#include "recorder/tracing/path_tree.h"

namespace pagescope::gc {

// A type at a path: either its objects that one holder has, or those that are shared.
enum class PlaceId : uint32_t {};

class HolderTable {
 public:
  static constexpr std::string_view kElements = "[]";

  explicit HolderTable(HolderSink& sink) : sink_(sink) {}

  PathId begin_root(const RootName& root);
  // Lists it in the tree even if it holds nothing.
  void mention(PathId path) { branch_for(path); }

  PlaceId place(PathId path, pagescope_name type, bool is_shared);
  // `bytes` is 0 on a page with a slot size.
  void count(PlaceId place, uint64_t page, uint64_t objects, uint64_t bytes);
  // Each gets its holder here.
  void add(PathId path, const format::Sign& sign);
  void add(PathId path, format::Sharers sharers) {
    sharers_.emplace_back(path, std::move(sharers));
  }
  void add(PathId path, const format::HeldSample& sample);

  bool has_many_places() const;
  // Both write out the counts first. Paths can be forgotten only between two roots.
  void forget_places();
  void forget_paths();

  HolderSink& sink() { return sink_; }

  PathTree paths;
  bool has_tree = false;

 private:
  struct Place {
    PathId path;
    pagescope_name type;
    bool is_shared;
  };
  struct Sum {
    uint64_t objects : 24;
    uint64_t bytes : 40;
  };

  uint32_t branch_for(PathId path);
  uint32_t holder_for(PathId path);
  void write(PlaceId place, uint64_t page, uint64_t objects, uint64_t bytes);
  void write_counts();
  void write_branches();

  HolderSink& sink_;
  std::vector<Place> places_;
  AddressMap<Sum> counts_;  // by place and page
  std::map<std::tuple<PathId, std::string, pagescope_name>, format::Sign> signs_;
  std::deque<std::pair<PathId, format::Sharers>> sharers_;
  std::deque<std::pair<PathId, format::HeldSample>> samples_;

  // By path, plus 1.
  AddressMap<uint32_t> holder_numbers_, branch_numbers_;
  std::deque<PathId> unwritten_branches_;
  uint32_t holders_ = 0, branches_ = 0;
  std::optional<PathId> current_root_;
  std::optional<uint32_t> small_roots_;
};

}  // namespace pagescope::gc
