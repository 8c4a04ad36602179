// What each kind of page means for the figures. No other code asks for a kind by name, except to
// write a foreign format.
#pragma once

#include <array>
#include <cstdint>

#include "format/pages.h"

namespace pagescope {

// The total that a page adds to.
enum class PageGroup : uint8_t { pages, large, free };

struct PageTraits {
  PageGroup group;
  bool counts_objects;  // false: its bytes belong to objects that are counted elsewhere
  bool has_waste;       // a live object keeps the rest of the page in use
  bool packable;        // its survivors could share fewer pages
};

inline const PageTraits& traits_of(const format::PageHeader& page) {
  static constexpr std::array<PageTraits, PAGESCOPE_PAGE_FREE + 1> kTraits{{
      {PageGroup::pages, true, true, true},     // POOL
      {PageGroup::large, true, false, false},   // LARGE
      {PageGroup::large, false, false, false},  // DATA
      {PageGroup::pages, true, false, false},   // EDEN
      {PageGroup::pages, true, false, false},   // SURVIVOR
      {PageGroup::pages, true, false, false},   // OLD
      {PageGroup::pages, true, true, false},    // HUMONGOUS
      {PageGroup::free, true, false, false},    // FREE
  }};
  return kTraits.at(page.kind);
}

}  // namespace pagescope
