// What to change, in each runtime's own terms. No other file of the report knows a runtime.
#pragma once

#include <string>
#include <string_view>

#include "analysis/regions.h"
#include "analysis/verdict.h"

namespace pagescope {

// Empty if there is nothing to fix.
std::string advice_for(const Finding& finding, const format::Commit& commit,
                       const std::optional<RegionHeap>& heap, const format::Process& process);
// The command that records allocation sites. Empty if we cannot start that runtime.
std::string command_for_sites(std::string_view runtime);

}  // namespace pagescope
