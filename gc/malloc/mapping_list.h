// The list of a process's mappings, with those that are alike added up.
#pragma once

#include <vector>

#include "format/native.h"
#include "malloc/owners/mapped_pieces.h"

namespace pagescope::gc {

// The largest come first. The pieces give owners and sites, and must not have been claimed yet.
std::vector<format::Mappings> list_mappings(Residency& residency, MappedPieces& pieces);

}  // namespace pagescope::gc
