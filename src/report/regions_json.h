#pragma once

#include "report/json_writer.h"
#include "report/report.h"

namespace pagescope {

// `heap`, `regions` and `humongous`, if the heap is made of regions.
void write_region_members(Writer& json, const Report& report);

}  // namespace pagescope
