// One object of a class keeps its loader, and with that all the loader's classes and their statics.
#include <fmt/core.h>

#include "analysis/holders/piles.h"
#include "analysis/verdict/gathering.h"
#include "runtimes/patterns/words.h"

namespace pagescope {
namespace {

std::optional<Match> find(const Clues& clues) {
  const auto kept = clues.most_of_it(has_spare_loaders);
  const bool is_code = clues.finding.cause == Cause::code;
  if (!kept || (is_code && generated_code_in(clues.process, clues.tree))) return std::nullopt;
  uint64_t loaders = 0, classes = 0, discarded = 0;
  std::string type;
  clues.for_each_sign(format::sign_kind::kLoader, [&](const Node& /*node*/, const Sign& sign) {
    loaders += sign.objects;
    classes += sign.used;
    discarded += sign.room;
    type = bare_name(clues.name_of(sign.type_id));
  });
  if (!loaders) return std::nullopt;
  const bool is_thread_local = clues
                                   .most_of_it([](const Node& node) {
                                     return node.kind == format::branch_kind::kThreadLocal;
                                   })
                                   .has_value();
  return Match{
      "",
      fmt::format("This keeps {} ({}) {}, with all {} classes and static fields.",
                  format_count(loaders, "class loader"), type,
                  discarded ? "that the server has discarded" : "that loaded the same classes",
                  loaders == 1 ? "its" : "their"),
      is_thread_local
          ? "Call remove() on that ThreadLocal in a finally block: its value outlives the "
            "application, and keeps the loader."
          : "When a plugin or an application is unloaded, remove its objects from this holder, "
            "and stop its threads.",
      kept->bytes + (is_code ? share_of(clues.finding.bytes, classes,
                                        count_all_code(clues.process, clues.tree.snapshot))
                             : 0)};
}

const Pattern kPattern("leaked-class-loader", Says::what_is_wrong, find);

}  // namespace
}  // namespace pagescope
