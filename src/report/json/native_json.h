#pragma once

#include "report/model/report.h"
#include "text/json_writer.h"

namespace pagescope {

void write(Writer& json, const NativeLine& line);
// `native` and `mappings`, if the snapshot has them.
void write_native_members(Writer& json, const Report& report);
// The members of a finding that say whose memory it is.
void write_owner_members(Writer& json, const OwnerUsage& owner);

}  // namespace pagescope
