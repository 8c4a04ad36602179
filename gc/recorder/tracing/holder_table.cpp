#include "recorder/tracing/holder_table.h"

namespace pagescope::gc {
namespace {

constexpr size_t kManyPlaces = 4096;
constexpr size_t kManySamples = 4096;
constexpr uint64_t kGrowthBytes = 512U << 10;

// Past this many holders, small roots are listed together: nobody reads a million rows.
constexpr uint32_t kManyHolders = 50'000;
constexpr uint64_t kSmallRootBytes = 64U << 10;
constexpr const char* kSmallRoots = "(many small roots)";

uint64_t key_of(PathId path) { return static_cast<uint64_t>(path) + 1; }

}  // namespace

PathId HolderTable::begin_root(const RootName& root) {
  const PathId start = paths.start_of(root);
  current_root_ = paths.root_of(start);
  return start;
}

PlaceId HolderTable::place(PathId path, pagescope_name type, bool is_shared) {
  places_.push_back({path, type, is_shared});
  return static_cast<PlaceId>(place_count_++);
}

void HolderTable::add(PathId path, const format::Sign& sign) {
  const auto [entry, is_new] = signs_.try_emplace({path, sign.kind, sign.type}, sign);
  if (is_new) return;
  entry->second.objects += sign.objects;
  entry->second.used += sign.used;
  entry->second.room += sign.room;
  entry->second.bytes += sign.bytes;
}

void HolderTable::add(PathId path, const format::HeldSample& sample) {
  samples_.emplace_back(path, sample);
  if (samples_.size() < kManySamples) return;
  samples_.front().second.holder = holder_for(samples_.front().first);
  sink_.add_to_tree(samples_.front().second);
  samples_.pop_front();
}

uint32_t HolderTable::branch_for(PathId path) {
  if (!has_tree) return 0;
  if (const uint32_t* known = branch_numbers_.find(key_of(path))) return *known;
  if (!paths.is_root(path)) branch_for(paths.parent_of(path));
  unwritten_branches_.push_back(path);
  return branch_numbers_[key_of(path)] = ++branches_;
}

uint32_t HolderTable::holder_for(PathId path) {
  const PathId root = paths.root_of(path);
  path = paths.shown_for(path, root != current_root_);
  if (const uint32_t* known = holder_numbers_.find(key_of(path))) return *known;
  if (holders_ >= kManyHolders && root != current_root_ &&
      paths.weight_of(root) < kSmallRootBytes) {
    if (small_roots_) return *small_roots_;
    sink_.omit("there are over 50,000 holders, so the small ones after those are listed together");
    const Group small{kSmallRoots, 0, format::branch_kind::kRuntime};
    const PathId all = paths.start_of({kSmallRoots, {}, true, &small, nullptr, true});
    sink_.add(format::Holder{kSmallRoots, kSmallRoots, branch_for(all)});
    return small_roots_.emplace(holders_++);
  }
  format::Holder holder = paths.describe(path);
  holder.branch = branch_for(path);
  sink_.add(holder);
  return holder_numbers_[key_of(path)] = holders_++;
}

void HolderTable::write(PlaceId place, uint64_t page, uint64_t objects, uint64_t bytes) {
  const auto [path, type, is_shared] = places_[static_cast<size_t>(place)];
  if (objects || bytes)
    sink_.add(format::Held{page, type, holder_for(path), static_cast<uint32_t>(objects), bytes,
                           is_shared});
}

// Only now is it known which of them are exact.
void HolderTable::write_branches() {
  const auto write_all = [&](auto& list) {
    for (auto& [path, item] : list) {
      item.holder = holder_for(path);
      sink_.add_to_tree(std::move(item));
    }
    list.clear();
  };
  write_all(sharers_);
  write_all(samples_);
  for (const PathId path : unwritten_branches_) {
    format::Branch branch = paths.branch_of(path);
    if (!paths.is_root(path)) branch.parent = branch_numbers_[key_of(paths.parent_of(path))];
    sink_.add_to_tree(std::move(branch));
  }
  unwritten_branches_.clear();
}

bool HolderTable::has_many_places() const {
  const size_t count = place_count_;
  return count >= kManyPlaces &&
         (count >= 1U << (PathTree::kIdBits - 1) || !budget::allows(4 * kGrowthBytes));
}

void HolderTable::forget_places() {
  places_.clear();
  place_count_ = 0;
  for (auto& [key, sign] : signs_) {
    sign.holder = holder_for(std::get<PathId>(key));
    sink_.add_to_tree(std::move(sign));
  }
  signs_.clear();
}

void HolderTable::forget_paths() {
  write_branches();
  if (paths.has_lost_ends())
    sink_.omit("one root has too many different paths, so some of them are cut short");
  paths.clear();
  holder_numbers_ = {};
  branch_numbers_ = {};
}

}  // namespace pagescope::gc
