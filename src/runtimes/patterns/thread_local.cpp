// What a thread or a task keeps for itself lasts as long as it does, and in a pool that is for
// good.
#include "runtimes/patterns/words.h"

namespace pagescope {
namespace {

std::optional<Match> find(const Clues& clues) {
  const auto kept = clues.most_of_it([&](const Node& node) {
    return node.kind == format::branch_kind::kThreadLocal ||
           (is_julia(clues) && node.label == ".storage" &&
            clues.tree[node.parent].parent == HolderTree::kTop &&
            clues.tree[node.parent].label.find("task") != std::string::npos);
  });
  if (!kept) return std::nullopt;
  for (const char* jdk : {" of java.", " of jdk.", " of sun."})
    if (clues.tree[kept->first].label.rfind(jdk, 0) == 0)
      return Match{"", "The JDK keeps this for each thread, for as long as that thread lives.",
                   "Use fewer threads, or let the idle ones end.", kept->bytes, true};
  return Match{
      "",
      is_julia(clues)
          ? "A value in task-local storage stays for as long as its task does."
          : "A thread-local value stays for as long as its thread does, not just for one job.",
      in_its_language(
          clues, "Delete the key when the job is done, or use task_local_storage(key, value) do.",
          "Set the key to nil when the job is done, in an ensure block.",
          "Call remove() on the ThreadLocal when the job is done, in a finally block."),
      kept->bytes};
}

const Pattern kPattern("thread-local", Says::where_it_is_kept, find);

}  // namespace
}  // namespace pagescope
