// Something is registered for the program's exit, or as a finalizer, once for every object.
#include <array>

#include "runtimes/patterns/words.h"

namespace pagescope {
namespace {

struct Table {
  std::string_view root;
  const char* evidence;
  const char* fix;
};

constexpr std::array kTables{
    Table{"java.io.DeleteOnExitHook.files",
          "File.deleteOnExit() keeps each path until the JVM ends, even if the file is long gone.",
          "Drop the call to deleteOnExit(), and delete each file yourself, in a finally block."},
    Table{"java.lang.ApplicationShutdownHooks.hooks",
          "A shutdown hook, and all that it refers to, stays until the JVM ends.",
          "Call Runtime.removeShutdownHook() when its object is closed, or add one hook for all."},
    Table{"Base.atexit_hooks",
          "A function given to atexit, and all that it captures, stays until Julia ends.",
          "Call atexit once, with a function that cleans up whatever is still open."},
    Table{
        "blocks that Ruby keeps",
        "Only finalizers, at_exit blocks or traps refer to this. A block keeps its self and its "
        "local variables, so a finalizer that is made inside an object keeps that object for good.",
        "Make a finalizer's block in a class method that gets only what it must release. Call "
        "at_exit once, not for each object."},
};

std::optional<Match> find(const Clues& clues) {
  if (!clues.has_pile()) return std::nullopt;
  const std::string& root = clues.tree[clues.tree.root_of(clues.pile)].label;
  for (const Table& table : kTables)
    if (root == table.root) return Match{"", table.evidence, table.fix, clues.bytes()};
  return std::nullopt;
}

const Pattern kPattern("hook-per-object", Says::what_is_wrong, find);

}  // namespace
}  // namespace pagescope
