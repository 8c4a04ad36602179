// The holders, paths and signs that a trace finds, until they are written.
#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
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

// What an object on a page with a slot size weighs, where only a rough size is needed.
constexpr uint64_t kUsualObjectBytes = 64;

class HolderTable {
 public:
  static constexpr std::string_view kElements = "[]";

  explicit HolderTable(HolderSink& sink) : sink_(sink) {}

  PathId begin_root(const RootName& root);
  void end_root() { current_root_.reset(); }
  // Lists it in the tree even if it holds nothing.
  void mention(PathId path) { branch_for(path); }

  PlaceId place(PathId path, pagescope_name type, bool is_shared);
  void add_weight(PlaceId place, uint64_t bytes) {
    paths.add_weight(places_[static_cast<size_t>(place)].path, bytes);
  }
  void write(PlaceId place, uint64_t page, uint64_t objects, uint64_t bytes);
  // These three fill in the item's `holder` themselves.
  void add(PathId path, const format::Sign& sign);
  void add(PathId path, format::Sharers sharers) {
    sharers_.emplace_back(path, std::move(sharers));
  }
  void add(PathId path, const format::HeldSample& sample);

  bool has_many_places() const;  // it needs no lock
  // Write out the counts first. Paths can be forgotten only after places, and between two roots.
  void forget_places();
  void forget_paths();

  HolderSink& sink() { return sink_; }

  // While several threads trace, they hold it to use the table, its paths or its sink. They never
  // read the heap while they do: a fault there would leave it locked.
  std::mutex mutex;
  PathTree paths;
  bool has_tree = false;

 private:
  struct Place {
    PathId path;
    pagescope_name type;
    bool is_shared;
  };

  uint32_t branch_for(PathId path);
  uint32_t holder_for(PathId path);
  void write_branches();

  HolderSink& sink_;
  std::vector<Place> places_;
  std::atomic<size_t> place_count_ = 0;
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
