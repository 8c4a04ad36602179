// What compacting the heap would achieve, as tried in a copy of the process. Part of a commit
// record.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace pagescope::format {

// Objects that the collector may not move, of one type and with one holder.
struct Blocker {
  std::string type;
  std::string holder;  // empty if it has no name
  uint64_t objects = 0;
  uint64_t pages = 0;  // that have one of them

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.type);
    visit(2, self.holder);
    visit(3, self.objects);
    visit(4, self.pages);
  }
};

struct Compaction {
  uint64_t pages_before = 0;  // with a live object
  uint64_t pages_after = 0;
  uint64_t page_bytes = 0;
  uint64_t blocked_pages = 0;     // of `pages_after`: those with an object that may not move
  std::vector<Blocker> blockers;  // those on the most pages first; at most 100

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.pages_before);
    visit(2, self.pages_after);
    visit(3, self.page_bytes);
    visit(4, self.blocked_pages);
    visit(5, self.blockers);
  }
};

}  // namespace pagescope::format
