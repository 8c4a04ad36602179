// A snapshot's pages for the viewer, as varints. Each page, in address order, is:
//   the distance from the last address, length, kind + 256 * heap, slot size, first slot,
//   live objects, live bytes, garbage bytes,
//   a length, then (type, holder, live objects) for each share, largest first,
//   a length, then each type that has garbage there,
//   a length, then (type * 4 + state, count, and size if the page has no slot size) for each run.
// A region with too many runs is cut into equal stretches, with a run for each state in a stretch.
// Its count is then 0, its size that of all those objects, and its type that of their longest run.
#pragma once

#include <string>
#include <vector>

#include "model/snapshot.h"

namespace pagescope {

struct MapPages {
  std::string bytes;
  std::vector<std::string> notes;  // a sentence for each kind of detail that was left out
};

// Needs Detail::slots. Keeps to about `room` bytes.
MapPages encode_map_pages(const Snapshot& snapshot, size_t room);

}  // namespace pagescope
