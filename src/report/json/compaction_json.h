// The JSON report's forecast of compaction.
#pragma once

#include "format/compaction.h"
#include "text/json_writer.h"

namespace pagescope {

void write(Writer& json, const format::Compaction& forecast);

}  // namespace pagescope
