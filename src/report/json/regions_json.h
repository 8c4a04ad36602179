#pragma once

#include "report/model/report.h"
#include "text/json_writer.h"

namespace pagescope {

// `heap`, `regions` and `humongous`, if the heap is made of regions.
void write_region_members(Writer& json, const Report& report);

}  // namespace pagescope
