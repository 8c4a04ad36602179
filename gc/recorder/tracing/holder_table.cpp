#include "recorder/tracing/holder_table.h"

namespace pagescope::gc {
namespace {

constexpr uint32_t kMaxDepth = 6;
constexpr size_t kMaxLabel = 1000;
constexpr size_t kMaxPaths = 50'000;
constexpr size_t kManyPaths = 4096;  // the budget is asked only from here on
constexpr size_t kManyPlaces = 4096;
constexpr uint64_t kGrowthBytes = 512U << 10;
constexpr unsigned kPageBits = 64 - HolderTable::kIdBits;
constexpr PathId kNoParent{UINT32_MAX};

// Past this many holders, small roots are listed together: nobody reads a million rows.
constexpr uint32_t kManyHolders = 50'000;
constexpr uint64_t kSmallRootBytes = 64U << 10;
constexpr uint64_t kUsualObjectBytes = 64;
constexpr const char* kSmallRoots = "(many small roots)";

}  // namespace

PathId HolderTable::find_or_add(PathId from, uint64_t owner, std::string_view label,
                                uint32_t depth) {
  const std::tuple key(from, owner, label.substr(0, kMaxLabel));
  if (const auto known = paths_.find(key); known != paths_.end()) return known->second;
  const bool is_full = nodes_.size() >= kMaxPaths ||
                       (nodes_.size() >= 2 * kManyPaths && !budget::allows(kGrowthBytes));
  if (is_full && from != kNoParent && !label.empty()) {
    sink_.omit("one root has too many different paths, so some of them are cut short");
    return from;
  }
  const auto id = static_cast<PathId>(nodes_.size());
  const std::string& text = std::get<std::string>(paths_.emplace(key, id).first->first);
  nodes_.push_back({from == kNoParent ? id : from, depth, owner, &text});
  return id;
}

PathId HolderTable::root(std::string_view name, bool is_leaf) {
  return current_root_ = find_or_add(kNoParent, 0, name, is_leaf ? kMaxDepth : 0);
}

PathId HolderTable::step(PathId from, uint64_t owner, std::string_view label) {
  if (label.empty() || node(from).depth == kMaxDepth) return from;
  return find_or_add(from, owner, label, node(from).depth + 1);
}

PathId HolderTable::fold(PathId path, uint64_t type) const {
  for (PathId at = path; node(at).parent != at; at = node(at).parent)
    if (node(at).owner == type) return node(at).parent;
  return path;
}

// A parent's id is always below its child's.
PathId HolderTable::shared_start(PathId a, PathId b) {
  while (a != b) {
    PathId& later = a > b ? a : b;
    later = node(later).parent;
  }
  return node(a).depth == kMaxDepth ? a : find_or_add(a, 0, "", kMaxDepth);
}

PathId HolderTable::root_of(PathId path) const {
  while (node(path).parent != path) path = node(path).parent;
  return path;
}

PlaceId HolderTable::place(PathId path, pagescope_name type) {
  places_.emplace_back(path, type);
  return static_cast<PlaceId>(places_.size() - 1);
}

void HolderTable::count(PlaceId place, uint64_t page, uint64_t objects, uint64_t bytes) {
  node(root_of(places_[static_cast<size_t>(place)].first)).weight +=
      bytes ? bytes : objects * kUsualObjectBytes;
  if (!counts_.has_room()) write_counts();
  Sum& sum = counts_[static_cast<uint64_t>(place) << kPageBits | page];
  objects += sum.objects;
  bytes += sum.bytes;
  sum = {objects, bytes};
  if (sum.objects == objects && sum.bytes == bytes) return;
  sum = {};
  write(place, page, objects, bytes);
}

format::Holder HolderTable::describe(PathId path) const {
  std::string steps;
  for (; node(path).parent != path; path = node(path).parent) steps.insert(0, *node(path).label);
  // "Main.KEPT" says as much as "Main.KEPT[]".
  if (steps.find_first_not_of(kElements) == std::string::npos) steps.clear();
  return {*node(path).label, *node(path).label + steps};
}

uint32_t HolderTable::holder_for(PathId path) {
  const PathId root = root_of(path);
  const bool is_lumped = !node(path).holder && holders_ >= kManyHolders && root != current_root_ &&
                         node(root).weight < kSmallRootBytes;
  std::optional<uint32_t>& number = is_lumped ? small_roots_ : node(path).holder;
  if (number) return *number;
  if (is_lumped)
    sink_.omit("there are over 50,000 holders, so the small ones after those are listed together");
  sink_.add(is_lumped ? format::Holder{kSmallRoots, kSmallRoots} : describe(path));
  return number.emplace(holders_++);
}

void HolderTable::write(PlaceId place, uint64_t page, uint64_t objects, uint64_t bytes) {
  const auto [path, type] = places_[static_cast<size_t>(place)];
  if (objects || bytes)
    sink_.add(format::Held{page, type, holder_for(path), static_cast<uint32_t>(objects), bytes});
}

void HolderTable::write_counts() {
  counts_.drain([&](uint64_t key, Sum sum) {
    write(static_cast<PlaceId>(key >> kPageBits), key << kIdBits >> kIdBits, sum.objects,
          sum.bytes);
  });
}

bool HolderTable::has_many_paths() const { return nodes_.size() >= kManyPaths; }

bool HolderTable::has_many_places() const {
  return places_.size() >= kManyPlaces &&
         (places_.size() >= 1U << (kIdBits - 1) || !budget::allows(4 * kGrowthBytes));
}

void HolderTable::forget_places() {
  write_counts();
  places_.clear();
}

void HolderTable::forget_paths() {
  current_root_ = kNoParent;
  forget_places();
  nodes_.clear();
  paths_.clear();
}

}  // namespace pagescope::gc
