#include "recorder/holder_table.h"

#include "recorder/chunk_batch.h"

namespace pagescope::gc {
namespace {

constexpr uint32_t kMaxDepth = 6;
constexpr size_t kMaxSteps = 50'000;
constexpr size_t kMaxLabel = 1000;

}  // namespace

PathId HolderTable::root(std::string name, bool is_leaf) {
  const auto id = static_cast<PathId>(nodes_.size());
  name.resize(std::min(name.size(), kMaxLabel));
  nodes_.push_back({id, is_leaf ? kMaxDepth : 0, 0, std::move(name)});
  return id;
}

PathId HolderTable::step(PathId from, uint64_t owner, std::string_view label) {
  if (label.empty() || node(from).depth == kMaxDepth) return from;
  std::tuple key(from, owner, std::string(label.substr(0, kMaxLabel)));
  if (const auto known = steps_.find(key); known != steps_.end()) return known->second;
  if (steps_.size() == kMaxSteps) return from;
  const auto id = static_cast<PathId>(nodes_.size());
  nodes_.push_back({from, node(from).depth + 1, owner, std::get<std::string>(key)});
  steps_.emplace(std::move(key), id);
  return id;
}

PathId HolderTable::fold(PathId path, uint64_t type) const {
  for (PathId at = path; node(at).parent != at; at = node(at).parent)
    if (node(at).owner == type) return node(at).parent;
  return path;
}

HeldObjects& HolderTable::held(PathId path, pagescope_name type) { return held_[{path, type}]; }

format::Holder HolderTable::describe(PathId path) const {
  std::string steps;
  for (; node(path).parent != path; path = node(path).parent) steps.insert(0, node(path).label);
  // "Main.KEPT" says as much as "Main.KEPT[]".
  if (steps.find_first_not_of(kElements) == std::string::npos) steps.clear();
  return {node(path).label, node(path).label + steps};
}

void HolderTable::for_each(
    const std::function<void(const format::Holder&, const format::Held&)>& visit) {
  for (auto& [key, objects] : held_) {
    if (objects.pages_.size() == 0) continue;
    const format::Holder holder = describe(key.first);
    const pagescope_name type = key.second;
    objects.pages_.for_each([&](uint64_t page, const HeldObjects::Sum& sum) {
      visit(holder, {page, type, 0, static_cast<uint32_t>(sum.count), sum.bytes});
    });
  }
}

void HolderTable::write(Snapshot& snapshot) {
  ChunkBatch<format::Holders> batch(snapshot, format::ChunkKind::holders);
  std::unordered_map<std::string, uint32_t> indices;
  for_each([&](const format::Holder& holder, format::Held held) {
    const auto [entry, is_new] = indices.try_emplace(holder.path, indices.size());
    if (is_new) batch.add(&format::Holders::holders, holder, 2 * holder.path.size());
    held.holder = entry->second;
    batch.add(&format::Holders::held, held);
  });
  batch.flush();
}

}  // namespace pagescope::gc
