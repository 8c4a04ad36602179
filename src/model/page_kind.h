// What each kind of page means for the figures. Only the code for regions and for foreign
// formats asks for a kind by name.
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
  static constexpr std::array<PageTraits, format::page_kind::kFree + 1> kTraits{{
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

inline const char* name_of_kind(uint32_t kind) {
  static constexpr std::array<const char*, format::page_kind::kFree + 1> kNames{
      "pool", "large", "data", "eden", "survivor", "old", "humongous", "free"};
  return kNames.at(kind);
}

}  // namespace pagescope
