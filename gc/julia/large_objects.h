// What the collector keeps outside its pool pages: big objects, and arrays' malloc'd data.
#pragma once

#include <vector>

#include "julia/runtime.h"
#include "page_profiler.h"

namespace pagescope::gc::julia {

struct LargeObject {
  Address object;  // its mark says whether the block lives
  Address start;   // of the block from malloc
  uint64_t size;
  pagescope_page_kind kind;  // LARGE or DATA
  Address tag;               // the type that the block is counted under
};

void list_large_objects_of(const Runtime& julia, Address thread, std::vector<LargeObject>& list);
// Of every thread, ordered by `object`.
std::vector<LargeObject> list_large_objects(const Runtime& julia);

// The Memory or buffer object that holds an Array's data, or 0 if there is no such object.
Address storage_of(const Runtime& julia, Address array);

}  // namespace pagescope::gc::julia
