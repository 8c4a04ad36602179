// The model that every analysis reads. Its size follows the number of pages, not of objects.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "capture/page_kind.h"
#include "capture/type_table.h"
#include "format/pages.h"

namespace pagescope {

using Bytes = uint64_t;

// One type's objects on one page.
struct Tally {
  TypeId type = TypeId::unknown;
  uint32_t live = 0;
  uint32_t garbage = 0;
  Bytes live_bytes = 0;
  Bytes garbage_bytes = 0;
};

struct Page {
  format::PageHeader header{};
  uint32_t live = 0;
  Bytes live_bytes = 0;
  Bytes garbage_bytes = 0;
  std::vector<Tally> tallies;  // in order of type
  std::string slots;           // for format::decode_slots; kept only with Detail::slots
};

enum class Detail : uint8_t { tallies, slots };

struct Snapshot {
  TypeTable types;
  std::vector<Page> pages;  // in order of address
};

}  // namespace pagescope
