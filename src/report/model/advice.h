// What to change: in the runtime's own terms where its profile has them, and otherwise in general.
#pragma once

#include <string>
#include <string_view>

#include "analysis/pages/regions.h"
#include "analysis/verdict/verdict.h"

namespace pagescope {

// Empty if there is nothing to fix.
std::string advice_for(const Finding& finding, const format::Commit& commit,
                       const std::optional<RegionHeap>& heap, const format::Process& process);
std::string advice_on(const Suspect& suspect);
// The command that records allocation sites. Empty if we cannot start that runtime.
std::string command_for_sites(const format::Process& process);

}  // namespace pagescope
