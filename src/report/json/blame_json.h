// JSON for who holds the objects, and which code made them.
#pragma once

#include "report/model/report.h"
#include "text/json_writer.h"

namespace pagescope {

void write(Writer& json, const HolderUsage& holder);
void write(Writer& json, const SiteUsage& site);

// The report's members on sizes, holders, retained memory, sites, packages and allocations, and
// `fix_together`.
void write_blame_members(Writer& json, const Report& report);

}  // namespace pagescope
