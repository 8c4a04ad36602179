// What sets one heap apart from another. A snapshot's commit lists its heaps, and a heap's id is
// its place in that list.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace pagescope::format {

// What one of the ledger's parts is called.
struct PartLabel {
  std::string key;
  std::string text;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.key);
    visit(2, self.text);
  }
};

struct HeapTraits {
  std::string name;
  bool moves_objects = false;       // its collector packs the survivors, so the program need not
  uint64_t page_size = 0;           // 0 if its pages vary, or if that is not known
  std::string page_noun{};          // what it calls a page, if not "page"
  std::vector<PartLabel> labels{};  // where the usual words would mislead
  std::optional<uint64_t> limit = std::nullopt;  // the most that it may grow to
  std::string limit_name{};                      // the option that sets that
  uint64_t largest_page_size = 0;  // that the user could choose; 0 if there is no choice
  bool is_partial = false;  // the snapshot lacks its big objects, and the types of its garbage

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.name);
    visit(2, self.moves_objects);
    visit(3, self.page_size);
    visit(4, self.page_noun);
    visit(5, self.labels);
    visit(6, self.limit);
    visit(7, self.limit_name);
    visit(8, self.largest_page_size);
    visit(9, self.is_partial);
  }
};

inline std::string noun_of(const HeapTraits& heap) {
  return heap.page_noun.empty() ? "page" : heap.page_noun;
}

}  // namespace pagescope::format
