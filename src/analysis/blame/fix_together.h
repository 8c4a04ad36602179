// Types that share their pages, so that packing one of them alone frees little.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/blame/types.h"

namespace pagescope {

struct FixTogether {
  std::vector<std::string> types;  // two or more, the one that pins most first
  Bytes reclaimable_bytes = 0;     // if all are packed
  Bytes separately_bytes = 0;      // the sum of what each would free alone
};

// The few types to pack along with the one that pins most, if that frees much more than packing
// each alone. `types` is all of usage_by_type.
std::optional<FixTogether> fix_together(const Snapshot& snapshot,
                                        const std::vector<TypeUsage>& types);

}  // namespace pagescope
