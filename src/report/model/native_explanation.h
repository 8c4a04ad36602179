// The sentences for a finding whose memory has an owner outside the collector's pages.
#pragma once

#include <string>

#include "analysis/verdict/verdict.h"

namespace pagescope {

// Both need `finding.owner`. The advice is empty where that of the cause will do.
std::string summary_of_owner(const Finding& finding);
std::string advice_on_owner(const Finding& finding);

}  // namespace pagescope
