// One page's objects, as the runs that map_pages.h describes.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>

#include "model/snapshot.h"

namespace pagescope {

void put_varints(std::string& bytes, std::initializer_list<uint64_t> numbers);

// A few KiB at most for a page without a slot size, however many objects it has.
std::string encode_runs(const Page& page, const TypeTable& types);

}  // namespace pagescope
