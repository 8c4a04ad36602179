#include "analysis/verdict/pattern.h"

namespace pagescope {
namespace {

auto& all_patterns() {
  static std::map<std::pair<Pattern::Says, std::string>, Pattern::Find> patterns;
  return patterns;
}

void add_highest(Clues::Part& part, const HolderTree& tree, Clues::Id id, const Clues::Test& test) {
  if (!test(tree[id])) {
    for (const Clues::Id child : tree[id].children) add_highest(part, tree, child, test);
    return;
  }
  const Bytes bytes = resident_bytes_of(tree[id].all);
  if (part.first == HolderTree::kTop || bytes > resident_bytes_of(tree[part.first].all))
    part.first = id;
  part.bytes += bytes;
  part.objects += tree[id].own_objects;
}

}  // namespace

Pattern::Pattern(const char* name, Says says, Find find) { all_patterns()[{says, name}] = find; }

std::optional<Match> match_pattern(const Clues& clues) {
  for (const auto& [key, find] : all_patterns()) {
    std::optional<Match> match = find(clues);
    if (!match) continue;
    match->pattern = key.second;
    return match;
  }
  return std::nullopt;
}

std::string Clues::type_at(const HolderTree::Node& node) const {
  const BranchShare* most = nullptr;
  for (const Branch* branch : node.branches)
    for (const BranchShare& share : branch->shares)
      if (share.objects > (most ? most->objects : 0)) most = &share;
  return most ? name_of(most->type) : "";
}

uint64_t Clues::count_at(const HolderTree::Node& node, std::string_view type) const {
  uint64_t count = 0;
  for (const Branch* branch : node.branches)
    for (const BranchShare& share : branch->shares)
      if (name_of(share.type) == type) count += share.objects;
  return count;
}

std::optional<Clues::Part> Clues::most_of_it(const Test& test) const {
  if (!has_pile()) return std::nullopt;
  for (Id above = tree[pile].parent; above != HolderTree::kTop; above = tree[above].parent)
    if (test(tree[above])) return Part{above, bytes(), tree[above].own_objects};
  Part part;
  add_highest(part, tree, pile, test);
  return part.bytes && part.bytes >= bytes() / 2 ? std::optional(part) : std::nullopt;
}

void Clues::for_each_sign(
    std::string_view kind,
    const std::function<void(const HolderTree::Node&, const Sign&)>& visit) const {
  if (!has_pile()) return;
  tree.for_each_within(pile, [&](Id id) {
    for (const Branch* branch : tree[id].branches)
      for (const Sign& sign : branch->signs)
        if (sign.kind == kind) visit(tree[id], sign);
  });
}

bool Clues::has_sign(const HolderTree::Node& node, std::string_view kind) {
  for (const Branch* branch : node.branches)
    for (const Sign& sign : branch->signs)
      if (sign.kind == kind) return true;
  return false;
}

}  // namespace pagescope
