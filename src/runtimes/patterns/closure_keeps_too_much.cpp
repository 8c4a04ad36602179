// Closures that keep more than they use.
#include <fmt/core.h>

#include "runtimes/patterns/words.h"

namespace pagescope {
namespace {

// A Proc keeps every variable of the scope that made it.
std::optional<Match> in_ruby(const Clues& clues) {
  const auto unused =
      clues.most_of_it([](const Node& node) { return node.kind == format::branch_kind::kUnused; });
  if (!unused) return std::nullopt;
  const std::string& label = clues.tree[unused->first].label;
  const std::string name = label.substr(label.rfind(' ') + 1);
  return Match{
      "",
      fmt::format("A block keeps every local variable around it. These keep `{}`, and never "
                  "read it.",
                  name),
      fmt::format("Set `{} = nil` once you are done with it, or make the block in a method "
                  "that has only what the block needs.",
                  name),
      unused->bytes};
}

// An inner class has a hidden field for the object that made it.
std::optional<Match> in_java(const Clues& clues) {
  const auto outer = clues.most_of_it(
      [](const Node& node) { return node.label == ".this$0" && !is_inside(node); });
  if (!outer || outer->objects < 2) return std::nullopt;
  const Node& node = clues.tree[outer->first];
  return Match{
      "",
      fmt::format("Each {} is an inner class, and so keeps the whole {} that made it.",
                  bare_name(clues.type_at(clues.tree[node.parent])),
                  bare_name(clues.type_at(node))),
      "Make it a static nested class or a lambda, and give it only the values that it needs.",
      outer->bytes, true};
}

// A closure keeps the whole of each variable that it mentions.
std::optional<Match> in_julia(const Clues& clues) {
  const auto captured = clues.most_of_it([&](const Node& node) {
    const Node& parent = clues.tree[node.parent];
    return !is_inside(node) && parent.own_objects > 1 && has(clues.type_at(parent), ".var\"#");
  });
  if (!captured) return std::nullopt;
  const std::string name = clues.tree[captured->first].label.substr(1);
  return Match{
      "",
      fmt::format("Each of these closures keeps the whole of `{}`, however little of it it reads.",
                  name),
      fmt::format("Work out what the closure needs from `{}` first, and capture only that. If "
                  "they are callbacks, remove each when it is done.",
                  name),
      captured->bytes, true};
}

std::optional<Match> find(const Clues& clues) {
  return is_ruby(clues) ? in_ruby(clues) : is_java(clues) ? in_java(clues) : in_julia(clues);
}

const Pattern kPattern("closure-keeps-too-much", Says::how_it_is_kept, find);

}  // namespace
}  // namespace pagescope
