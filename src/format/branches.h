// The tree of holders, and what a trace noticed on its way. These lists are part of the holders
// chunks. Branches are numbered from 1 across all of a snapshot's chunks, and a parent comes first.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "format/frame.h"

namespace pagescope::format {

// What a branch is. Any other is a variable or a field of the program's.
namespace branch_kind {
constexpr const char* kInside = "inside";    // a step within one of the runtime's own containers
constexpr const char* kCut = "cut";          // steps that were left out
constexpr const char* kRuntime = "runtime";  // a table of the runtime's
constexpr const char* kMethods = "methods";  // code, and what it refers to
constexpr const char* kClasses = "classes";
constexpr const char* kSymbols = "symbols";  // that are never freed
constexpr const char* kThreadLocal = "thread_local";
constexpr const char* kUnused = "unused";  // a variable that a closure keeps, and never reads
// Threads and tasks.
constexpr const char* kThreads = "threads";
constexpr const char* kBlocked = "blocked";  // they wait for room in a queue
constexpr const char* kTimers = "timers";    // each waits for a timer of its own
constexpr const char* kFinished = "finished";
}  // namespace branch_kind

// With a star for each number, so that "pool-1-thread-7" and "pool-1-thread-8" are alike.
inline std::string without_numbers(std::string_view name) {
  std::string pattern;
  for (const char byte : name) {
    const bool is_digit = byte >= '0' && byte <= '9';
    if (!is_digit || pattern.empty() || pattern.back() != '*') pattern += is_digit ? '*' : byte;
  }
  return pattern;
}

// A root, a group of like roots, or one step from either. Branches with one parent and one label
// are the same branch.
struct Branch {
  uint32_t parent = 0;  // 0 for none
  std::string label;    // a path is its branches' labels, joined
  std::string kind{};
  uint32_t members = 0;                      // of a group
  std::optional<Frame> site = std::nullopt;  // where they wait, were started or were defined
  // Letting go of it would free exactly what is at it and below it, less what is shared.
  bool is_exact = false;
  // Some of what it leads to is counted this many branches further up, as in a linked list.
  uint32_t spills = 0;
  // Only for a root. Small parts are counted further up the tree, so any branch below this root
  // may lead to at most this many bytes more than it shows.
  uint64_t slack = 0;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.parent);
    visit(2, self.label);
    visit(3, self.kind);
    visit(4, self.members);
    visit(5, self.site);
    visit(6, self.is_exact);
    visit(7, self.spills);
    visit(8, self.slack);
  }
};

// A sample of a holder's shared memory, and the other roots that were seen to reach it.
struct Sharers {
  uint32_t holder = 0;
  uint64_t bytes = 0;  // roughly what it stands for
  std::vector<std::string> roots;
  uint32_t more = 0;  // that are not listed

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.holder);
    visit(2, self.bytes);
    visit(3, self.roots);
    visit(4, self.more);
  }
};

namespace sign_kind {
constexpr const char* kOversized = "oversized";  // containers with few entries for their room
constexpr const char* kSlice = "slice";          // views of a part of a string or an array
// Class loaders that have been discarded, or have twins. `used` counts their classes, and `room`
// those of them that are known to be discarded.
constexpr const char* kLoader = "loader";
constexpr const char* kUnboundedQueue = "unbounded_queue";
// Entries of a weak map whose values refer to their keys.
constexpr const char* kKeepsKey = "keeps_key";
}  // namespace sign_kind

// Objects of one type, at one holder, that may be a mistake.
struct Sign {
  uint32_t holder = 0;
  std::string kind;
  uint32_t type = 0;  // a name id
  uint64_t objects = 0;
  uint64_t used = 0, room = 0;  // in entries or elements. A slice's parent counts only once
  uint64_t bytes = 0;           // of a container's own storage

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.holder);
    visit(2, self.kind);
    visit(3, self.type);
    visit(4, self.objects);
    visit(5, self.used);
    visit(6, self.room);
    visit(7, self.bytes);
  }
};

}  // namespace pagescope::format
