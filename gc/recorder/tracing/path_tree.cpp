#include "recorder/tracing/path_tree.h"

namespace pagescope::gc {
namespace {

namespace kind = format::branch_kind;

constexpr uint32_t kMaxDepth = 40;
constexpr size_t kMaxLabel = 1000;
constexpr size_t kManyPaths = 4096;  // they are forgotten between two roots
constexpr size_t kCrowded = 16384;   // from here on, long paths lose their middle
constexpr size_t kMaxPaths = 60'000;
constexpr uint64_t kGrowthBytes = 512U << 10;
constexpr std::string_view kCutMark = "…";

}  // namespace

bool PathTree::is_large() const { return nodes_.size() >= kManyPaths; }

bool PathTree::is_full() const {
  const bool is_costly = labels_.size() >= 2 * kManyPaths || nodes_.size() >= 2 * kCrowded;
  return nodes_.size() >= kMaxPaths || (is_costly && !budget::allows(kGrowthBytes));
}

bool PathTree::is_inside(PathId path) const {
  return std::string_view(label_at(path).kind) == kind::kInside;
}

PathId PathTree::find_or_add(std::optional<PathId> from, const Step& step) {
  const auto give_up = [&] { return has_lost_ends_ = true, *from; };
  const bool must_stop = from && step.owner && is_full();
  const std::tuple key(step.owner, step.kind, step.label.substr(0, kMaxLabel));
  auto label = label_numbers_.find(key);
  if (label == label_numbers_.end()) {
    if (must_stop) return give_up();
    label = label_numbers_.emplace(key, labels_.size()).first;
    labels_.push_back(
        {&std::get<std::string>(label->first), step.owner, step.kind, step.is_only_in_tree});
  }
  const uint64_t child = (from ? static_cast<uint64_t>(*from) + 2 : 1) << 32 | label->second;
  if (const PathId* known = children_.find(child)) return *known;
  if (must_stop) return give_up();
  const PathId id = next_id();
  nodes_.push_back({from.value_or(id), from ? root_of(*from) : id, label->second,
                    static_cast<uint8_t>(from ? node(*from).depth + 1 : 0)});
  node(id).is_bulk = from && node(*from).is_bulk;
  return children_[child] = id;
}

PathId PathTree::start_of(const RootName& root) {
  PathId path = find_or_add(std::nullopt, {root.name});
  node(path).is_end = root.is_leaf;
  if (root.group) extras_[path].group = *root.group;
  if (root.takes_the_rest) extras_[path].takes_the_rest = true;
  if (root.within && !root.is_leaf) {
    path = find_or_add(path, {root.within->label, 0, root.within->kind, true});
    extras_[path].group = *root.within;
  }
  return is_full() ? path : step(path, {root.step});
}

PathId PathTree::step(PathId from, const Step& step) {
  const Node& at = node(from);
  if (step.label.empty() || at.is_end) return from;
  const bool is_crowded_out = nodes_.size() >= kCrowded && at.depth >= kShallow && !at.is_bulk &&
                              std::string_view(step.kind) != kind::kInside;
  if (at.depth < kMaxDepth && !is_crowded_out) return find_or_add(from, step);
  spill(from, at.root);
  const PathId cut = find_or_add(at.root, {kCutMark, 0, kind::kCut});
  node(cut).depth = kShallow;  // so the field after it is the last that is kept
  spill(cut, root_of(cut));
  return find_or_add(cut, step);
}

// Notes that some of what lies beyond `from` is counted at `to` (see format::Branch::spills).
void PathTree::spill(PathId from, PathId to) {
  uint8_t steps = 0;
  for (PathId at = from; at != to; at = node(at).parent) ++steps;
  for (PathId at = from; at != to; at = node(at).parent, --steps)
    node(at).spills = std::max(node(at).spills, steps);
}

PathId PathTree::fold(PathId path, uint64_t type, bool is_container) {
  for (PathId at = path; !is_root(at) && (!is_container || is_inside(at)); at = node(at).parent) {
    if (label_at(at).owner != type) continue;
    spill(path, node(at).parent);
    return node(at).parent;
  }
  return path;
}

// A parent's id is always below its child's.
PathId PathTree::common_start(PathId a, PathId b) const {
  while (a != b) {
    PathId& later = a > b ? a : b;
    later = node(later).parent;
  }
  return a;
}

PathId PathTree::cut_to_common_start(PathId a, PathId b) {
  const PathId common = common_start(a, b);
  spill(a, common);
  spill(b, common);
  if (node(common).is_end) return common;
  const PathId end = find_or_add(common, {kCutMark, 0, kind::kInside});
  node(end).is_end = true;
  spill(end, common);
  return end;
}

void PathTree::add_weight(PathId path, uint64_t bytes) {
  node(root_of(path)).weight += bytes;
  for (; node(path).depth > kShallow; path = node(path).parent) node(path).weight += bytes;
}

PathId PathTree::shown_for(PathId path, bool is_weight_final) {
  PathId shown = path;
  while (node(shown).depth > kShallow && node(shown).weight < kLeastDeepBytes)
    shown = node(shown).parent;
  const PathId root = root_of(path);
  if (shown == path || (is_weight_final && !extras_.count(root))) return shown;
  // It may yet be shown, or be so for another root of the group, and then lack these bytes.
  Extra& extra = extras_[root];
  if (std::exchange(extra.slack_at, weight_of(root)) != weight_of(root))
    extra.slack += kLeastDeepBytes;
  return shown;
}

void PathTree::presume_exact(PathId first) {
  for (auto index = static_cast<size_t>(first); index < nodes_.size(); ++index)
    nodes_[index].is_exact = true;
}

void PathTree::note_inexact(PathId path, PathId entered_from) {
  const PathId common = common_start(path, entered_from);
  for (; path != common; path = node(path).parent) node(path).is_exact = false;
}

format::Holder PathTree::describe(PathId path) const {
  std::string steps;
  for (; !is_root(path); path = node(path).parent)
    if (!label_at(path).is_only_in_tree) steps.insert(0, *label_at(path).text);
  // "Main.KEPT" says as much as "Main.KEPT[]".
  if (steps.find_first_not_of("[]") == std::string::npos) steps.clear();
  return {*label_at(path).text, *label_at(path).text + steps};
}

format::Branch PathTree::branch_of(PathId path) const {
  format::Branch branch{0, *label_at(path).text, label_at(path).kind};
  branch.spills = node(path).spills;
  branch.is_exact = is_root(path) || (node(path).is_exact && !branch.spills);
  const auto found = extras_.find(path);
  if (found == extras_.end()) return branch;
  const Extra& extra = found->second;
  branch.slack = extra.slack;
  if (extra.takes_the_rest) {
    branch.is_exact = false;
    branch.kind = kind::kRuntime;
  }
  if (const std::optional<Group>& group = extra.group) {
    branch.label = group->label.substr(0, kMaxLabel);
    branch.kind = group->kind;
    branch.members = group->members;
    branch.site = group->site;
  }
  return branch;
}

void PathTree::clear() {
  nodes_.clear();
  children_ = {};
  labels_.clear();
  label_numbers_.clear();
  extras_.clear();
}

}  // namespace pagescope::gc
