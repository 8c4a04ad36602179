// The tree of holders as a report lists it: opened only where the memory is.
#pragma once

#include <string>
#include <vector>

#include "analysis/blame/selection.h"
#include "analysis/holders/holder_tree.h"

namespace pagescope {

struct Retained {
  std::string path;
  std::string label;  // the end of the path, from its parent's on
  uint32_t members = 0;
  uint64_t objects = 0;
  std::string type;  // that has most of its bytes
  // What letting go of it would free, or if that is not exact the most that it could.
  Bytes retained_bytes = 0;
  bool is_exact = true;
  Bytes shared_bytes = 0;  // that it reached first, and that other roots keep too
  Bytes native_bytes = 0, nonresident_bytes = 0;  // of all that it reached first
  std::vector<Retained> children{};
};

// Memory that no one root could free.
struct SharedMemory {
  std::vector<std::string> roots;  // those that were seen to reach it; the first is charged for it
  Bytes bytes = 0;
  bool estimated = false;  // the first root shares with several sets of others
  bool has_more_roots = false;
};

// Both lists have the most resident bytes first.
struct Retention {
  std::vector<Retained> roots;
  std::vector<SharedMemory> shared;
};

// Only the selection's holder applies.
Retention retention_of(const HolderTree& tree, const Selection& selection);

inline Bytes weight_of(const Retained& row) {
  return row.retained_bytes - std::min(row.retained_bytes, row.nonresident_bytes);
}

}  // namespace pagescope
