// Methods or classes that are generated again and again, and never freed.
#include <fmt/core.h>

#include "analysis/verdict/gathering.h"
#include "runtimes/patterns/words.h"

namespace pagescope {
namespace {

std::string fix_for(const Clues& clues, const Node& group) {
  if (is_julia(clues) && group.label.rfind("specializations", 0) == 0)
    return "Julia never frees compiled code. Pass what varies as a value, not as a type, or mark "
           "that argument @nospecialize.";
  return in_its_language(
      clues,
      "Julia never frees methods or their code. Write one function, or one closure, that takes "
      "what varies as data, and drop the eval.",
      "Compile each template or method once, under one name, and pass what varies as arguments. Or "
      "call remove_method when you are done with one.",
      "Generate each class once and reuse it. A class is freed only with its whole class loader.");
}

std::optional<Match> find(const Clues& clues) {
  const Node* group = generated_code_in(clues.process, clues.tree);
  if (clues.finding.cause != Cause::code || !group) return std::nullopt;
  Match match{"", fmt::format("There are {} {}.", format_count(group->members), group->label),
              fix_for(clues, *group), clues.finding.saving.value_or(clues.finding.bytes)};
  // Code that was parsed from a string has no file of its own.
  if (group->site && has(group->site->file, "/")) match.site = group->site;
  return match;
}

const Pattern kPattern("repeated-code", Says::what_is_wrong, find);

}  // namespace
}  // namespace pagescope
